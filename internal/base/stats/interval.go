// Package stats computes intervals and measures of agreement on plain numbers.
// A figure that the data cannot give is NaN.
package stats

import (
	"math"
	"math/rand/v2"
	"slices"
)

// z95 is the normal quantile that leaves 2.5% in each tail.
const z95 = 1.959963984540054

// MeanInterval returns the 95% Student t interval of the mean of xs, or NaN
// twice for fewer than two values.
func MeanInterval(xs []float64) (lo, hi float64) {
	if len(xs) < 2 {
		return math.NaN(), math.NaN()
	}
	m, squares := Mean(xs), 0.0
	for _, x := range xs {
		squares += (x - m) * (x - m)
	}
	n := float64(len(xs))
	half := t95(len(xs)-1) * math.Sqrt(squares/(n-1)/n)
	return m - half, m + half
}

// Wilson returns the 95% score interval of the rate hits/n, or NaN twice if n is 0.
func Wilson(hits, n int) (lo, hi float64) {
	if n <= 0 {
		return math.NaN(), math.NaN()
	}
	lower := func(hits int) float64 {
		if hits == 0 {
			return 0
		}
		h, n := float64(hits), float64(n)
		return (h + z95*z95/2 - z95*math.Sqrt(h*(n-h)/n+z95*z95/4)) / (n + z95*z95)
	}
	return lower(hits), 1 - lower(n-hits)
}

// Mean needs at least one value. It sums differences from the first value, so that equal values give exactly that value.
func Mean(xs []float64) float64 {
	sum := 0.0
	for _, x := range xs {
		sum += x - xs[0]
	}
	return xs[0] + sum/float64(len(xs))
}

// t95 is the quantile of Student's t that leaves 2.5% in each tail.
func t95(df int) float64 {
	small := [...]float64{12.706205, 4.302653, 3.182446, 2.776445, 2.570582, 2.446912, 2.364624, 2.306004, 2.262157}
	if df <= len(small) {
		return small[df-1]
	}
	// Fisher's expansion in 1/df is good to five digits from here on.
	const z, zz = z95, z95 * z95
	const (
		g1 = z * (zz + 1) / 4
		g2 = z * ((5*zz+16)*zz + 3) / 96
		g3 = z * (((3*zz+19)*zz+17)*zz - 15) / 384
		g4 = z * ((((79*zz+776)*zz+1482)*zz-1920)*zz - 945) / 92160
	)
	n := float64(df)
	return z + (g1+(g2+(g3+g4/n)/n)/n)/n
}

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
