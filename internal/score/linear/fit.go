package linear

import "math"

// Example is one row of a logistic regression.
type Example struct {
	Features []float64
	Good     bool
	Weight   float64
}

// Fit returns an intercept and a weight for each feature, to two
// decimals, found by Newton steps on one weight at a time. ridge is the
// penalty on large weights, against examples that weigh 1 in all.
func Fit(examples []Example, ridge float64) []float64 {
	weights := make([]float64, len(examples[0].Features)+1)
	logits := make([]float64, len(examples))
	total := 0.0
	for _, e := range examples {
		total += e.Weight
	}
	for range 2000 {
		moved := 0.0
		for k := range weights {
			slope, curve := 0.0, 0.0
			if k > 0 {
				slope, curve = -ridge*total*weights[k], ridge*total
			}
			for i, e := range examples {
				x, p, y := e.value(k), 1/(1+math.Exp(-logits[i])), 0.0
				if e.Good {
					y = 1
				}
				slope += e.Weight * (y - p) * x
				curve += e.Weight * p * (1 - p) * x * x
			}
			step := max(-1, min(1, slope/curve))
			weights[k] += step
			moved = max(moved, math.Abs(step))
			for i, e := range examples {
				logits[i] += step * e.value(k)
			}
		}
		if moved < 1e-4 {
			break
		}
	}
	for k := range weights {
		weights[k] = Round(weights[k])
	}
	return weights
}

func (e Example) value(k int) float64 {
	if k == 0 {
		return 1
	}
	return e.Features[k-1]
}
