package evaltest_test

import (
	"context"
	"errors"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

// notesOf returns those of a gate that must pass.
func notesOf(t *testing.T, r *evaltest.Result, gate evaltest.Gate) string {
	t.Helper()
	outcome := gate.Check(t.Context(), r)
	require.NoError(t, outcome.Err)
	return strings.Join(outcome.Notes, "\n")
}

func TestImprovedOnlyWhenNothingFell(t *testing.T) {
	old := judged(t, 21, always(verdictOf(7, 9, 9, false)), "old")
	for want, first := range map[string]judge.Verdict{
		"hallucination_rate got worse on 1 question": verdictOf(8, 9, 9, true),
		"faithfulness got worse on 1 question":       verdictOf(8, 9, 6, false),
	} {
		mixed := judged(t, 21, allBut(1, first), "new")
		for _, gate := range []evaltest.Gate{evaltest.NoRegression(saved(t, old)), evaltest.NoWorseThan(old)} {
			notes := notesOf(t, mixed, gate)
			assert.Contains(t, notes, want)
			assert.NotRegexp(t, "improved|RAGTEST_UPDATE", notes)
		}
	}
}

func TestAPartThatImprovedSuggestsNoUpdate(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(8), Judge: always(verdictOf(9, 3, 9, false))}
	suite.Pairs[7].Tags = []string{"last"}
	gate := evaltest.Tagged("last", evaltest.NoRegression(saved(t, mustEvaluate(t, suite, saying("old")))))
	suite.Judge = allBut(7, verdictOf(1, 1, 1, true))
	assert.NotContains(t, notesOf(t, mustEvaluate(t, suite, saying("new")), gate), "RAGTEST_UPDATE")
}

func TestAResultWithoutATestStillWarnsInCI(t *testing.T) {
	good, bad := judged(t, 8, always(goodVerdict), "old"), always(verdictOf(1, 1, 1, true))
	for name, c := range map[string]struct {
		setting, value string
		result         func() *evaltest.Result
	}{
		"evaluated": {"RAGTEST_UPDATE", "1", func() *evaltest.Result { return judged(t, 8, bad, "new") }},
		"a shard":   {"RAGTEST_SHARD", "1/2", func() *evaltest.Result { return judged(t, 8, bad, "new") }},
		"by hand": {"RAGTEST_UPDATE", "1", func() *evaltest.Result {
			return &evaltest.Result{JudgeID: "fake", Questions: judged(t, 8, bad, "new").Questions}
		}},
	} {
		t.Run(name, func(t *testing.T) {
			gate, summary := evaltest.NoRegression(saved(t, good)), filepath.Join(t.TempDir(), "summary")
			require.NoError(t, good.Check(t.Context(), gate))
			t.Setenv("GITHUB_ACTIONS", "true")
			t.Setenv("GITHUB_STEP_SUMMARY", summary)
			t.Setenv(c.setting, c.value)
			evaltest.Assert(t, c.result(), gate)
			assert.Regexp(t, "Nothing was checked.*overall: 9.00 → 0.00", contentOf(t, summary))
		})
	}
}

func TestNoteOnAMetricAtItsWorst(t *testing.T) {
	j := always(verdictOf(9, 1.2, 9, true))
	notes := notesOf(t, judged(t, 8, j, "new"), evaltest.NoRegression(saved(t, judged(t, 8, j, "old"))))
	assert.Equal(t, 2, strings.Count(notes, "already at or near its worst"))
	assert.Regexp(t, "(?s)answer_similarity.*hallucination_rate", notes)
}

func TestNoteOnAResultComparedWithItself(t *testing.T) {
	r, twin := judged(t, 8, always(goodVerdict), "old"), judged(t, 8, always(goodVerdict), "old")
	assert.Contains(t, notesOf(t, r, evaltest.NoWorseThan(r)), "compared with itself")
	assert.Empty(t, notesOf(t, r, evaltest.NoWorseThan(twin)))
}

func TestQuestionsThatNowError(t *testing.T) {
	suite, down := evaltest.Suite{Pairs: numberedPairs(10), Judge: always(goodVerdict), AllowFailed: 5}, errors.New("down")
	notes := notesOf(t, mustEvaluate(t, suite, failingOn(2, down)), evaltest.NoRegression(saved(t, mustEvaluate(t, suite, saying("old")))))
	assert.Regexp(t, "2 questions that the baseline .* scored errored this time, under AllowFailed.*: q0, q1", notes)

	failingOnTheLastFour := evaltest.SystemFunc(func(ctx context.Context, question string) (string, []string, error) {
		if numberOf(question) >= 6 {
			return "", nil, down
		}
		return saying("answer")(ctx, question)
	})
	err := mustEvaluate(t, suite, failingOn(4, down)).Check(t.Context(), evaltest.NoWorseThan(mustEvaluate(t, suite, failingOnTheLastFour)))
	assert.ErrorContains(t, err, "8 of 10 questions errored on one side or the other")
}

func TestNoteOnARetrieverThatReturnsEverything(t *testing.T) {
	suite, everything := evaltest.Suite{Pairs: numberedPairs(8)}, []string{}
	for i, p := range suite.Pairs {
		everything = append(everything, "context of "+p.Question)
		suite.Pairs[i].Evidence = []golden.Evidence{{Text: everything[i]}}
	}
	greedy := evaltest.SystemFunc(func(_ context.Context, question string) (string, []string, error) {
		best := min(numberOf(question), len(everything)-1) // first, so that the ranking holds
		return "answer", slices.Concat(everything[best:], everything[:best]), nil
	})
	notes := notesOf(t, mustEvaluate(t, suite, greedy), evaltest.NoRegression(saved(t, mustEvaluate(t, suite, saying("answer")))))
	assert.Contains(t, notes, "evidence_precision collapsed from 1.000 to 0.125")

	old := mustEvaluate(t, suite, saying("answer"))
	everything = []string{"nothing to the point"}
	assert.Empty(t, evaltest.NoWorseThan(old).Check(t.Context(), mustEvaluate(t, suite, greedy)).Notes, "recall went with it")
}
