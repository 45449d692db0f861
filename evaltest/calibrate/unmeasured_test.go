package calibrate_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
)

// verdicts is a judge that looks each answer up.
func verdicts(byAnswer map[string]judge.Verdict) judgeFunc {
	return func(_ context.Context, s judge.Sample) (judge.Verdict, error) { return byAnswer[s.Generated], nil }
}

var rightAndWrong = []calibrate.Sample{
	{ID: "right", Sample: judge.Sample{Generated: "right"}, Hallucination: new(false)},
	{ID: "wrong", Sample: judge.Sample{Generated: "wrong"}, Hallucination: new(true), Kind: calibrate.AddedClaim, Original: "right"},
}

func TestAnUnmeasuredFlagIsNotScoredAsNoHallucination(t *testing.T) {
	report := evaluate(t, verdicts(map[string]judge.Verdict{
		"right": {Faithfulness: 9, HallucinationUnmeasured: true},
		"wrong": {Faithfulness: 2, HallucinationUnmeasured: true, Hallucination: true}, // a raised flag counts
	}), rightAndWrong)
	a, _ := report.Metric(calibrate.Hallucination)
	assert.Equal(t, []int{0, 1, 1}, []int{a.Good, a.Bad, a.Unmeasured})
	assert.ErrorContains(t, report.Check(calibrate.MinBalancedAccuracy(calibrate.Hallucination, 0.9)), "did not measure it on 1 of 2")
	assert.Contains(t, report.String(), "did not measure hallucination on 1 labelled")
}

func TestWithoutTheFlagFaithfulnessTellsAnswersApart(t *testing.T) {
	report := evaluate(t, verdicts(map[string]judge.Verdict{
		"right": {Faithfulness: 9, HallucinationUnmeasured: true},
		"wrong": {Faithfulness: 2, HallucinationUnmeasured: true},
	}), rightAndWrong)
	require.NoError(t, report.Check(calibrate.MinToldApart(1)))
	assert.Empty(t, report.Metrics[0].Disagreements)
	assert.NotContains(t, report.String(), "judged false")
}

func TestAVerdictThatMeasuresNothingDecidesNoCase(t *testing.T) {
	silent := judge.Verdict{AnswerSimilarity: 9, HallucinationUnmeasured: true}
	for name, byAnswer := range map[string]map[string]judge.Verdict{
		"on the right answer": {"right": silent, "wrong": {Hallucination: true}},
		"on the wrong answer": {"right": {Faithfulness: 9}, "wrong": silent},
	} {
		t.Run(name, func(t *testing.T) {
			report := evaluate(t, verdicts(byAnswer), rightAndWrong)
			tally := report.Kinds[0]
			assert.Equal(t, []int{1, 0, 0, 0}, []int{tally.Cases, tally.ToldApart, len(tally.Missed), len(tally.Rejected)})
			assert.ErrorContains(t, report.Check(calibrate.MinToldApart(0.5)), "measured neither hallucination nor faithfulness in 1 of 1 cases")
		})
	}
}
