package evaltest_test

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"math"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

// assertOutcome wants a pass if want is empty, and otherwise an error with that text.
func assertOutcome(t *testing.T, err error, want string) {
	t.Helper()
	if want == "" {
		assert.NoError(t, err)
	} else {
		assert.ErrorContains(t, err, want)
	}
}

func TestThresholds(t *testing.T) {
	withTone := goodVerdict
	withTone.Extra = map[string]float64{"tone": 4}
	warn, targets := evaltest.NoWarningSigns(), evaltest.MeetsTargets()
	for _, c := range []struct {
		name  string
		judge judge.Judge
		gate  evaltest.Gate
		want  string
	}{
		{"on every warning line", judgeBy(func(i int) judge.Verdict { return verdictOf(6, 6, 7, i < 2) }), warn, ""},
		{"relevance", always(verdictOf(5.9, 9, 9, false)), warn, "context_relevance is 5.90, below the warning line of 6: retrieval needs work"},
		{"similarity", always(verdictOf(9, 5.9, 9, false)), warn, "answers are off target"},
		{"faithfulness", always(verdictOf(9, 9, 6.9, false)), warn, "the model adds outside knowledge"},
		{"hallucinations", allBut(3, verdictOf(9, 9, 9, true)), warn, "is 0.30, above the warning line of 0.2: answers are often fabricated"},
		{"a hair below", always(verdictOf(5.9999, 9, 9, false)), warn, "is 5.9999, below"},
		{"on every target", judgeBy(func(i int) judge.Verdict { return verdictOf(8, 8, 9, i < 1) }), targets, ""},
		{"under a target", always(verdictOf(8, 8, 8.9, false)), targets, "faithfulness is 8.90, below the target of 9"},
		{"a mean that rounds down", always(verdictOf(7.1, 9, 9, false)), evaltest.AtLeast(evaltest.ContextRelevance, 7.1), ""},
		{"overall", always(goodVerdict), evaltest.AtLeast(evaltest.Overall, 9.5), "overall is 9.00, below the minimum of 9.5"},
		{"at most", allBut(1, verdictOf(9, 9, 9, true)), evaltest.AtMost(evaltest.HallucinationRate, 0), "above the maximum of 0"},
		{"custom", always(withTone), evaltest.AtLeast("tone", 7), "tone is 4.00"},
		{"custom, passing", always(withTone), evaltest.AtLeast("tone", 4), ""},
		{"misspelt", always(withTone), evaltest.AtLeast("tones", 4), "tones was not measured"},
		{"custom, in some verdicts", allBut(9, withTone), evaltest.AtLeast("tone", 2), "not measured for 1 of 10 questions, such as q9"},
		{"a field left out", allBut(1, verdictOf(9, 9, 0, false)), warn, "faithfulness was not measured for 1 of 10"},
		{"one verdict without scores", allBut(1, judge.Verdict{Reasoning: "cannot tell"}), evaltest.AtMost(evaltest.HallucinationRate, 0), "not measured for question q0"},
		{"the same, singly", allBut(1, judge.Verdict{Reasoning: "cannot tell"}), evaltest.EachQuestion(evaltest.AtMost(evaltest.HallucinationRate, 0)), "1 of 10 questions failed"},
		{"a judge that only flags", always(judge.Verdict{Reasoning: "grounded"}), evaltest.AtMost(evaltest.HallucinationRate, 0), ""},
		{"no judge", nil, warn, "has no Judge"},
		{"no evidence", always(goodVerdict), evaltest.AtLeast(evaltest.EvidenceRecall, 0.5), "the pairs have no evidence"},
		{"wrong scale", always(goodVerdict), evaltest.AtLeast(evaltest.Faithfulness, 0.8), "cannot fail"},
		{"the lowest score", always(goodVerdict), evaltest.AtLeast(evaltest.Faithfulness, 1), "cannot fail"},
		{"wrong scale, overall", always(goodVerdict), evaltest.AtLeast(evaltest.Overall, 0.8), "cannot fail"},
		{"percent", always(goodVerdict), evaltest.AtMost(evaltest.HallucinationRate, 20), "cannot fail"},
		{"NaN", always(goodVerdict), evaltest.AtLeast(evaltest.Faithfulness, math.NaN()), "NaN"},
		{"infinite", always(goodVerdict), evaltest.AtMost(evaltest.Faithfulness, math.Inf(1)), "cannot fail"},
		{"unreachable", always(goodVerdict), evaltest.AtLeast(evaltest.Faithfulness, 80), "off its scale of 1 to 10"},
	} {
		t.Run(c.name, func(t *testing.T) {
			assertOutcome(t, judged(t, 10, c.judge, "answer").Check(t.Context(), c.gate), c.want)
		})
	}
}

