package wording

import (
	"testing"

	"gotest.tools/v3/assert"

	"github.com/ragtest/ragtest/internal/base/modelcall"
)

func TestUnknownCostIsNeverZero(t *testing.T) {
	assert.Equal(t, "cost unknown (no price for the model, or no counts in its replies)", Cost(modelcall.Usage{Calls: 2, Unpriced: 2}))
	assert.Equal(t, "$0.5000 and 1 call of unknown cost", Cost(modelcall.Usage{Calls: 2, Unpriced: 1, CostUSD: 0.5}))
	assert.Equal(t, "under $0.0001", Cost(modelcall.Usage{Calls: 1, CostUSD: 0.00002}))
	assert.Equal(t, "$0.0000", Cost(modelcall.Usage{Replayed: 9}))
}
