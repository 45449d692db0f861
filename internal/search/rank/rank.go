// Package rank orders scored items the same way on every run.
package rank

import (
	"cmp"
	"math"
	"slices"
)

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

// Best returns the k best of items, best first. scores is indexed by item, and
// k must be positive.
func Best(k int, items []int32, scores []float32) []Hit {
	var hits []Hit
	worst := Hit{Item: math.MaxInt32, Score: float32(math.Inf(-1))} // the hit to beat
	for _, item := range items {
		h := Hit{item, scores[item]}
		if Compare(h, worst) > 0 {
			continue
		}
		if hits = append(hits, h); len(hits)/2 >= k {
			slices.SortFunc(hits, Compare)
			hits, worst = hits[:k], hits[k-1]
		}
	}
	slices.SortFunc(hits, Compare)
	return hits[:min(k, len(hits))]
}

// damping is the usual constant of reciprocal rank fusion. It keeps one list's
// first place from outweighing agreement between lists.
const damping = 60

// Fuse merges rankings by reciprocal rank fusion. Items that tie stay in the
// order in which the rankings first name them.
func Fuse[T comparable](rankings [][]T) []T {
	var items []T
	scores := map[T]float64{}
	for _, ranking := range rankings {
		for place, item := range ranking {
			if _, seen := scores[item]; !seen {
				items = append(items, item)
			}
			scores[item] += 1 / float64(damping+place+1)
		}
	}
	slices.SortStableFunc(items, func(a, b T) int {
		return cmp.Compare(float32(scores[b]), float32(scores[a])) // rounded, so that the order of addition breaks no tie
	})
	return items
}
