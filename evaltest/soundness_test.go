package evaltest_test

import (
	"context"
	"errors"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
)

func TestAllowFailedNeverCoversMoreThanHalf(t *testing.T) {
	const tooMany = "AllowFailed never covers more than half"
	suite := evaltest.Suite{Pairs: numberedPairs(20), Judge: always(goodVerdict), AllowFailed: 100}
	for _, i := range []int{0, 1, 19} {
		suite.Pairs[i].Tags = []string{"prices"}
	}
	panickingOn := func(n int) *evaltest.Result {
		return mustEvaluate(t, suite, evaltest.SystemFunc(func(ctx context.Context, question string) (string, []string, error) {
			if numberOf(question) < n {
				panic("no index")
			}
			return saying("answer")(ctx, question)
		}))
	}
	warn := evaltest.NoWarningSigns()
	for n, want := range map[int]string{10: "", 11: tooMany, 19: tooMany} {
		assertOutcome(t, panickingOn(n).Check(t.Context(), warn), want)
	}
	assert.ErrorContains(t, panickingOn(2).Check(t.Context(), evaltest.Tagged("prices", warn)), "2 of 3 questions errored, and "+tooMany)

	t.Setenv("RAGTEST_SHARD", "1/4")
	shard := mustEvaluate(t, suite, failingOn(20, errors.New("down")))
	assert.NotEmpty(t, shard.Questions)
	assert.NoError(t, shard.Check(t.Context(), warn), "the merged run decides")
}

func TestGatesFailWhenMostVerdictsWereClamped(t *testing.T) {
	clamped := verdictOf(10, 10, 10, false)
	clamped.Clamped = true
	targets := evaltest.MeetsTargets()
	assert.NoError(t, judged(t, 10, allBut(5, clamped), "answer").Check(t.Context(), targets, evaltest.EachQuestion(targets)))

	alone := judged(t, 1, always(clamped), "answer")
	alone.Unselected = 9
	assert.NoError(t, alone.Check(t.Context(), targets), "a rerun of the one stray score")

	most := judged(t, 10, allBut(6, clamped), "answer")
	const want = "6 of 10 verdicts had scores clamped"
	assert.ErrorContains(t, most.Check(t.Context(), targets), want)
	assert.ErrorContains(t, evaltest.EachQuestion(targets).Check(t.Context(), most).Err, want)
	path := filepath.Join(t.TempDir(), "baseline.json")
	assert.ErrorContains(t, update(t, most, path).Err, want)
	assert.NoFileExists(t, path)
}

func TestAnUnmeasuredFlagIsNotANo(t *testing.T) {
	unmeasured := goodVerdict
	unmeasured.HallucinationUnmeasured = true
	blind, flagging := always(unmeasured), always(verdictOf(9, 9, 9, true))
	exiting := judgeFunc(func(context.Context, judge.Sample) (judge.Verdict, error) {
		runtime.Goexit()
		return goodVerdict, nil
	})
	panel := func(judges ...judge.Judge) judge.Judge { return judge.Panel{Judges: judges} }
	noneFlagged := evaltest.AtMost(evaltest.HallucinationRate, 0)
	for _, c := range []struct {
		name  string
		judge judge.Judge
		gate  evaltest.Gate
		want  string
	}{
		{"the rate", blind, noneFlagged, "hallucination_rate was not measured"},
		{"one verdict", allBut(1, unmeasured), evaltest.NoWarningSigns(), "hallucination_rate was not measured for 1 of 4"},
		{"overall", blind, evaltest.AtLeast(evaltest.Overall, 5), "overall was not measured"},
		{"another metric", blind, evaltest.AtLeast(evaltest.Faithfulness, 7), ""},
		{"against a baseline", blind, evaltest.NoWorseThan(judged(t, 4, always(goodVerdict), "old")), "hallucination_rate was not measured"},
		{"two abstain, one flags", panel(blind, blind, flagging), noneFlagged, "hallucination_rate is 1.00"},
		{"one abstains, one clears", panel(blind, always(goodVerdict)), noneFlagged, ""},
		{"all abstain", panel(blind, blind), noneFlagged, "hallucination_rate was not measured"},
		{"a panel that abstains", panel(panel(blind), panel(blind), flagging), noneFlagged, "hallucination_rate is 1.00"},
		{"a member exits", panel(exiting, exiting, flagging), noneFlagged, "stopped its goroutine"},
	} {
		t.Run(c.name, func(t *testing.T) {
			assertOutcome(t, judged(t, 4, c.judge, "answer").Check(t.Context(), c.gate), c.want)
		})
	}
	assert.NotContains(t, judged(t, 1, blind, "answer").Questions[0].Scores, evaltest.Overall)
}
