// Package rank orders scored items the same way on every run.
package rank

import "slices"

// Hit is an item, known by its position in some list, and its score.
type Hit struct {
	Item  int32
	Score float32
}

// Compare puts the higher score first and, on a tie, the earlier item.
func Compare(a, b Hit) int {
	switch {
	case a.Score > b.Score:
		return -1
	case a.Score < b.Score:
		return 1
	}
	return int(a.Item) - int(b.Item)
}

// Best keeps the k best hits of those it is offered, in any order.
type Best struct {
	k     int
	hits  []Hit
	worst Hit // once full, the hit to beat
	full  bool
}

// NewBest returns a Best that keeps k hits. k must be positive.
func NewBest(k int) *Best { return &Best{k: k} }

// Offer considers h.
func (b *Best) Offer(h Hit) {
	if !b.full || h.Score >= b.worst.Score {
		b.add(h)
	}
}

func (b *Best) add(h Hit) {
	if b.full && Compare(h, b.worst) > 0 {
		return
	}
	b.hits = append(b.hits, h)
	if len(b.hits)/2 >= b.k {
		b.hits = b.Sorted()
		b.worst, b.full = b.hits[b.k-1], true
	}
}

// Sorted returns the kept hits, best first.
func (b *Best) Sorted() []Hit {
	slices.SortFunc(b.hits, Compare)
	return b.hits[:min(b.k, len(b.hits))]
}
