package bm25

import (
	"slices"
	"sync"

	"github.com/ragtest/ragtest/internal/search/rank"
)

const (
	// shortlist is how many passages are scored in full. It does not follow k,
	// or asking for more would change the first ones.
	shortlist = 128
	// budget is how many postings are read to draw up the shortlist. Past it,
	// the remaining, commoner terms only decide the order within the list.
	budget = 100_000
	// reach is how many passages away a term still counts.
	reach = 5
)

// Search returns the k best passages for question, best first, with ties in
// passage order. Each holds a term of the question or its kin. A larger k
// extends the same ranking. k must be positive.
func (x *Index) Search(question string, k int, w Weights) []int32 {
	clauses := x.parse(question, w)
	t := x.tallies.get(len(x.scale))
	defer x.tallies.put(t)

	unread := clauses
	for read := 0; len(unread) > 0 && (read+unread[0].size <= budget || len(t.touched) < shortlist); unread = unread[1:] {
		t.add(unread[0], x.scale)
		read += unread[0].size
	}
	hits := t.best(t.touched, max(k, shortlist))
	x.rescore(hits[:min(len(hits), shortlist)], clauses, w)

	if len(hits) < k { // last come the passages that hold only unread terms
		before := len(t.touched)
		for _, c := range unread {
			t.add(c, x.scale)
		}
		hits = append(hits, t.best(t.touched[before:], k-len(hits))...)
	}
	found := make([]int32, min(k, len(hits)))
	for i := range found {
		found[i] = hits[i].Item
	}
	return found
}

// rescore gives hits their full scores, neighbours included, and sorts them.
func (x *Index) rescore(hits []rank.Hit, clauses []clause, w Weights) {
	slices.SortFunc(hits, func(a, b rank.Hit) int { return int(a.Item - b.Item) })
	for i := range hits {
		hits[i].Score = 0
	}
	spread := newSpread(w)
	own, withKin := make([]float32, len(hits)), make([]float32, len(hits))
	for _, c := range clauses {
		clear(own)
		x.countNear(own, hits, c.own, 1, spread)
		copy(withKin, own)
		for _, kin := range c.kin {
			x.countNear(withKin, hits, kin.postings, kin.share, spread)
		}
		// The better of the two, so that common kin do not cheapen a rare term.
		kinWeight := min(c.kinWeight, c.weight)
		for i := range hits {
			hits[i].Score += max(score(c.weight, own[i]), score(kinWeight, withKin[i]))
		}
	}
	slices.SortFunc(hits, rank.Compare)
}

// spread[reach+d] is what an occurrence is worth to the passage d after its own.
type spread [2*reach + 1]float32

func newSpread(w Weights) *spread {
	s := &spread{reach - 1: w.Previous, reach: 1, reach + 1: w.Next}
	for d := 2; d <= reach; d++ {
		s[reach-d], s[reach+d] = s[reach-d+1]*w.Fade, s[reach+d-1]*w.Fade
	}
	return s
}

// countNear adds to counts the occurrences in and around each hit. Hits are in
// passage order.
func (x *Index) countNear(counts []float32, hits []rank.Hit, list []posting, share float32, s *spread) {
	for i, h := range hits {
		if list = skipTo(list, h.Item-reach); len(list) == 0 {
			return
		}
		for _, p := range list {
			at := p.passage()
			if at > h.Item+reach {
				break
			}
			if x.run[at] == x.run[h.Item] {
				counts[i] += float32(share * s[reach+h.Item-at] * p.count() * x.scale[at])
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

// A tally holds first scores, by each passage's own words alone.
type tally struct {
	scores  []float32
	touched []int32 // the passages whose score is not zero
}

func (t *tally) add(c clause, scale []float32) {
	t.addList(c.own, c.weight, 1, scale)
	for _, kin := range c.kin {
		t.addList(kin.postings, c.kinWeight, kin.share, scale)
	}
}

func (t *tally) addList(list []posting, weight, share float32, scale []float32) {
	for _, p := range list {
		at := p.passage()
		if t.scores[at] == 0 {
			t.touched = append(t.touched, at)
		}
		t.scores[at] += score(weight, float32(share*p.count()*scale[at]))
	}
}

func (t *tally) best(passages []int32, k int) []rank.Hit {
	best := rank.NewBest(k)
	for _, at := range passages {
		best.Offer(rank.Hit{Item: at, Score: t.scores[at]})
	}
	return best.Sorted()
}

// tallyPool spares each search an allocation the size of the index.
type tallyPool struct{ pool sync.Pool }

func (p *tallyPool) get(passages int) *tally {
	if t, ok := p.pool.Get().(*tally); ok {
		return t
	}
	return &tally{scores: make([]float32, passages)}
}

func (p *tallyPool) put(t *tally) {
	for _, at := range t.touched {
		t.scores[at] = 0
	}
	t.touched = t.touched[:0]
	p.pool.Put(t)
}
