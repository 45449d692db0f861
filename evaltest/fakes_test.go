package evaltest_test

import (
	"context"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

// judgeFunc is a judge named "fake".
type judgeFunc func(context.Context, judge.Sample) (judge.Verdict, error)

func (judgeFunc) ID() string { return "fake" }

func (f judgeFunc) Judge(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
	return f(ctx, s)
}

func verdictOf(relevance, similarity, faithfulness float64, flagged bool) judge.Verdict {
	return judge.Verdict{
		ContextRelevance: relevance, AnswerSimilarity: similarity, Faithfulness: faithfulness,
		Hallucination: flagged, Reasoning: "the reason",
	}
}

var goodVerdict = verdictOf(9, 9, 9, false)

// judgeBy gives question number i the verdict f(i).
func judgeBy(f func(i int) judge.Verdict) judgeFunc {
	return func(_ context.Context, s judge.Sample) (judge.Verdict, error) { return f(numberOf(s.Question)), nil }
}

func always(v judge.Verdict) judgeFunc { return judgeBy(func(int) judge.Verdict { return v }) }

// allBut is good, except that it gives v to the first n questions.
func allBut(n int, v judge.Verdict) judgeFunc {
	return judgeBy(func(i int) judge.Verdict {
		if i < n {
			return v
		}
		return goodVerdict
	})
}

func numberedPairs(n int) []golden.Pair {
	pairs := make([]golden.Pair, n)
	for i := range pairs {
		pairs[i] = golden.Pair{
			ID: fmt.Sprintf("q%d", i), Question: fmt.Sprintf("question %d", i), ExpectedAnswer: fmt.Sprintf("expected %d", i),
		}
	}
	return pairs
}

func numberOf(question string) (i int) {
	_, _ = fmt.Sscanf(question, "question %d", &i)
	return i
}

// saying answers every question with text.
func saying(text string) evaltest.SystemFunc {
	return func(_ context.Context, question string) (string, []string, error) {
		return text, []string{"context of " + question}, nil
	}
}

// failingOn returns err for the first n questions.
func failingOn(n int, err error) evaltest.SystemFunc {
	return func(ctx context.Context, question string) (string, []string, error) {
		if numberOf(question) < n {
			return "", nil, err
		}
		return saying("answer")(ctx, question)
	}
}

func mustEvaluate(t testing.TB, s evaltest.Suite, system evaltest.System) *evaltest.Result {
	t.Helper()
	r, err := s.Evaluate(t.Context(), system)
	require.NoError(t, err)
	return r
}

// judged evaluates n questions, each answered with text.
func judged(t testing.TB, n int, j judge.Judge, text string) *evaltest.Result {
	t.Helper()
	return mustEvaluate(t, evaltest.Suite{Pairs: numberedPairs(n), Judge: j}, saying(text))
}

// spyT stands in for a test that is meant to fail.
type spyT struct {
	testing.TB
	failures, logs strings.Builder
}

func (s *spyT) Errorf(format string, args ...any) { fmt.Fprintf(&s.failures, format, args...) }
func (s *spyT) Log(args ...any)                   { fmt.Fprintln(&s.logs, args...) }
