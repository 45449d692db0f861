package main

import "math"

// example is one row of a logistic regression.
type example struct {
	features []float64
	good     bool
	weight   float64
}

// ridge is the penalty on large weights, against examples that weigh 1 in all.
const ridge = 0.002

// fitLogistic returns an intercept and a weight for each feature, to two
// decimals, found by Newton steps on one weight at a time.
func fitLogistic(examples []example) []float64 {
	weights := make([]float64, len(examples[0].features)+1)
	logits := make([]float64, len(examples))
	total := 0.0
	for _, e := range examples {
		total += e.weight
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
				if e.good {
					y = 1
				}
				slope += e.weight * (y - p) * x
				curve += e.weight * p * (1 - p) * x * x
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
		weights[k] = math.Round(weights[k]*100) / 100
	}
	return weights
}

func (e example) value(k int) float64 {
	if k == 0 {
		return 1
	}
	return e.features[k-1]
}
