package main

import (
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/score/offline"
)

func TestTheFitGivesTheShippedWeights(t *testing.T) {
	sets, err := load(testkit.Data(t, "labelled"), "../testdata/edits.txt")
	require.NoError(t, err)
	got, want := fit(sets, -1), offline.Fitted()
	const lastDigit = 0.011
	assert.InDeltaSlice(t, want.Support[:], got.Support[:], lastDigit)
	assert.InDeltaSlice(t, want.Similarity[:], got.Similarity[:], lastDigit)
	assert.InDeltaSlice(t, want.Relevance[:], got.Relevance[:], lastDigit)
}

func TestFitLogisticFindsKnownOdds(t *testing.T) {
	// The odds are 1 to 3 without the feature, and 3 to 1 with it.
	weights := fitLogistic([]example{
		{[]float64{0}, true, 1}, {[]float64{0}, false, 3},
		{[]float64{1}, true, 3}, {[]float64{1}, false, 1},
	})
	assert.InDeltaSlice(t, []float64{-math.Log(3), 2 * math.Log(3)}, weights, 0.1)
}
