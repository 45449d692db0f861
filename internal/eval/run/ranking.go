package run

import (
	"slices"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/stats"
	"github.com/ragtest/ragtest/internal/eval/choice"
)

// Significance is the chance of a false alarm that a regression check accepts.
const Significance = 0.05

// Ranking orders the systems of a Compare.
type Ranking struct {
	Metric  metric.Name // what they are ranked by; empty if nothing was measured
	Results []*Result   // the leader first; last, those with too many errors or no score
	Places  []Place     // one for each of Results
	Ranked  int         // how many have a score that can be compared

	Lead     Lead    // what more context has to do with the leader's score
	Cheapest *Result // of those about as good, if it has fewer tokens than the leader
	TooFew   bool    // a rival may yet be ahead by more than the margin
}

// Place is where a system stands beside the leader. One with no score has no Standing.
type Place struct {
	choice.Gap
	choice.Point
	OnFrontier  bool
	Shortlisted bool // shown even where there are too many to show them all
}

// Rank orders results by the most telling metric that any of them has, and
// equal ones by their context tokens.
func Rank(results []*Result) Ranking {
	rk := Ranking{Metric: rankingMetric(results)}
	places := make(map[*Result]Place, len(results))
	var ranked, errored, unscored []*Result
	for _, r := range results {
		var p Place
		var err error
		p.Tokens, _ = r.Mean(metric.ContextTokens)
		switch p.Quality, err = r.Mean(rk.Metric); {
		case r.ErroredOften(rk.Metric):
			p.Standing, errored = choice.Errored, append(errored, r)
		case err != nil:
			unscored = append(unscored, r)
		default:
			ranked = append(ranked, r)
		}
		places[r] = p
	}
	better := func(a, b *Result) int { return choice.BestFirst(places[a].Point, places[b].Point) }
	slices.SortStableFunc(ranked, better)
	slices.SortStableFunc(errored, better)
	undoLeadFromErrors(ranked, rk.Metric)

	rk.Results, rk.Ranked = slices.Concat(ranked, errored, unscored), len(ranked)
	for _, r := range rk.Results {
		rk.Places = append(rk.Places, places[r])
	}
	if rk.Ranked > 0 && len(results) > 1 && !rk.nothingScored() {
		rk.placeRivals()
		rk.markFrontier()
		if rk.Lead = rk.explainLead(); rk.Lead.InDoubt() {
			rk.Places[0].Standing = choice.RetrievesMore
		}
	}
	rk.shortlist()
	return rk
}

func (rk Ranking) nothingScored() bool {
	return rk.Ranked > 1 && rk.Metric.IsWorst(rk.Places[0].Quality)
}

// Preferred returns the system to take in place of a leader that wins by retrieving
// more, or nil. One that is shown to be worse is preferred only to the whole corpus.
func (rk Ranking) Preferred() *Result {
	if l := rk.Lead; l.Gone && (l.WholeCorpus || rk.Places[slices.Index(rk.Results, l.Rival)].Standing != choice.Worse) {
		return l.Rival
	}
	return nil
}

// ErroredOften reports errors on so many of the questions, or of those that the
// metric is for, that they could move its mean by more than the margin.
func (r *Result) ErroredOften(m metric.Name) bool {
	often := func(r *Result) bool { return float64(len(r.Errored())) > choice.Margin(float64(len(r.Questions))) }
	return often(r) || often(r.Narrow(r.Where(func(q *Question) bool { return Applies(m, q.Pair) })...))
}

// undoLeadFromErrors puts first a rival with fewer errors that does as well on
// the questions that both answered. The leader was only spared a hard one.
func undoLeadFromErrors(ranked []*Result, m metric.Name) {
	for i, rival := range ranked {
		if len(rival.Errored()) >= len(ranked[0].Errored()) {
			continue
		}
		if gains := pairedGains(ranked[0], rival, m); len(gains) > 0 && stats.Mean(gains) >= -metric.Tolerance {
			copy(ranked[1:], ranked[:i])
			ranked[0] = rival
		}
	}
}

func (rk *Ranking) placeRivals() {
	var gains [][]float64
	for _, rival := range rk.Results[1:rk.Ranked] {
		gains = append(gains, pairedGains(rk.Results[0], rival, rk.Metric))
	}
	gaps := choice.Gaps(gains, rk.Metric.Def().Max)
	rk.Places[0].Standing, rk.TooFew = choice.Best, choice.TooFew(gaps, rk.Metric.Def().Max)
	fewest := rk.Places[0].Tokens
	for i, gap := range gaps {
		p := &rk.Places[i+1]
		if p.Gap = gap; gap.Standing == choice.AboutAsGood && p.Tokens < fewest {
			rk.Cheapest, fewest = rk.Results[i+1], p.Tokens
		}
	}
}

func (rk *Ranking) markFrontier() {
	points := make([]choice.Point, rk.Ranked)
	for i := range points {
		points[i] = rk.Places[i].Point
	}
	for _, i := range choice.Frontier(points) {
		rk.Places[i].OnFrontier = true
	}
}

// ShortlistLength is how many systems a table can have and still be taken in.
const ShortlistLength = 10

// shortlist picks, among many systems, the leaders, those that are recommended
// and the frontier, thinned evenly if it is long.
func (rk *Ranking) shortlist() {
	const leaders = 3
	var frontier []*Place
	room := ShortlistLength
	for i, r := range rk.Results {
		switch p := &rk.Places[i]; {
		case len(rk.Results) <= ShortlistLength || i < leaders || r == rk.Cheapest || r == rk.Lead.Rival:
			p.Shortlisted = true
			room--
		case p.OnFrontier:
			frontier = append(frontier, p)
		}
	}
	room = min(room, len(frontier))
	for i := 1; i <= room; i++ {
		frontier[i*len(frontier)/room-1].Shortlisted = true
	}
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

// pairedGains returns rival minus leader for each question that both answered.
// It reads Values, since the questions' own overall scores do not average to the mean.
func pairedGains(leader, rival *Result, m metric.Name) []float64 {
	ours, _ := leader.Values(m)
	theirs, _ := rival.Values(m)
	byID := make(map[string]float64, len(ours))
	for _, v := range ours {
		byID[v.ID] = v.Score
	}
	var gains []float64
	for _, v := range theirs {
		if score, ok := byID[v.ID]; ok {
			gains = append(gains, v.Score-score)
		}
	}
	return gains
}
