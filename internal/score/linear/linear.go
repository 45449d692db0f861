// Package linear has the arithmetic of the keyless judges: small logistic models, and
// the curves that carry their results to a scale.
//
// Its conversions forbid fused multiply-adds, which differ between processors.
package linear

import "math"

// Logit applies a model whose first weight is its intercept.
func Logit(weights, features []float64) float64 {
	sum := weights[0]
	for i, f := range features {
		sum += float64(weights[i+1] * f)
	}
	return sum
}

// A Curve is a piecewise linear function, given as points (x, y) by rising x.
// It is level before the first and after the last.
type Curve [][2]float64

// At returns the curve's value at x.
func (c Curve) At(x float64) float64 {
	if x <= c[0][0] {
		return c[0][1]
	}
	for i, b := range c[1:] {
		if a := c[i]; x < b[0] {
			return a[1] + float64((b[1]-a[1])*(x-a[0]))/(b[0]-a[0])
		}
	}
	return c[len(c)-1][1]
}

// Round rounds to two decimals.
func Round(x float64) float64 { return math.Round(x*100) / 100 }

// Indicator is 1 for true and 0 for false.
func Indicator(b bool) float64 {
	if b {
		return 1
	}
	return 0
}
