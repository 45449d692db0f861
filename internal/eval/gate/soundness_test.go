package gate_test

import (
	"errors"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

// A run leaves such a question with a diagnosis and no scores.
func TestAJudgesErrorOnRetrievedEvidenceIsReported(t *testing.T) {
	q := &run.Question{Err: errors.New("judge: overloaded"), Diagnosis: run.Diagnosis{Stage: evidence.Retrieved}}
	assert.ErrorContains(t, gate.TooManyErrors(&run.Result{Questions: []*run.Question{q}, Facts: &run.Facts{}}), "overloaded")
}
