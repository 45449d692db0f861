package evaltest

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Gate decides whether a result is good enough.
type Gate interface {
	Check(context.Context, *Result) Outcome
}

// Outcome is a gate's decision.
type Outcome struct {
	Name  string   // of the gate
	Notes []string // worth reading even on a pass
	Err   error    // nil on a pass; the wording is for people and may change
}

// GateFunc adapts a function to a [Gate].
type GateFunc func(context.Context, *Result) Outcome

// Check calls f.
func (f GateFunc) Check(ctx context.Context, r *Result) Outcome { return f(ctx, r) }

// Assert checks the gates, logs their notes and, if any fails, fails the test
// through testify without stopping it. It reports whether all passed.
func Assert(t testing.TB, r *Result, gates ...Gate) bool {
	t.Helper()
	ctx, cancel := gotest.Context(t)
	defer cancel()
	s, h := r.subject()
	outcome := h.Check(ctx, s, r.adapt(gates))
	for _, note := range outcome.Notes {
		t.Log(safetext.Block(note))
	}
	return outcome.Err == nil || assert.Fail(t, h.FailureText(t, s.Result, outcome.Err))
}

// Check is [Assert] for require.NoError and the like: it returns one error
// that covers every failed gate. Notes go to the log of the test that made
// the result. If there is none, those of a shard or an update go to standard
// error, since either passes without checking.
func (r *Result) Check(ctx context.Context, gates ...Gate) error {
	s, h := r.subject()
	outcome := h.Check(ctx, s, r.adapt(gates))
	h.Log(s.Result, outcome.Notes)
	return outcome.Err
}
