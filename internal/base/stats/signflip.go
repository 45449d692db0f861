package stats

import (
	"cmp"
	"math"
	"slices"
)

const (
	// grain makes halves, thirds, up to sixths and hundredths whole numbers,
	// so that the ties among ordinary scores stay exact.
	grain = 600
	// maxTotal and maxExact bound the exact count at a few million steps.
	maxTotal = 1 << 14
	maxExact = 300
)

// SignFlipFall is the paired sign-flip test: if nothing changed, each
// difference was as likely to be a rise as a fall. It returns the one-sided
// p-value of a total as low as that of diffs.
// It uses no random numbers, so the same input always gives the same answer.
func SignFlipFall(diffs []float64) float64 {
	large, small := split(diffs)
	rises, total := 0, 0
	for _, w := range large {
		rises, total = rises+max(w, 0), total+abs(w)
	}
	if len(small) == 0 {
		total = rises // no greater sum can count
	}

	// chance[s] is the probability that the large rises add up to s.
	chance := make([]float64, total+1)
	chance[0] = 1
	for _, w := range large {
		w = abs(w)
		for s := total; s >= 0; s-- {
			if s >= w {
				chance[s] += chance[s-w]
			}
			chance[s] /= 2
		}
	}

	// Only the small ones are taken as normal. One large fall would widen a
	// normal curve over all of them, and so hide many small falls.
	sum, squares := 0.0, 0.0
	for _, w := range small {
		sum, squares = sum+w, squares+w*w
	}
	p := 0.0
	for s, c := range chance {
		if len(small) > 0 {
			z := (float64(2*(rises-s)+1) + sum) / math.Sqrt(squares) // +1: continuity
			c *= math.Erfc(-z/math.Sqrt2) / 2
		}
		p += c
	}
	return min(p, 1)
}

// SignFlipRise is [SignFlipFall] in the other direction.
func SignFlipRise(diffs []float64) float64 {
	negated := make([]float64, len(diffs))
	for i, d := range diffs {
		negated[i] = -d
	}
	return SignFlipFall(negated)
}

// SignFlipNeeds returns the fewest differences that can give a p-value of alpha or less.
func SignFlipNeeds(alpha float64) int { return int(math.Ceil(-math.Log2(alpha))) }

// split scales the maxExact largest differences to small integers, and the
// rest alike. It drops the zeros.
func split(diffs []float64) (large []int, small []float64) {
	var weights []int
	divisor, total := 0, 0
	for _, d := range diffs {
		if w := int(math.Round(d * grain)); w != 0 {
			weights, divisor = append(weights, w), gcd(divisor, abs(w))
		}
	}
	slices.SortFunc(weights, func(a, b int) int { return cmp.Or(abs(b)-abs(a), a-b) })
	large = weights[:min(len(weights), maxExact)]
	for _, w := range large {
		total += abs(w)
	}
	unit := max(float64(divisor), float64(total)/maxTotal)
	for _, w := range weights[len(large):] {
		small = append(small, float64(w)/unit)
	}
	for i, w := range large {
		large[i] = int(math.Round(float64(w) / unit))
	}
	return large, small
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func abs(n int) int { return max(n, -n) }
