package evaltest_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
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
		{"a fall of four into a warning sign", 21, allBut(1, verdictOf(9, 5, 9, false)), "new", "the worst from 9 to 5"},
		{"nearly a collapse, every time", 21, allBut(6, verdictOf(9, 4.1, 9, false)), "new", "collapsed on 6 questions"},
		{"a fall of under four", 21, allBut(1, verdictOf(9, 5.1, 9, false)), "new", ""},
		{"a fall of four that was a fluke", 21, firstOnly(allBut(1, verdictOf(9, 5, 9, false))), "new", ""},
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

func TestASteepFallMustEndInAWarningSign(t *testing.T) {
	scoring := func(answer string, similarity, faithfulness, tone float64) *evaltest.Result {
		v := verdictOf(9, similarity, faithfulness, false)
		v.Extra = map[string]float64{"tone": tone}
		return judged(t, 1, always(v), answer)
	}
	gate := evaltest.NoWorseThan(scoring("old", 10, 10, 10))
	assert.NoError(t, scoring("new", 6, 10, 6).Check(t.Context(), gate))
	assert.ErrorContains(t, scoring("new", 10, 6, 10).Check(t.Context(), gate), "faithfulness collapsed")
	assert.ErrorContains(t, scoring("new", 10, 10, 5.9).Check(t.Context(), gate), "tone collapsed")
	assert.ErrorContains(t, scoring("new", 1, 10, 10).Check(t.Context(), evaltest.NoWorseThan(scoring("old", 5, 10, 10))), "from 5 to 1")
}

func TestWrongNumbersFromAStalePassage(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(21), Judge: judge.Offline{}}
	rule := func(i, days int) string {
		return fmt.Sprintf("Form %d must be signed by your manager and filed with the payroll office in Leeds or in York within %d days.", 100+i, days)
	}
	for i := range suite.Pairs {
		suite.Pairs[i].Question = fmt.Sprintf("question %d: how soon must form %d be filed?", i, 100+i)
		suite.Pairs[i].ExpectedAnswer = rule(i, 30)
	}
	staleOn := func(n int) *evaltest.Result {
		return mustEvaluate(t, suite, evaltest.SystemFunc(func(_ context.Context, question string) (string, []string, error) {
			i := numberOf(question)
			if i < n {
				return rule(i, 60), []string{rule(i, 60)}, nil
			}
			return rule(i, 30), []string{rule(i, 30)}, nil
		}))
	}
	stale := staleOn(6)
	require.Greater(t, stale.Questions[0].Scores[evaltest.AnswerSimilarity], 4.0, "a lower score is a collapse by the other rule")
	assert.ErrorContains(t, stale.Check(t.Context(), evaltest.NoRegression(saved(t, staleOn(0)))), "answer_similarity collapsed on 6 questions")
}

// Recordings from before the rule on steep falls have no fresh verdicts for one.
func TestUnrecordedFreshVerdicts(t *testing.T) {
	gate := evaltest.NoWorseThan(judged(t, 8, always(goodVerdict), "old"))
	fallingTo := func(score float64) *evaltest.Result {
		return judged(t, 8, judgeFunc(func(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
			if modelcall.Attempt(ctx) > 0 {
				return judge.Verdict{}, modelcall.ErrMiss
			}
			return allBut(1, verdictOf(9, score, 9, false))(ctx, s)
		}), "new")
	}
	assert.ErrorIs(t, fallingTo(2).Check(t.Context(), gate), modelcall.ErrMiss)
	outcome := gate.Check(t.Context(), fallingTo(5))
	require.NoError(t, outcome.Err)
	assert.Regexp(t, "not checked.*a steep fall.* on q0", outcome.Notes[0])
	t.Setenv("RAGTEST_STRICT", "1")
	assert.ErrorContains(t, fallingTo(5).Check(t.Context(), gate), "fresh verdicts are not recorded")
}

func TestEachQuestionSeesANewHallucination(t *testing.T) {
	gate, flagged := evaltest.EachQuestion(evaltest.NoWorseThan(judged(t, 8, always(goodVerdict), "old"))), allBut(1, verdictOf(9, 9, 9, true))
	assert.ErrorContains(t, judged(t, 8, flagged, "new").Check(t.Context(), gate), "q0: NoWorseThan: new hallucinations")
	assert.NoError(t, judged(t, 8, firstOnly(flagged), "new").Check(t.Context(), gate))
}

func TestAScoreOfTheUsersOwnRegressesOnTheSameAnswer(t *testing.T) {
	withSpeed := func(score float64) *evaltest.Result {
		r := judged(t, 8, always(goodVerdict), "old")
		r.Questions[0].Scores["speed"] = score
		for _, q := range r.Questions[1:] {
			q.Scores["speed"] = 10
		}
		return r
	}
	assert.ErrorContains(t, withSpeed(1).Check(t.Context(), evaltest.NoRegression(saved(t, withSpeed(10)))), "speed collapsed")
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

func TestGatesLeaveTheResultAsItWas(t *testing.T) {
	j := allBut(2, verdictOf(2, 2, 2, true))
	r, twin := judged(t, 8, j, "new"), judged(t, 8, j, "new").Questions
	for i, q := range r.Questions {
		twin[i].Latency = q.Latency
	}
	regression := evaltest.NoWorseThan(judged(t, 8, always(goodVerdict), "old"))
	require.Error(t, r.Check(t.Context(), regression, evaltest.EachQuestion(regression, evaltest.MeetsTargets())))
	assert.Equal(t, twin, r.Questions)
}