func TestNoGatePassesOnNothing(t *testing.T) {
	good := judged(t, 3, always(goodVerdict), "answer")
	suite := evaltest.Suite{Pairs: numberedPairs(3), Judge: always(goodVerdict)}
	oneError := mustEvaluate(t, suite, failingOn(1, errors.New("down")))
	suite.AllowFailed = 3
	onlyErrors := mustEvaluate(t, suite, failingOn(3, errors.New("down")))
	lenient := evaltest.GateFunc(func(context.Context, *evaltest.Result) evaltest.Outcome { return evaltest.Outcome{} })

	for want, r := range map[string]*evaltest.Result{
		"result is nil": nil, "no questions": {}, "1 of 3 questions errored, and AllowFailed is 0": oneError, "nothing was measured": onlyErrors,
	} {
		assert.ErrorContains(t, r.Check(t.Context(), lenient), want)
		assert.ErrorContains(t, good.Check(t.Context(), evaltest.NoWorseThan(r)), want)
		for _, gate := range []evaltest.Gate{
			evaltest.NoWarningSigns(), evaltest.NoWorseThan(good), evaltest.NoRegression("baseline.json"),
			evaltest.Tagged("a", lenient), evaltest.EachQuestion(lenient),
		} {
			assert.ErrorContains(t, gate.Check(t.Context(), r).Err, want, "a gate called directly")
		}
		assert.False(t, evaltest.Assert(&spyT{TB: t}, r, lenient))
	}
	assert.ErrorContains(t, good.Check(t.Context()), "no gates")
	assert.ErrorContains(t, good.Check(t.Context(), evaltest.EachQuestion()), "no gates")
	assert.ErrorContains(t, good.Check(t.Context(), lenient, nil), "gate 2 is nil")
	assert.NoError(t, mustEvaluate(t, suite, failingOn(1, errors.New("down"))).Check(t.Context(), evaltest.NoWarningSigns()))
}

func TestResultBuiltByHand(t *testing.T) {
	r := &evaltest.Result{Questions: []evaltest.QuestionResult{{Pair: numberedPairs(1)[0], Verdicts: []judge.Verdict{goodVerdict}}}}
	assert.NoError(t, r.Check(t.Context(), evaltest.MeetsTargets()))
	r.Questions[0].Scores = map[evaltest.Metric]float64{evaltest.Faithfulness: math.NaN()}
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.AtLeast(evaltest.Faithfulness, 7)), "NaN")

	for want, verdicts := range map[string][]judge.Verdict{
		"verdict is empty":   {{}},
		"faithfulness is 15": {verdictOf(9, 9, 15, false), verdictOf(9, 9, 1, false)},
	} {
		r.Questions[0].Scores, r.Questions[0].Verdicts = nil, verdicts
		assert.ErrorContains(t, r.Check(t.Context(), evaltest.AtMost(evaltest.HallucinationRate, 0)), want)
	}
}

func TestAssertInASynctestBubble(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		assert.True(t, evaltest.Assert(t, judged(t, 2, always(goodVerdict), "answer"), evaltest.NoWarningSigns()))
	})
}

// setFlag changes one of go test's flags until the test ends.
func setFlag(t *testing.T, name, value string) {
	t.Helper()
	old := flag.Lookup(name).Value.String()
	require.NoError(t, flag.Set(name, value))
	t.Cleanup(func() { assert.NoError(t, flag.Set(name, old)) })
}

func TestGatingAResultFromTestMainIsNotCached(t *testing.T) {
	r := judged(t, 2, always(goodVerdict), "answer")
	log := filepath.Join(t.TempDir(), "testlog.txt")
	require.NoError(t, os.WriteFile(log, nil, 0o600))
	setFlag(t, "test.testlogfile", log)
	require.NoError(t, r.Check(t.Context(), evaltest.NoWarningSigns()))
	assert.NoFileExists(t, log, "go test caches a run that leaves its log")
}

func TestNoQuestionsUnderFailfast(t *testing.T) {
	setFlag(t, "test.failfast", "true")
	assert.ErrorContains(t, (&evaltest.Result{Unselected: 3}).Check(t.Context(), evaltest.NoWarningSigns()), "-failfast")
}

