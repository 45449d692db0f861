package evaltest

import (
	"context"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/gate"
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
	h.Announce(t, s.Result, outcome)
	return outcome.Err == nil || assert.Fail(t, h.FailureText(t, s.Result, outcome.Err))
}

// Check is [Assert] for require.NoError and the like: it returns one error
// that covers every failed gate. Notes go to the log of the test that made
// the result. If there is none, those of a shard, an update or an expectation
// that no gate checked go to standard error.
func (r *Result) Check(ctx context.Context, gates ...Gate) error {
	s, h := r.subject()
	outcome := h.Check(ctx, s, r.adapt(gates))
	h.Log(s.Result, outcome.Notes)
	h.Announce(nil, s.Result, outcome)
	return outcome.Err
}

// NoWarningSigns fails if mean context relevance or answer similarity is below
// 6, faithfulness is below 7, or the hallucination rate is above 0.2. All four
// must have been measured, so the pairs need expected answers. Similarity
// must also hold on the answerable questions alone.
func NoWarningSigns() Gate { return exported(gate.NoWarningSigns()) }

// MeetsTargets fails unless mean context relevance and answer similarity reach
// 8, faithfulness reaches 9, and the hallucination rate is at most 0.1.
func MeetsTargets() Gate { return exported(gate.MeetsTargets()) }

// AtLeast fails if the metric's mean is below minimum. It also fails if no
// score could be, as with 0.8 on a scale of 1 to 10.
func AtLeast(m Metric, minimum float64) Gate { return exported(gate.AtLeast(metric.Name(m), minimum)) }

// AtMost fails if the metric's mean is above maximum. It also fails if no
// score could be, as with 20 for a rate.
func AtMost(m Metric, maximum float64) Gate { return exported(gate.AtMost(metric.Name(m), maximum)) }

// LatencyAtMost fails unless a share of the questions, such as 0.95, were each
// answered within limit. Questions run side by side, so set [Suite.Concurrency]
// to the load that is meant.
//
// It also fails if an answer rests on a replayed model call, a cached model
// result or a file of saved answers, since that time is not real. A replayed
// judge does no harm.
func LatencyAtMost(quantile float64, limit time.Duration) Gate {
	return exported(gate.LatencyAtMost(quantile, limit))
}

// NoRegression fails if quality fell from the baseline stored at baselinePath
// by more than a judge's noise explains. Question by question, it looks for:
//
//   - drift: a paired sign-flip test, at 5% over all judged metrics, shows a
//     fall in one of them; evidence recall is tested at the same level, and
//     each other metric of quality at 0.8%
//   - a collapse: a judged score fell by 5 or more, to 4 or less; or by 4 or
//     more into a warning sign, if the judge repeats that score
//   - new hallucinations, on 5% of the questions and at least two, or on a question that is compared alone
//   - lost evidence: a question's recall fell by 0.5 or more
//   - one question that lost all its sources, scores lower on phrases or citations,
//     answers what it should decline, or fell by 0.5 or more under a scorer
//   - new wrong refusals, on as many questions as new hallucinations take
//   - most answers that had citations having none
//
// Tokens and latency are not compared.
//
// Two fresh verdicts must confirm a collapse or a new hallucination, and a
// question whose answer and contexts are the same has no judged change.
//
// It also fails if the baseline is missing or has another judge, and, after
// comparing the rest, if questions were added, edited or removed. A baseline
// that lacks a newer built-in metric gives a note. So does one from an earlier
// version of a keyless judge such as judge.Offline, which goes on gating.
//
// With RAGTEST_UPDATE=new it writes only those questions, and gates the rest.
// With RAGTEST_UPDATE=1 it rewrites the baseline and checks nothing, provided
// that every question ran without error. Each run needs a baseline of its own.
func NoRegression(baselinePath string) Gate { return exported(gate.NoRegression(baselinePath)) }

// NoWorseThan is [NoRegression] with another result in place of a stored
// baseline. If -run left that one out, it fails unless a gate beside it checks the result.
func NoWorseThan(other *Result) Gate {
	compare := exported(gate.NoWorseThan(other.record))
	return GateFunc(func(ctx context.Context, r *Result) Outcome {
		if r != nil && other != nil && other.history != nil && other.history != r.history {
			other.history.Note(gate.Outcome{}) // it needs no gate of its own
		}
		return compare.Check(ctx, r)
	})
}

// Tagged applies gates to the questions that carry a tag, in any letter case.
// It fails if no question of the suite does.
func Tagged(tag string, gates ...Gate) Gate {
	return GateFunc(func(ctx context.Context, r *Result) Outcome {
		return exported(gate.Tagged(tag, r.adapt(gates)...)).Check(ctx, r)
	})
}

// EachQuestion applies gates to every question singly, because a mean hides
// the one question that must never fail. A question that errored fails it,
// whatever AllowFailed is. A limit passes over a question that its metric is not
// meant for, such as one with no phrases, if another has the metric. Put it inside [Tagged] to hold only some questions to it.
func EachQuestion(gates ...Gate) Gate {
	return GateFunc(func(ctx context.Context, r *Result) Outcome {
		return exported(gate.EachQuestion(r.adapt(gates)...)).Check(ctx, r)
	})
}
