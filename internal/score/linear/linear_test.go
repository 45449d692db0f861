package linear

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestFitFindsKnownOdds(t *testing.T) {
	// The odds are 1 to 3 without the feature, and 3 to 1 with it.
	weights := Fit([]Example{
		{[]float64{0}, true, 1}, {[]float64{0}, false, 3},
		{[]float64{1}, true, 3}, {[]float64{1}, false, 1},
	}, 0.002)
	assert.InDeltaSlice(t, []float64{-math.Log(3), 2 * math.Log(3)}, weights, 0.1)
	assert.InDelta(t, math.Log(3), Logit(weights, []float64{1}), 0.1)
}

func TestCurve(t *testing.T) {
	c := Curve{{0, 1}, {2, 5}, {3, 4}}
	for x, want := range map[float64]float64{-9: 1, 0: 1, 1: 3, 2: 5, 2.5: 4.5, 9: 4} {
		assert.InDelta(t, want, c.At(x), 0, "at %v", x)
	}
}
