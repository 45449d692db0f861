package tuning

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/choice"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/strategies"
)

// Candidate is one chunker, retriever and top-k. See tune.Candidate.
type Candidate struct {
	Name                 string
	Chunker              strategies.Chunker
	Retriever            rag.Retriever
	TopK                 int
	Score, ContextTokens float64

	retrieval *retrieval
	values    []float64  // Score is their mean; every candidate has the same questions in the same order
	gap       choice.Gap // to the best

	// Only a finalist has these.
	result   *run.Result
	screened []float64 // its values in the sweep
}

func (j *job) newCandidate(r *retrieval, k int, contextTokens float64) *Candidate {
	name := r.chunker
	if len(j.Retrievers) > 1 {
		name += ", " + r.retriever
	}
	return &Candidate{
		Name: fmt.Sprintf("%s, top %d", name, k), Chunker: j.Chunkers[r.chunker], Retriever: j.Retrievers[r.retriever],
		TopK: k, ContextTokens: contextTokens, retrieval: r,
	}
}

// Kind names the type of a built-in chunker. A user's own goes by its name in the search.
func (c *Candidate) Kind() string {
	if t := reflect.Indirect(reflect.ValueOf(c.Chunker)).Type(); isPublic(t) {
		return t.Name()
	}
	return c.retrieval.chunker
}

// retrievedBytes is the sum over all questions.
func (c *Candidate) retrievedBytes() (n int) {
	for _, ranking := range c.retrieval.rankings {
		for _, at := range ranking[:min(c.TopK, len(ranking))] {
			n += len(c.retrieval.passages[at].Text)
		}
	}
	return n
}

// byTokens puts the cheaper first. The smaller top-k stays cheaper on a larger corpus.
func byTokens(a, b *Candidate) int {
	return cmp.Or(cmp.Compare(a.ContextTokens, b.ContextTokens), cmp.Compare(a.TopK, b.TopK), cmp.Compare(a.Name, b.Name))
}

// better orders two candidates by some mean or total of each. Among equals the cheaper is better.
func better(m metric.Name, a, b *Candidate, scoreA, scoreB float64) int {
	if order := choice.BestFirst(choice.Point{Quality: m.Gain(0, scoreA)}, choice.Point{Quality: m.Gain(0, scoreB)}); order != 0 {
		return order
	}
	return byTokens(a, b)
}

// rank scores the candidates, sorts them best first, and places each beside the best.
func rank(candidates []*Candidate, m metric.Name) {
	for _, c := range candidates {
		c.Score = sum(c.values) / float64(len(c.values))
	}
	slices.SortFunc(candidates, func(a, b *Candidate) int { return better(m, a, b, a.Score, b.Score) })
	best, rivals := candidates[0], candidates[1:]
	gains := make([][]float64, len(rivals))
	for i, c := range rivals {
		gains[i] = make([]float64, len(c.values))
		for q, v := range c.values {
			gains[i][q] = m.Gain(best.values[q], v)
		}
	}
	best.gap = choice.Gap{Standing: choice.Best}
	for i, gap := range choice.Gaps(gains, top(m)) {
		rivals[i].gap = gap
	}
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

// cheapest takes ranked candidates, and returns the best unless a cheaper one is shown to be about as good.
func cheapest(ranked []*Candidate) *Candidate {
	found := ranked[0]
	for _, c := range ranked {
		if c.gap.Standing == choice.AboutAsGood && c.ContextTokens < found.ContextTokens {
			found = c
		}
	}
	return found
}

const shortlistLength = 8

// shortlist picks from ranked candidates a few that differ, and keeps their
// order. The first eight would all be one chunker at the budget's edge.
func shortlist(ranked []*Candidate) []*Candidate {
	picked := map[*Candidate]bool{}
	pick := func(c *Candidate) {
		if len(picked) < shortlistLength {
			picked[c] = true
		}
	}
	bestOfEach := func(group func(*Candidate) string) {
		seen := map[string]bool{}
		for _, c := range ranked {
			if name := group(c); !seen[name] {
				seen[name] = true
				pick(c)
			}
		}
	}
	bestWithin := func(share float64) {
		if i := slices.IndexFunc(ranked, func(c *Candidate) bool { return c.ContextTokens <= share*ranked[0].ContextTokens }); i >= 0 {
			pick(ranked[i])
		}
	}
	pick(ranked[0])
	pick(cheapest(ranked))
	bestOfEach(func(c *Candidate) string { return c.retrieval.retriever })
	bestOfEach((*Candidate).Kind)
	bestWithin(0.5)
	bestWithin(0.25)
	bestOfEach(func(c *Candidate) string { return c.retrieval.chunker })
	bestOfEach(func(c *Candidate) string { return c.Name })
	return slices.DeleteFunc(slices.Clone(ranked), func(c *Candidate) bool { return !picked[c] })
}
