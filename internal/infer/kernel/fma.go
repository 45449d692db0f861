package kernel

import "math"

// fma returns a×b + c, rounded once, as the processors' instruction does.
// float32(math.FMA(...)) would round twice.
func fma(a, b, c float32) float32 {
	product := float64(a) * float64(b) // exact, so it is no matter if the compiler fuses it
	sum := product + float64(c)
	if mayBeHalfway(sum) {
		sum = addRoundingToOdd(product, float64(c))
	}
	return float32(sum)
}

// mayBeHalfway is true of every float64 that is halfway between two float32s.
// Only there can a second rounding go the wrong way.
func mayBeHalfway(x float64) bool { return math.Float64bits(x)&(1<<28-1) == 0 }

// addRoundingToOdd adds a and b, whose rounded sum is even. If that is inexact,
// it returns the odd neighbour on the side of the true sum.
func addRoundingToOdd(a, b float64) float64 {
	// Knuth's two-sum.
	sum := a + b
	partOfB := sum - a
	lost := (a - (sum - partOfB)) + (b - partOfB)
	switch {
	case lost > 0:
		return math.Nextafter(sum, math.Inf(1))
	case lost < 0:
		return math.Nextafter(sum, math.Inf(-1))
	}
	return sum
}
