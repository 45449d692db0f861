package stats

import "math"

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
	weights := wholeNumbers(diffs)
	rises, total, squares := 0, 0, 0.0
	for _, w := range weights {
		rises += max(w, 0)
		total += abs(w)
		squares += float64(w) * float64(w)
	}
	if len(weights) > maxExact {
		z := float64(2*rises-total+1) / math.Sqrt(squares) // +1: continuity
		return math.Erfc(-z/math.Sqrt2) / 2
	}

	// chance[s] is the probability that the rises add up to s.
	chance := make([]float64, rises+1)
	chance[0] = 1
	for _, w := range weights {
		w = abs(w)
		for s := rises; s >= 0; s-- {
			if s >= w {
				chance[s] += chance[s-w]
			}
			chance[s] /= 2
		}
	}
	p := 0.0
	for _, c := range chance {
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

// wholeNumbers scales the non-zero differences to small integers.
func wholeNumbers(diffs []float64) []int {
	var weights []int
	divisor, total := 0, 0
	for _, d := range diffs {
		if w := int(math.Round(d * grain)); w != 0 {
			weights = append(weights, w)
			divisor, total = gcd(divisor, abs(w)), total+abs(w)
		}
	}
	unit := float64(divisor)
	if len(weights) <= maxExact {
		unit = max(unit, float64(total)/maxTotal)
	}
	for i, w := range weights {
		weights[i] = int(math.Round(float64(w) / unit))
	}
	return weights
}

func gcd(a, b int) int {
	for b != 0 {
		a, b = b, a%b
	}
	return a
}

func abs(n int) int { return max(n, -n) }
