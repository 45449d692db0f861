package evaltest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/modelcall"
)

// firstOnly is j on a first asking, and good on any later one.
func firstOnly(j judgeFunc) judgeFunc {
	return func(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
		if modelcall.Attempt(ctx) > 0 {
			return goodVerdict, nil
		}
		return j(ctx, s)
	}
}

func TestRegressionRule(t *testing.T) {
	collapse, flagged := verdictOf(9, 2, 9, false), verdictOf(9, 9, 9, true)
	for _, c := range []struct {
		name   string
		n      int
		judge  judgeFunc
		answer string
		want   string
	}{
		{"other words, same scores", 21, always(goodVerdict), "new", ""},
		{"same words, other scores", 21, always(verdictOf(1, 1, 1, true)), "old", ""},
		{"six fall a point", 21, allBut(6, verdictOf(8, 9, 9, false)), "new", ""},
		{"seven fall a point", 21, allBut(7, verdictOf(8, 9, 9, false)), "new", "drift: context_relevance went from 9.00 to 8.67, worse on 7 of 21 questions (p = 0.0078"},
		{"collapse", 21, allBut(1, collapse), "new", "collapse: answer_similarity collapsed on 1 question, the worst from 9 to 2"},
		{"the smallest collapse", 21, allBut(1, verdictOf(9, 4, 9, false)), "new", "collapse"},
		{"a fall of four", 21, allBut(1, verdictOf(9, 5, 9, false)), "new", ""},
		{"nearly a collapse, every time", 21, allBut(1, verdictOf(9, 4.5, 9, false)), "new", ""},
		{"a collapse that was a fluke", 21, firstOnly(allBut(1, collapse)), "new", ""},
		{"one new flag", 21, allBut(1, flagged), "new", ""},
		{"two new flags", 21, allBut(2, flagged), "new", "new hallucinations on 2 questions"},
		{"two flags that were flukes", 21, firstOnly(allBut(2, flagged)), "new", ""},
		{"four new flags in a hundred", 100, allBut(4, flagged), "new", ""},
		{"five new flags in a hundred", 100, allBut(5, flagged), "new", "new hallucinations on 5 questions"},
		{"a score goes missing", 21, always(verdictOf(9, 9, 0, false)), "new", "faithfulness was not measured"},
	} {
		t.Run(c.name, func(t *testing.T) {
			old := judged(t, c.n, always(goodVerdict), "old")
			now := judged(t, c.n, c.judge, c.answer)
			assertOutcome(t, now.Check(t.Context(), evaltest.NoWorseThan(old)), c.want)
			assertOutcome(t, now.Check(t.Context(), evaltest.NoRegression(saved(t, old))), c.want)
		})
	}
}

func TestCustomCriteriaRegressToo(t *testing.T) {
	tone := func(score float64) judgeFunc {
		v := goodVerdict
		v.Extra = map[string]float64{"tone": score}
		return always(v)
	}
	path := saved(t, judged(t, 10, tone(9), "old"))
	assert.ErrorContains(t, judged(t, 10, tone(8), "new").Check(t.Context(), evaltest.NoRegression(path)), "drift: tone")
}

// update runs NoRegression with RAGTEST_UPDATE=1.
func update(t *testing.T, r *evaltest.Result, path string) evaltest.Outcome {
	t.Helper()
	t.Setenv("RAGTEST_UPDATE", "1")
	defer t.Setenv("RAGTEST_UPDATE", "")
	return evaltest.NoRegression(path).Check(t.Context(), r)
}

func saved(t *testing.T, r *evaltest.Result) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "new", "baseline.json")
	require.NoError(t, update(t, r, path).Err)
	return path
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

