package rank

import (
	"cmp"
	"slices"
)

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