func TestCheckWithoutATestSaysWhenItCheckedNothing(t *testing.T) {
	for _, c := range []struct{ name, value, want string }{
		{"RAGTEST_SHARD", "1/2", "its gates wait for the merged run"},
		{"RAGTEST_UPDATE", "1", "wrote "},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Setenv(c.name, c.value)
			dir := t.TempDir()
			file, err := os.Create(filepath.Join(dir, "stderr"))
			require.NoError(t, err)
			stderr := os.Stderr
			os.Stderr = file
			defer func() { os.Stderr = stderr }()
			assert.NoError(t, judged(t, 8, always(goodVerdict), "answer").Check(t.Context(), evaltest.NoRegression(filepath.Join(dir, "baseline.json"))))
			require.NoError(t, file.Close())
			assert.Contains(t, contentOf(t, file.Name()), c.want)
		})
	}
}

func TestOneGateDoesNotCrowdOutAnother(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(21), Judge: always(verdictOf(2, 2, 2, true))}
	suite.Pairs[0].Tags = []string{"a"}
	targets := evaltest.MeetsTargets()
	err := mustEvaluate(t, suite, saying("answer")).Check(t.Context(), evaltest.NoWarningSigns(), targets, evaltest.EachQuestion(targets),
		evaltest.Tagged("a", targets, evaltest.AtLeast("tone", 5)), evaltest.NoRegression("absent.json"))
	for _, want := range []string{"21 of 21 questions failed", "tone was not measured", "absent.json is missing", "and 9 more"} {
		assert.ErrorContains(t, err, want)
	}
}

func TestAMetricThatOnlyOtherQuestionsHave(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(2), Judge: always(goodVerdict)}
	suite.Pairs[0].Evidence, suite.Pairs[1].ExpectedAnswer = []golden.Evidence{{Text: "context of question 0"}}, ""
	r := mustEvaluate(t, suite, saying("answer"))
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.EachQuestion(evaltest.NoWarningSigns())), "only other questions have an expected answer")
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.EachQuestion(evaltest.AtLeast(evaltest.EvidenceRecall, 0.5))), "only other questions have evidence")
}

func TestCheckListsEveryFailedGate(t *testing.T) {
	mine := errors.New("too slow")
	custom := evaltest.GateFunc(func(context.Context, *evaltest.Result) evaltest.Outcome {
		return evaltest.Outcome{Name: "Latency", Notes: []string{"p50 is fine"}, Err: mine}
	})
	r := judged(t, 3, always(verdictOf(2, 9, 9, false)), "answer")
	err := r.Check(t.Context(), evaltest.NoWarningSigns(), custom)
	assert.ErrorIs(t, err, mine)
	assert.ErrorContains(t, err, "NoWarningSigns: context_relevance")
	assert.ErrorContains(t, err, "Latency: too slow")

	spy := &spyT{TB: t}
	assert.False(t, evaltest.Assert(spy, r, custom))
	assert.Contains(t, spy.failures.String(), "Latency: too slow")
	assert.Contains(t, spy.logs.String(), "Latency: p50 is fine")
}

func TestGatesOnPartOfASet(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(10), Judge: allBut(1, verdictOf(9, 2, 9, false)), AllowFailed: 1}
	suite.Pairs[0].Tags, suite.Pairs[1].Tags, suite.Pairs[2].Tags = []string{"refunds"}, []string{"refunds"}, []string{"hours"}
	r := mustEvaluate(t, suite, saying("answer"))
	warn := evaltest.NoWarningSigns()
	require.NoError(t, r.Check(t.Context(), warn), "the mean hides it")

	assert.NoError(t, r.Check(t.Context(), evaltest.Tagged("hours", warn, evaltest.EachQuestion(warn))))
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.Tagged("refunds", warn)), `Tagged("refunds"): NoWarningSigns: answer_similarity is 5.50`)
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.Tagged("refund", warn)), `no question has the tag "refund"; the tags are hours, refunds`)
	err := r.Check(t.Context(), evaltest.EachQuestion(warn))
	assert.ErrorContains(t, err, "1 of 10 questions failed")
	assert.ErrorContains(t, err, "q0: NoWarningSigns: answer_similarity is 2.00")

	r = mustEvaluate(t, suite, failingOn(1, errors.New("down")))
	assert.NoError(t, r.Check(t.Context(), evaltest.Tagged("refunds", warn)))
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.Tagged("refunds", evaltest.EachQuestion(warn))), "q0: errored")
}

