package run

import (
	"cmp"
	"slices"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/stats"
)

// Significance is the chance of a false alarm that a ranking or a regression check accepts.
const Significance = 0.05

// Ranking orders the systems of a Compare.
type Ranking struct {
	Metric  metric.Name // what they are ranked by; empty if nothing was measured
	Results []*Result   // best first
	Scored  int         // how many have the metric; the rest come last
	Tied    []*Result   // those after the first that cannot be told from it
}

// Rank orders results by the most telling metric that any of them has.
func Rank(results []*Result) Ranking {
	rk := Ranking{Metric: rankingMetric(results)}
	means := map[*Result]float64{}
	var unscored []*Result
	for _, r := range results {
		if mean, err := r.Mean(rk.Metric); err == nil {
			rk.Results, means[r] = append(rk.Results, r), mean
		} else {
			unscored = append(unscored, r)
		}
	}
	slices.SortStableFunc(rk.Results, func(a, b *Result) int { return cmp.Compare(means[b], means[a]) })
	rk.Results, rk.Scored = append(rk.Results, unscored...), len(rk.Results)
	for i := 1; i < rk.Scored; i++ {
		// Two-sided and shared among the rivals, because the data picked the best.
		if stats.SignFlipFall(pairedDiffs(rk.Results[0], rk.Results[i], rk.Metric)) > Significance/2/float64(rk.Scored-1) {
			rk.Tied = append(rk.Tied, rk.Results[i])
		}
	}
	return rk
}

func rankingMetric(results []*Result) metric.Name {
	candidates := []metric.Name{metric.Overall, metric.EvidenceRecall, metric.NDCG}
	for _, r := range results {
		candidates = append(candidates, Metrics(r)...)
	}
	for _, m := range candidates {
		measured := func(r *Result) bool { _, err := r.Mean(m); return err == nil }
		if !m.Def().LowerIsBetter && slices.ContainsFunc(results, measured) {
			return m
		}
	}
	return ""
}

// pairedDiffs returns rival minus best for each question that both answered.
func pairedDiffs(best, rival *Result, m metric.Name) []float64 {
	ours, _ := best.Values(m)
	theirs, _ := rival.Values(m)
	byID := make(map[string]float64, len(ours))
	for _, v := range ours {
		byID[v.ID] = v.Score
	}
	var diffs []float64
	for _, v := range theirs {
		if score, ok := byID[v.ID]; ok {
			diffs = append(diffs, v.Score-score)
		}
	}
	return diffs
}
