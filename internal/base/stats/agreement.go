package stats

import (
	"cmp"
	"math"
	"slices"
)

// AUROC returns the chance that a good item scores above a bad one, a tie
// counting as half. It is NaN unless there are both good and bad items.
func AUROC(scores []float64, good []bool) float64 {
	var sum, goods, bads float64
	for i, rank := range ranks(scores) {
		if good[i] {
			sum += rank
			goods++
		} else {
			bads++
		}
	}
	if goods == 0 || bads == 0 {
		return math.NaN()
	}
	return (sum - goods*(goods+1)/2) / (goods * bads)
}

// BalancedAccuracy returns the mean of two shares: good items that were
// accepted, and bad items that were not. It is NaN unless there are both.
func BalancedAccuracy(accepted, good []bool) float64 {
	var right, all [2]float64
	for i, g := range good {
		class := 0
		if g {
			class = 1
		}
		all[class]++
		if accepted[i] == g {
			right[class]++
		}
	}
	return (right[0]/all[0] + right[1]/all[1]) / 2
}

// Spearman returns the rank correlation of a and b, or NaN if either is constant.
func Spearman(a, b []float64) float64 {
	ra, rb := ranks(a), ranks(b)
	middle := float64(len(a)+1) / 2
	var ab, aa, bb float64
	for i := range ra {
		x, y := ra[i]-middle, rb[i]-middle
		ab += x * y
		aa += x * x
		bb += y * y
	}
	return ab / math.Sqrt(aa*bb)
}

// ranks numbers xs from 1 upwards. Equal values share the mean of their
// ranks, and one NaN makes every rank NaN.
func ranks(xs []float64) []float64 {
	if slices.ContainsFunc(xs, math.IsNaN) {
		return slices.Repeat([]float64{math.NaN()}, len(xs))
	}
	order := make([]int, len(xs))
	for i := range order {
		order[i] = i
	}
	slices.SortFunc(order, func(i, j int) int { return cmp.Compare(xs[i], xs[j]) })
	ranked := make([]float64, len(xs))
	for first, end := 0, 0; first < len(order); first = end {
		for end < len(order) && xs[order[end]] == xs[order[first]] {
			end++
		}
		for _, i := range order[first:end] {
			ranked[i] = float64(first+1+end) / 2
		}
	}
	return ranked
}
