package bm25

import (
	"cmp"
	"slices"

	"github.com/ragtest/ragtest/internal/search/rank"
	"github.com/ragtest/ragtest/internal/text/terms"
)

const (
	// shortlist is how many passages are scored in full. It does not follow k,
	// or asking for more would change the first ones.
	shortlist = 128
	// postingBudget is how many postings are read to draw up the shortlist. Past it,
	// the remaining, commoner terms only decide the order within the list.
	postingBudget = 100_000
	// maxDistance is how many passages away a term still counts.
	maxDistance = 5
)

// Search returns the k best passages for question, best first, with ties in
// passage order. Each holds a term of the question or a related one. A larger
// k extends the same ranking. k must be positive.
func (x *Index) Search(question string, k int, w Weights) []int32 {
	return passagesOf(x.best(x.parse(terms.Question(question), x.namesIn(question), w), k, w))
}

// best returns the k best passages for some terms, which it sorts by weight.
func (x *Index) best(queryTerms []queryTerm, k int, w Weights) []rank.Hit {
	slices.SortStableFunc(queryTerms, func(a, b queryTerm) int { return cmp.Compare(b.weight, a.weight) })
	t := x.accumulators.Get().(*accumulator)
	defer x.release(t)

	unread := queryTerms
	for read := 0; len(unread) > 0 && (read+unread[0].size <= postingBudget || len(t.touched) < shortlist); unread = unread[1:] {
		t.add(unread[0], x.scale)
		read += unread[0].size
	}
	hits := rank.Best(max(k, shortlist), t.touched, t.scores)
	x.rescore(hits[:min(len(hits), shortlist)], queryTerms, w)

	if len(hits) < k { // last come the passages that hold only unread terms
		before := len(t.touched)
		for _, c := range unread {
			t.add(c, x.scale)
		}
		hits = append(hits, rank.Best(k-len(hits), t.touched[before:], t.scores)...)
	}
	return hits[:min(k, len(hits))]
}

func passagesOf(hits []rank.Hit) []int32 {
	found := make([]int32, len(hits))
	for i := range found {
		found[i] = hits[i].Item
	}
	return found
}

// rescore gives hits their full scores, neighbours included, and sorts them.
func (x *Index) rescore(hits []rank.Hit, queryTerms []queryTerm, w Weights) {
	slices.SortFunc(hits, func(a, b rank.Hit) int { return int(a.Item - b.Item) })
	for i := range hits {
		hits[i].Score = 0
	}
	neighbours := newNeighbourWeights(w)
	own, withRelated := make([]float32, len(hits)), make([]float32, len(hits))
	for _, c := range queryTerms {
		clear(own)
		x.countNear(own, hits, c.own, 1, neighbours)
		copy(withRelated, own)
		for _, r := range c.related {
			x.countNear(withRelated, hits, r.postings, r.share, neighbours)
		}
		// The better of the two, so that common related terms do not cheapen a rare term.
		relatedWeight := min(c.relatedWeight, c.weight)
		for i := range hits {
			hits[i].Score += max(score(c.weight, own[i]), score(relatedWeight, withRelated[i]))
		}
	}
	slices.SortFunc(hits, rank.Compare)
}

// neighbourWeights[maxDistance+d] is what an occurrence is worth to the passage d after its own.
type neighbourWeights [2*maxDistance + 1]float32

func newNeighbourWeights(w Weights) *neighbourWeights {
	s := &neighbourWeights{maxDistance - 1: w.Previous, maxDistance: 1, maxDistance + 1: w.Next}
	for d := 2; d <= maxDistance; d++ {
		s[maxDistance-d], s[maxDistance+d] = s[maxDistance-d+1]*w.Fade, s[maxDistance+d-1]*w.Fade
	}
	return s
}

// countNear adds to counts the occurrences in and around each hit. Hits are in
// passage order.
func (x *Index) countNear(counts []float32, hits []rank.Hit, list []posting, share float32, s *neighbourWeights) {
	for i, h := range hits {
		if list = skipTo(list, h.Item-maxDistance); len(list) == 0 {
			return
		}
		for _, p := range list {
			at := p.passage()
			if at > h.Item+maxDistance {
				break
			}
			if x.section[at] == x.section[h.Item] {
				counts[i] += float32(share * s[maxDistance+h.Item-at] * p.count() * x.scale[at])
			}
		}
	}
}

// skipTo drops the postings before a passage, in time logarithmic in their number.
func skipTo(list []posting, passage int32) []posting {
	if len(list) == 0 || list[0].passage() >= passage {
		return list
	}
	end := 1
	for end < len(list) && list[end].passage() < passage {
		end *= 2
	}
	i, _ := slices.BinarySearch(list[end/2:min(end, len(list))], posting(passage)<<countBits)
	return list[end/2+i:]
}

// An accumulator holds first scores, by each passage's own words alone.
type accumulator struct {
	scores  []float32
	touched []int32 // the passages whose score is not zero
}

func (t *accumulator) add(c queryTerm, scale []float32) {
	t.addList(c.own, c.weight, 1, scale)
	for _, r := range c.related {
		t.addList(r.postings, c.relatedWeight, r.share, scale)
	}
}

func (t *accumulator) addList(list []posting, weight, share float32, scale []float32) {
	for _, p := range list {
		at := p.passage()
		if t.scores[at] == 0 {
			t.touched = append(t.touched, at)
		}
		t.scores[at] += score(weight, float32(share*p.count()*scale[at]))
	}
}

func (x *Index) release(t *accumulator) {
	for _, at := range t.touched {
		t.scores[at] = 0
	}
	t.touched = t.touched[:0]
	x.accumulators.Put(t)
}
