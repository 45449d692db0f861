package stats

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func byEnumeration(diffs []float64) float64 {
	asLow := 0
	for flips := range 1 << len(diffs) {
		change := 0.0
		for i, d := range diffs {
			if flips>>i&1 == 1 {
				change -= 2 * d
			}
		}
		if change <= 1e-9 {
			asLow++
		}
	}
	return float64(asLow) / float64(int(1)<<len(diffs))
}

func TestSignFlipAgreesWithEnumeration(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		thirds, fractions := make([]float64, 12), make([]float64, 12)
		for i := range thirds {
			thirds[i], fractions[i] = float64(rng.IntN(15)-9)/3, 3*rng.NormFloat64()-1
		}
		assert.InDelta(t, byEnumeration(thirds), SignFlipFall(thirds), 1e-12)
		assert.InDelta(t, byEnumeration(fractions), SignFlipFall(fractions), 0.003)
	}
}

func TestSignFlipKnownValues(t *testing.T) {
	assert.InDelta(t, 1, SignFlipFall(nil), 0)
	assert.InDelta(t, 1, SignFlipFall([]float64{0, 0}), 0)
	assert.InDelta(t, 1.0/8, SignFlipRise([]float64{1, 0, 2, 0.5}), 0)
	assert.Equal(t, 5, SignFlipNeeds(0.05))
	assert.Equal(t, 7, SignFlipNeeds(0.0125))

	// Past the exact count: the binomial tail of at most 180 in 400 is 0.0255.
	assert.InDelta(t, 0.0255, SignFlipFall(slices.Concat(slices.Repeat([]float64{1}, 180), slices.Repeat([]float64{-1}, 220))), 2e-4)
}

func TestOneLargeFallDoesNotHideManySmallOnes(t *testing.T) {
	small := slices.Repeat([]float64{-0.01}, 400)
	assert.Less(t, SignFlipFall(append(small, -3.9)), 1e-9)
	// The small ones cancel out, so the large one decides, and then they do.
	assert.InDelta(t, 0.25, SignFlipFall(append(slices.Repeat([]float64{-0.01, 0.01}, 200), -3.9)), 0.02)
}
