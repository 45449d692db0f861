// Package rank orders scored items the same way on every run.
package rank

import (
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
