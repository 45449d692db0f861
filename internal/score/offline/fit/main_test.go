package main

import (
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
