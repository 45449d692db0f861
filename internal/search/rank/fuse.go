package rank

// damping is the usual constant of reciprocal rank fusion. It keeps one list's
// first place from outweighing agreement between lists.
const damping = 60

// Fuse merges rankings by reciprocal rank fusion. Items that tie stay in the
// order in which the rankings first name them.
func Fuse[T comparable](rankings [][]T) []T {
	var items []T
	var scores []float64
	position := map[T]int{}
	for _, ranking := range rankings {
		for place, item := range ranking {
			i, seen := position[item]
			if !seen {
				i = len(items)
				position[item] = i
				items, scores = append(items, item), append(scores, 0)
			}
			scores[i] += 1 / float64(damping+place+1)
		}
	}
	best := NewBest(max(len(items), 1))
	for i, score := range scores {
		best.Offer(Hit{Item: int32(i), Score: float32(score)})
	}
	fused := make([]T, 0, len(items))
	for _, h := range best.Sorted() {
		fused = append(fused, items[h.Item])
	}
	return fused
}