func TestTagsMatchInAnyCase(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(2), Judge: allBut(1, verdictOf(9, 1, 9, false))}
	for _, tag := range []string{"Prix-Été", " PRIX-ÉTÉ "} {
		suite.Pairs[0].Tags, suite.Pairs[1].Tags = []string{tag}, []string{"prix-été"}
		err := mustEvaluate(t, suite, saying("answer")).Check(t.Context(), evaltest.Tagged("prix-été", evaltest.NoWarningSigns()))
		assert.ErrorContains(t, err, "answer_similarity is 5.00")
	}
}

func TestALimitOnTheWrongSideIsNoted(t *testing.T) {
	r := judged(t, 2, always(verdictOf(2, 2, 2, true)), "answer")
	for _, gate := range []evaltest.Gate{evaltest.AtLeast(evaltest.HallucinationRate, 0.1), evaltest.AtMost(evaltest.Faithfulness, 7)} {
		assert.Contains(t, strings.Join(gate.Check(t.Context(), r).Notes, "\n"), "is met by worse answers")
	}
}

func TestFailureFitsAScreenAndShowsTheWorst(t *testing.T) {
	for _, n := range []int{21, 1190} {
		j := judgeBy(func(i int) judge.Verdict {
			v := verdictOf(5, 5, 5, true)
			if i == 17 {
				v = verdictOf(1, 1, 1, true)
			}
			v.Reasoning = fmt.Sprintf("reason %d", i) + strings.Repeat(" and so on", 200)
			return v
		})
		text := judged(t, n, j, "generated"+strings.Repeat("\nmore", 500)).
			Check(t.Context(), evaltest.NoWarningSigns(), evaltest.MeetsTargets(), evaltest.EachQuestion(evaltest.MeetsTargets())).Error()
		lines := strings.Split(text, "\n")
		assert.LessOrEqual(t, len(lines), 40)
		for _, line := range lines {
			assert.LessOrEqual(t, len([]rune(line)), 130, line)
		}
		for _, want := range []string{"judge fake", "[q17] question 17", "expected 17", "generated more", "context of question 17", "reason 17"} {
			assert.Contains(t, text, want)
		}
	}
}

func TestFailureKeepsTextAsText(t *testing.T) {
	const hostile = "\x1b[2J\n::error::x\n--- PASS: TestX (0.00s)\n##[group]\x16=== RUN\r"
	v := verdictOf(1, 1, 1, true)
	v.Reasoning = hostile
	suite := evaltest.Suite{Pairs: numberedPairs(2), Judge: always(v)}
	suite.Pairs[0].ID, suite.Pairs[0].ExpectedAnswer = hostile, hostile
	for _, system := range []evaltest.System{saying(hostile), failingOn(1, errors.New(hostile))} {
		text := mustEvaluate(t, suite, system).Check(t.Context(), evaltest.NoWarningSigns()).Error()
		assert.Contains(t, text, `\x1b[2J`)
		assert.NotRegexp(t, `(?m)[\x1b\x16\r]|##\[|^\s*(::|--- |=== )`, text)
	}
}

func TestAGatesEditsToAPartReachLaterGates(t *testing.T) {
	lower := evaltest.GateFunc(func(_ context.Context, r *evaltest.Result) evaltest.Outcome {
		r.Questions[0].Scores[evaltest.Faithfulness] = 1
		return evaltest.Outcome{}
	})
	spoil := evaltest.GateFunc(func(_ context.Context, r *evaltest.Result) evaltest.Outcome {
		r.Questions[0].Err = errors.New("spoilt")
		return evaltest.Outcome{}
	})
	floor := evaltest.AtLeast(evaltest.Faithfulness, 7)
	for name, gates := range map[string][]evaltest.Gate{
		"in Tagged":       {evaltest.Tagged("x", lower, floor)},
		"in EachQuestion": {evaltest.EachQuestion(lower, floor)},
		"nested":          {evaltest.Tagged("x", evaltest.EachQuestion(lower), floor)},
		"on the whole":    {evaltest.EachQuestion(lower), floor},
		"an error":        {evaltest.Tagged("x", spoil, floor)},
	} {
		pairs := numberedPairs(4)
		pairs[2].Tags = []string{"x"}
		r := mustEvaluate(t, evaltest.Suite{Pairs: pairs, Judge: always(goodVerdict)}, saying("answer"))
		require.NoError(t, r.Check(t.Context(), floor))
		assert.Error(t, r.Check(t.Context(), gates...), name)
	}
}