func TestFreshVerdicts(t *testing.T) {
	old := judged(t, 21, always(goodVerdict), "old")
	var attempts [8]atomic.Int32
	var broken atomic.Bool
	j := judgeFunc(func(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
		if broken.Load() {
			return judge.Verdict{}, errors.New("judge down")
		}
		attempts[modelcall.Attempt(ctx)].Add(1)
		modelcall.MeterOf(ctx).Add(modelcall.Usage{Calls: 1})
		return allBut(1, verdictOf(2, 2, 9, false))(ctx, s)
	})
	suite := evaltest.Suite{Pairs: numberedPairs(21), Judge: j, Samples: 2}
	now := mustEvaluate(t, suite, saying("new"))
	require.Error(t, now.Check(t.Context(), evaltest.NoWorseThan(old), evaltest.NoWorseThan(old)))
	for attempt, want := range []int{21, 21, 1, 1, 0} {
		assert.EqualValues(t, want, attempts[attempt].Load(), "attempt %d", attempt)
	}
	assert.Equal(t, 44, now.Usage.Calls)

	now = mustEvaluate(t, suite, saying("new"))
	broken.Store(true)
	assert.ErrorContains(t, now.Check(t.Context(), evaltest.NoWorseThan(old)), "judge down")
}

func TestShardAsksForWhatTheMergedRunMayNeed(t *testing.T) {
	path := saved(t, judged(t, 21, always(goodVerdict), "old"))
	before := contentOf(t, path)
	var fresh atomic.Int32
	j := judgeFunc(func(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
		if modelcall.Attempt(ctx) > 0 {
			fresh.Add(1)
		}
		return allBut(1, verdictOf(9, 9, 9, true))(ctx, s)
	})
	t.Setenv("RAGTEST_UPDATE", "1")
	for i := 1; i <= 3; i++ {
		t.Setenv("RAGTEST_SHARD", fmt.Sprintf("%d/3", i))
		assert.NoError(t, judged(t, 21, j, "new").Check(t.Context(), evaltest.NoRegression(path)))
	}
	assert.EqualValues(t, 2, fresh.Load())
	assert.Equal(t, before, contentOf(t, path))
}

type renamedJudge struct{ judgeFunc }

func (renamedJudge) ID() string { return "other" }

func TestBaselineThatDoesNotApply(t *testing.T) {
	good := always(goodVerdict)
	path := saved(t, judged(t, 8, good, "old"))
	edited := numberedPairs(8)
	edited[3].ExpectedAnswer = "something else"
	for want, r := range map[string]*evaltest.Result{
		"another judge: fake there, other here": judged(t, 8, renamedJudge{good}, "old"),
		"other questions: 1 added (q8)":         judged(t, 9, good, "old"),
		"other questions: 1 removed (q7)":       judged(t, 7, good, "old"),
		"other questions: 1 edited (q3)":        mustEvaluate(t, evaltest.Suite{Pairs: edited, Judge: good}, saying("old")),
	} {
		err := r.Check(t.Context(), evaltest.NoRegression(path))
		assert.ErrorContains(t, err, want)
		assert.ErrorContains(t, err, "RAGTEST_UPDATE=1 go test")
	}

	r := judged(t, 8, good, "old")
	missing := filepath.Join(t.TempDir(), "baseline.json")
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.NoRegression(missing)), "RAGTEST_UPDATE=1 go test")
	assert.NoFileExists(t, missing)

	sound := contentOf(t, path)
	for _, c := range []struct {
		content, want string
		overwritten   bool
	}{
		{strings.Replace(sound, `"version": 1`, `"version": 2`, 1), "upgrade ragtest", false},
		{`[{"question": "a golden set"}]`, "not a ragtest baseline", false},
		{`{"name": "ragtest-baseline"}`, "not a ragtest baseline", false},
		{`{"format": "ragtest-baseline", "version": 1, "judge": "fake", "questions": [{"id": "q0"}]}`, `no scores for the question "q0"`, true},
		{"<<<<<<< HEAD\n" + sound, "damaged", true},
		{"", "damaged", true},
		{strings.Replace(sound, `"q1"`, `"q0"`, 1), "twice", true},
		{strings.Replace(sound, `"faithfulness":9,`, ``, 1), "has no faithfulness for question q0", true},
		{strings.Replace(sound, `"faithfulness":9,`, `"faithfulness":0,`, 1), "off its scale", true},
	} {
		require.NoError(t, os.WriteFile(path, []byte(c.content), 0o600))
		assert.ErrorContains(t, r.Check(t.Context(), evaltest.NoRegression(path)), c.want)
		assert.Equal(t, c.overwritten, update(t, r, path).Err == nil, c.want)
		assert.Equal(t, c.overwritten, contentOf(t, path) == sound, c.want)
	}
}

