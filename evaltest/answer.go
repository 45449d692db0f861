package evaltest

import (
	"testing"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/session"
)

// AssertAnswer has j score one answer and checks the gates. If any fails, it
// fails the test in a few lines, without stopping it. It reports whether all passed.
//
// With no gates it is [NoWarningSigns]. If nothing is expected, then in place
// of similarity the answer must not be a refusal or empty.
// If the expected answer is a refusal, such as "I don't know", the question
// counts as unanswerable. j may be nil for gates that need no judge.
func AssertAnswer(t testing.TB, j judge.Judge, s judge.Sample, gates ...Gate) bool {
	t.Helper()
	ctx, cancel := gotest.Context(t)
	defer cancel()
	record, err := run.EvaluateSample(ctx, j, s)
	if err != nil {
		t.Errorf("cannot evaluate:\n%s", safetext.Block(err.Error()))
		return false
	}
	if len(gates) == 0 {
		gates = []Gate{exported(gate.NoWarningSignsOf(record.Questions[0].Pair))}
	}
	r := newResult(record, &session.History{})
	subject, h := r.subject()
	outcome := h.Check(ctx, subject, r.adapt(gates))
	for _, warning := range record.Facts.Warnings {
		t.Log("warning: " + safetext.Line(warning))
	}
	if h.Announce(t, subject.Result, outcome); outcome.Err != nil {
		t.Errorf("%s", gate.Brief(outcome.Err))
		return false
	}
	for _, note := range outcome.Notes {
		t.Log(safetext.Block(note))
	}
	return true
}
