package stats

import (
	"math"
	"math/rand/v2"
	"slices"
)

const bootstrapDraws = 1000

// Bootstrap returns a 95% percentile interval of a statistic of some items.
// groups names each item's group, and groups are drawn whole because their
// items are not independent. statistic gets the indexes of the items drawn.
//
// The same input gives the same interval. Draws whose statistic is NaN are left
// out; if most are, or there is only one group, both bounds are NaN.
func Bootstrap(groups []string, statistic func(items []int) float64) (lo, hi float64) {
	var members [][]int
	numbers := map[string]int{}
	for i, g := range groups {
		n, ok := numbers[g]
		if !ok {
			n = len(members)
			numbers[g] = n
			members = append(members, nil)
		}
		members[n] = append(members[n], i)
	}
	if len(members) < 2 {
		return math.NaN(), math.NaN()
	}

	random := rand.New(rand.NewPCG(1, 2))
	var values []float64
	var items []int
	for range bootstrapDraws {
		items = items[:0]
		for range members {
			items = append(items, members[random.IntN(len(members))]...)
		}
		if v := statistic(items); !math.IsNaN(v) {
			values = append(values, v)
		}
	}
	if len(values) < bootstrapDraws/2 {
		return math.NaN(), math.NaN()
	}
	slices.Sort(values)
	tail := len(values) / 40
	return values[tail], values[len(values)-1-tail]
}

// Pick returns the elements of xs at the given indexes.
func Pick[T any](xs []T, indexes []int) []T {
	picked := make([]T, len(indexes))
	for i, index := range indexes {
		picked[i] = xs[index]
	}
	return picked
}