func TestUpdate(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(8), Judge: always(goodVerdict), AllowFailed: 1}
	path := saved(t, mustEvaluate(t, suite, saying("old")))
	before := contentOf(t, path)

	slices.Reverse(suite.Pairs)
	assert.Contains(t, update(t, mustEvaluate(t, suite, saying("old")), path).Notes[0], "no score moved")
	assert.ErrorContains(t, update(t, mustEvaluate(t, suite, failingOn(1, errors.New("down"))), path).Err, "not updated")
	assert.ErrorContains(t, update(t, judged(t, 8, nil, "new"), path).Err, "nothing was measured")
	assert.Equal(t, before, contentOf(t, path))

	worse := judged(t, 8, allBut(1, verdictOf(9, 1, 9, false)), "new")
	outcome := update(t, worse, path)
	require.NoError(t, outcome.Err)
	assert.Contains(t, outcome.Notes[0], "answer_similarity: 9.00 → 8.00")
	assert.Contains(t, outcome.Notes[0], "[q0] relevance 9, similarity 9 → 1")
	assert.NoError(t, worse.Check(t.Context(), evaltest.NoRegression(path)))
}

func TestRegressionNotes(t *testing.T) {
	notes := func(n int, j judge.Judge) string {
		outcome := evaltest.NoRegression(saved(t, judged(t, n, always(verdictOf(7, 9, 9, false)), "old"))).Check(t.Context(), judged(t, n, j, "new"))
		require.NoError(t, outcome.Err)
		return strings.Join(outcome.Notes, "\n")
	}
	assert.Regexp(t, "improved: context_relevance went from 7.00 to 9.00.*RAGTEST_UPDATE=1", notes(21, always(goodVerdict)))
	assert.Contains(t, notes(6, always(verdictOf(6, 9, 9, false))), "too few questions")
	assert.Empty(t, notes(7, always(verdictOf(7, 9, 9, false))))

	servedBy := func(model string) judgeFunc {
		return func(ctx context.Context, _ judge.Sample) (judge.Verdict, error) {
			modelcall.MeterOf(ctx).Model(model)
			return goodVerdict, nil
		}
	}
	outcome := evaltest.NoRegression(saved(t, judged(t, 8, servedBy("small"), "old"))).Check(t.Context(), judged(t, 8, servedBy("large"), "old"))
	assert.Regexp(t, "model changed.*small.*large", outcome.Notes[0])
	outcome = update(t, judged(t, 8, servedBy("large"), "old"), saved(t, judged(t, 8, servedBy("small"), "old")))
	assert.Contains(t, outcome.Notes[0], "judge's model: small → large")

	suite := evaltest.Suite{Pairs: numberedPairs(21), Judge: always(goodVerdict)}
	for i := 3; i < 21; i++ {
		suite.Pairs[i].ExpectedAnswer = ""
	}
	outcome = evaltest.NoWorseThan(mustEvaluate(t, suite, saying("old"))).Check(t.Context(), mustEvaluate(t, suite, saying("new")))
	assert.Equal(t, []string{"too few questions to detect a gradual drop in answer_similarity: that takes at least 7, and this run compares 3"}, outcome.Notes)
}

// The fixture is never rewritten: it stands for what users have stored.
func TestBaselineVersion1StillOpens(t *testing.T) {
	gate := evaltest.NoRegression("testdata/baseline-v1.json")
	assert.NoError(t, judged(t, 8, always(verdictOf(1, 1, 1, true)), "old").Check(t.Context(), gate), "its hashes say that nothing changed")
	assert.ErrorContains(t, judged(t, 8, always(verdictOf(9, 8, 9, false)), "new").Check(t.Context(), gate), "from 9.00 to 8.00")
}

