package terminal

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/base/modelcall"
)

func TestProgress(t *testing.T) {
	assert.Equal(t, "progress: 30 of 120 done, 10 replayed, $0.0125, about 18s left",
		Progress(30, 120, modelcall.Usage{Calls: 20, Replayed: 10, CostUSD: 0.0125}, 6*time.Second))
	assert.Contains(t, Progress(1, 2, modelcall.Usage{Calls: 1, Unpriced: 1}, time.Second), "cost unknown")
}
