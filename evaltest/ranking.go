package evaltest

import (
	"cmp"
	"slices"

	"github.com/ragtest/ragtest/internal/base/stats"
)

// ranking orders the systems of a Compare.
type ranking struct {
	metric  Metric    // what they are ranked by; empty if nothing was measured
	results []*Result // best first; those without the metric come last
	tied    []*Result // those after the first that cannot be told from it
}

func rank(results []*Result) ranking {
	rk := ranking{results: slices.Clone(results), metric: rankingMetric(results)}
	scores := map[*Result]float64{}
	var scored []*Result
	for _, r := range results {
		scores[r] = -1
		if score, ok := r.Score(rk.metric); ok {
			scores[r] = score
		}
	}
	slices.SortStableFunc(rk.results, func(a, b *Result) int { return cmp.Compare(scores[b], scores[a]) })
	for _, r := range rk.results {
		if scores[r] >= 0 {
			scored = append(scored, r)
		}
	}
	for i := 1; i < len(scored); i++ {
		// Two-sided and shared among the rivals, because the data picked the best.
		if stats.SignFlipFall(pairedDiffs(scored[0], scored[i], rk.metric)) > significance/2/float64(len(scored)-1) {
			rk.tied = append(rk.tied, scored[i])
		}
	}
	return rk
}

func rankingMetric(results []*Result) Metric {
	candidates := []Metric{Overall, EvidenceRecall}
	for _, r := range results {
		candidates = append(candidates, r.metrics()...)
	}
	for _, m := range candidates {
		measured := func(r *Result) bool { _, ok := r.Score(m); return ok }
		if m != HallucinationRate && slices.ContainsFunc(results, measured) {
			return m
		}
	}
	return ""
}

// pairedDiffs returns rival minus best for each question that both answered.
func pairedDiffs(best, rival *Result, m Metric) []float64 {
	ours, _ := best.values(m)
	theirs, _ := rival.values(m)
	byID := make(map[string]float64, len(ours))
	for _, v := range ours {
		byID[v.q.Pair.ID] = v.score
	}
	var diffs []float64
	for _, v := range theirs {
		if score, ok := byID[v.q.Pair.ID]; ok {
			diffs = append(diffs, v.score-score)
		}
	}
	return diffs
}

// metrics returns those that any of the systems has.
func (rk ranking) metrics() []Metric {
	set := map[Metric]bool{}
	for _, r := range rk.results {
		for _, m := range r.metrics() {
			set[m] = true
		}
	}
	return sortMetrics(set)
}