func TestCollapseInThirds(t *testing.T) {
	scoring := func(answer string, byAttempt ...float64) *evaltest.Result {
		j := judgeFunc(func(ctx context.Context, _ judge.Sample) (judge.Verdict, error) {
			return verdictOf(9, byAttempt[modelcall.Attempt(ctx)], 9, false), nil
		})
		return mustEvaluate(t, evaltest.Suite{Pairs: numberedPairs(1), Judge: j, Samples: 3}, saying(answer))
	}
	err := scoring("new", 3, 3, 4, 4, 4).Check(t.Context(), evaltest.NoWorseThan(scoring("old", 8, 8, 9)))
	assert.ErrorContains(t, err, "from 8.33 to 3.33")
}

func TestRegressionBetweenResultsBuiltByHand(t *testing.T) {
	built := func(score float64) *evaltest.Result {
		r := &evaltest.Result{}
		for _, p := range numberedPairs(3) {
			r.Questions = append(r.Questions, evaltest.QuestionResult{Pair: p, Scores: map[evaltest.Metric]float64{evaltest.Faithfulness: score}})
		}
		return r
	}
	path := saved(t, built(9))
	repeated := built(9)
	repeated.Questions[1].Pair.ID = "q0"
	for _, gate := range []evaltest.Gate{evaltest.NoWorseThan(built(9)), evaltest.NoRegression(path)} {
		assert.NoError(t, built(9).Check(t.Context(), gate))
		assert.ErrorContains(t, built(1).Check(t.Context(), gate), "collapse", "with no answers, nothing says that they are unchanged")
		assert.ErrorContains(t, repeated.Check(t.Context(), gate), `two questions have the ID "q0"`)
	}
	assert.ErrorContains(t, built(9).Check(t.Context(), evaltest.NoWorseThan(repeated)), "two questions")
	assert.ErrorContains(t, update(t, repeated, path).Err, "two questions")
	repeated.Questions[1].Pair.ID = "\xff"
	assert.ErrorContains(t, update(t, repeated, path).Err, "not UTF-8")
}

func TestBaselineOfATrimmedResultExcusesNoQuestion(t *testing.T) {
	trimmed := judged(t, 8, always(goodVerdict), "old")
	trimmed.Questions = trimmed.Questions[1:]
	path := saved(t, trimmed)
	assert.NoError(t, trimmed.Check(t.Context(), evaltest.NoRegression(path)))
	worse := judged(t, 8, allBut(1, verdictOf(1, 1, 1, true)), "new")
	assert.ErrorContains(t, worse.Check(t.Context(), evaltest.NoRegression(path)), "1 added (q0)")
}

func TestTwoSystemsUpdateOneBaseline(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(2), Judge: always(goodVerdict)}
	results := suite.Compare(t, map[string]evaltest.System{"a": saying("a"), "b": saying("b")})
	path := saved(t, results["a"])
	assert.Len(t, update(t, results["a"], path).Notes, 1)
	assert.Contains(t, strings.Join(update(t, results["b"], path).Notes, "\n"), "b has overwritten what a wrote")
}

func TestEachQuestionHandlesItsBaselineOnce(t *testing.T) {
	old, path := judged(t, 8, always(goodVerdict), "old"), filepath.Join(t.TempDir(), "baseline.json")
	t.Setenv("RAGTEST_UPDATE", "1")
	assert.Len(t, evaltest.EachQuestion(evaltest.NoRegression(path)).Check(t.Context(), old).Notes, 1, "a second write would add a note")
	t.Setenv("RAGTEST_UPDATE", "")

	remove := evaltest.GateFunc(func(context.Context, *evaltest.Result) evaltest.Outcome {
		return evaltest.Outcome{Err: os.RemoveAll(path)}
	})
	gate := evaltest.EachQuestion(evaltest.NoRegression(path), remove)
	err := judged(t, 8, allBut(1, verdictOf(9, 1, 9, false)), "new").Check(t.Context(), gate)
	assert.ErrorContains(t, err, "1 of 8 questions failed")
	assert.ErrorContains(t, err, "similarity 9 → 1")
	assert.ErrorContains(t, old.Check(t.Context(), gate), "is missing", "the next check reads it anew")
}

