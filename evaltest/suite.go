package evaltest

import (
	"context"
	"testing"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/session"
	"github.com/ragtest/ragtest/strategies"
)

// Suite is a golden set and how to score a system on it.
type Suite struct {
	// Pairs are the questions. One without an ID gets one from its question.
	Pairs []golden.Pair
	// Docs is the corpus. If it is set, all evidence and sources must be found in it.
	// A question whose evidence is not is left unasked, and fails the run and every gate.
	Docs []strategies.Document
	// Judge scores each answer. Nil means only the metrics that need no judge.
	Judge judge.Judge

	// Samples is how many verdicts to average for each answer. Zero means 1.
	Samples int
	// Concurrency is how many questions are under way at once, over all the
	// systems of a Compare. Zero means 64.
	Concurrency int
	// AllowFailed is how many of a system's questions may error. It never
	// covers more than half of them, a missing recording, a spent budget, a
	// run that was stopped or evidence that is not in Docs.
	AllowFailed int

	// Scorers are checks of your own, each a metric under its name. One returns
	// 0 to 1, higher being better; anything else is the question's error. They
	// are called concurrently, and must not change their arguments.
	Scorers map[Metric]func(golden.Pair, rag.Answer) float64
}

// Pipeline returns the reference pipeline over the suite's documents.
func (s Suite) Pipeline(c strategies.Chunker) *rag.Pipeline {
	return &rag.Pipeline{Docs: s.Docs, Chunker: c}
}

// Evaluate scores a system without a test. A question's own error is in the
// Result. The error is for a bad set-up, for evidence that is not in Docs, or for
// a run that was stopped by ctx, a bad key or a spent budget. If the questions
// were put all the same, it also returns what it has, on which no gate passes.
func (s Suite) Evaluate(ctx context.Context, system System) (*Result, error) {
	record, err := s.record().Evaluate(ctx, system)
	if record == nil {
		return nil, err
	}
	return newResult(record, &session.History{}), err
}

// Run evaluates a system, with one subtest per question, and logs its scores.
// A test's runs are named run1, run2 and so on. Run fails the test only on a
// bad set-up, on evidence that is not in Docs or on more errors than AllowFailed:
// scores are for gates to judge.
func (s Suite) Run(t *testing.T, system System) *Result {
	t.Helper()
	name := session.Of(t).NextRunName(t)
	return s.Compare(t, map[string]System{name: system})[name]
}

// Compare is [Suite.Run] for several named systems at once. It logs them
// ranked, with their context tokens, and says which are about as good as the
// first, which are worse, and for which there are too few questions to tell.
// One that leads by retrieving more, or errored on over 5% of its questions, is
// not called best. Of more than ten it shows a selection; the report has all.
func (s Suite) Compare(t *testing.T, systems map[string]System) Results {
	t.Helper()
	inner := make(map[string]run.System, len(systems))
	for name, system := range systems {
		inner[name] = system
	}
	results := Results{}
	for _, h := range session.Of(t).Compare(t, s.record(), inner) {
		r := newResult(h.Result(), h)
		results[r.Name] = r
		h.Result = r.record // reports show any scores that the caller adds
	}
	return results
}