// The race detector is what makes this test bite.
func TestResultsPrintWhileAGateSpends(t *testing.T) {
	old := judged(t, 2, always(goodVerdict), "old")
	now := judged(t, 2, judgeFunc(func(ctx context.Context, _ judge.Sample) (judge.Verdict, error) {
		modelcall.MeterOf(ctx).Add(modelcall.Usage{Calls: 1})
		return verdictOf(1, 1, 1, false), nil
	}), "new")
	var wg sync.WaitGroup
	wg.Go(func() { assert.Error(t, now.Check(t.Context(), evaltest.NoWorseThan(old))) })
	assert.Contains(t, evaltest.Results{"now": now}.String(), "Model use")
	wg.Wait()
}

func TestBaselineThatLacksAMetric(t *testing.T) {
	pairs := numberedPairs(8)
	for i := range pairs {
		pairs[i].Evidence = []golden.Evidence{{Text: "context of " + pairs[i].Question}}
	}
	scoredBy := func(j judge.Judge, answer string) *evaltest.Result {
		return mustEvaluate(t, evaltest.Suite{Pairs: pairs, Judge: j}, saying(answer))
	}
	same, worse := scoredBy(always(goodVerdict), "old"), scoredBy(allBut(1, verdictOf(9, 1, 9, false)), "new")
	without := func(m evaltest.Metric) evaltest.Gate {
		path := saved(t, same)
		trimmed := strings.ReplaceAll(contentOf(t, path), `"`+string(m)+`":1,`, "")
		require.NoError(t, os.WriteFile(path, []byte(trimmed), 0o600))
		return evaltest.NoRegression(path)
	}

	// Like any metric that a later release adds, IoU is optional in a baseline.
	gate := without(evaltest.EvidenceIoU)
	outcome := gate.Check(t.Context(), same)
	require.NoError(t, outcome.Err)
	assert.Regexp(t, "(?s)^evidence_iou was not compared on 8 questions.*RAGTEST_UPDATE=1 go test", strings.Join(outcome.Notes, "\n"))
	assert.ErrorContains(t, gate.Check(t.Context(), worse).Err, "collapse", "the other metrics still gate")
	assert.ErrorContains(t, without(evaltest.EvidenceRecall).Check(t.Context(), same).Err, "has no evidence_recall for question q0")
}

func TestGatesLeaveTheResultAsItWas(t *testing.T) {
	j := allBut(2, verdictOf(2, 2, 2, true))
	r, twin := judged(t, 8, j, "new"), judged(t, 8, j, "new")
	regression := evaltest.NoWorseThan(judged(t, 8, always(goodVerdict), "old"))
	require.Error(t, r.Check(t.Context(), regression, evaltest.EachQuestion(regression, evaltest.MeetsTargets())))
	assert.Equal(t, twin.Questions, r.Questions)
}

func TestAWrappedGateStillReadsItsBaselineOnce(t *testing.T) {
	r := judged(t, 8, always(goodVerdict), "old")
	path := saved(t, r)
	inner := evaltest.NoRegression(path)
	wrapped := evaltest.GateFunc(func(ctx context.Context, part *evaltest.Result) evaltest.Outcome {
		defer os.Remove(path)
		return inner.Check(ctx, part)
	})
	assert.NoError(t, r.Check(t.Context(), evaltest.EachQuestion(wrapped)))
}

func TestAKeptPartReadsItsBaselineAnew(t *testing.T) {
	r := judged(t, 2, always(goodVerdict), "old")
	path := saved(t, r)
	gate := evaltest.NoRegression(path)
	var kept *evaltest.Result
	keep := evaltest.GateFunc(func(_ context.Context, part *evaltest.Result) evaltest.Outcome {
		kept = part
		return evaltest.Outcome{}
	})
	require.NoError(t, r.Check(t.Context(), evaltest.EachQuestion(gate, keep)))
	require.NoError(t, kept.Check(t.Context(), gate))
	require.NoError(t, os.Remove(path))
	assert.ErrorContains(t, kept.Check(t.Context(), gate), "is missing")
}

func TestBaselinesOfOneNameInTwoFoldersDoNotClash(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(2), Judge: always(goodVerdict)}
	for _, r := range suite.Compare(t, map[string]evaltest.System{"a": saying("a"), "b": saying("b")}) {
		t.Chdir(t.TempDir())
		assert.Len(t, update(t, r, "baseline.json").Notes, 1)
	}
}
