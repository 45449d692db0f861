package calibrate_test

import (
	"context"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
)

func TestAFigureOnItsFloorPasses(t *testing.T) {
	report := evaluate(t, echo, labelled("tone", mixed...))
	const spearman = 1 - 6*(0+1+0+9+4+0.0)/(6*35) // from the squared differences of the ranks
	assert.NoError(t, report.Check(calibrate.MinAUROC("tone", 0.75), calibrate.MinBalancedAccuracy("tone", 0.625), calibrate.MinSpearman("tone", spearman)))

	err := report.Check(calibrate.MinAUROC("tone", 0.751), calibrate.MinBalancedAccuracy("tone", 0.626), calibrate.MinSpearman("tone", spearman+0.001))
	for _, want := range []string{"AUROC of tone is 0.750", "balanced accuracy of tone is 0.625", "rank correlation of tone is 0.600", `sample #4: labelled 9, judged 2`} {
		assert.ErrorContains(t, err, want)
	}
}

func TestFloorsNeverPassOnNothing(t *testing.T) {
	sound := evaluate(t, echo, labelled("tone", mixed...))
	oneClass := evaluate(t, echo, labelled("tone", [2]float64{10, 9}, [2]float64{6, 7}))
	constant := evaluate(t, echo, labelled("tone", [2]float64{10, 9}, [2]float64{1, 9}))
	for _, tc := range []struct {
		want   string
		report *calibrate.Report
		floor  calibrate.Floor
	}{
		{"no report", nil, calibrate.MinAUROC("tone", 0.6)},
		{"no report", &calibrate.Report{}, calibrate.MinAUROC("tone", 0.6)},
		{"floor 1 is nil", sound, nil},
		{"no sample is labelled for it; the labels are tone", sound, calibrate.MinAUROC(calibrate.Faithfulness, 0.6)},
		{"did not measure it on 6 of 6", evaluate(t, echo, labelled("citations", mixed...)), calibrate.MinAUROC("citations", 0.6)},
		{"has 2 good and 0 bad", oneClass, calibrate.MinBalancedAccuracy("tone", 0.6)},
		{"has 2 good and 0 bad", oneClass, calibrate.MinSpearman("tone", 0.6)},
		{"the same score", constant, calibrate.MinSpearman("tone", 0.1)},
		{"below the floor", constant, calibrate.MinAUROC("tone", 0.51)},
		{"checks nothing", sound, calibrate.MinAUROC("tone", 0.5)},
		{"checks nothing", sound, calibrate.MinBalancedAccuracy("tone", 0)},
		{"checks nothing", sound, calibrate.MinSpearman("tone", 0)},
		{"checks nothing", sound, calibrate.MinToldApart(0.25)},
		{"no judge can reach", sound, calibrate.MinAUROC("tone", 80)},
		{"no judge can reach", sound, calibrate.MinAUROC("tone", math.NaN())},
		{"calibrate.Probes makes them", sound, calibrate.MinToldApart(0.5)},
	} {
		assert.ErrorContains(t, tc.report.Check(tc.floor), tc.want)
	}
	assert.ErrorContains(t, sound.Check(), "no floors")
}

// recorder stands in for a test that is meant to fail.
type recorder struct {
	testing.TB
	errors []string
}

func (r *recorder) Error(args ...any) { r.errors = append(r.errors, fmt.Sprint(args...)) }
func (r *recorder) Fatal(args ...any) { r.Error(args...) }

func TestAssertAndRunFailTheTest(t *testing.T) {
	r := &recorder{TB: t}
	report := evaluate(t, echo, labelled("tone", mixed...))
	assert.True(t, calibrate.Assert(r, report, calibrate.MinAUROC("tone", 0.6)))
	assert.Empty(t, r.errors)
	assert.False(t, calibrate.Assert(r, report, calibrate.MinAUROC("tone", 0.9)))
	assert.Contains(t, fmt.Sprint(r.errors), "below the floor of 0.9")

	calibrate.Suite{Judge: echo, Samples: labelled("tone", [2]float64{10, 0.5})}.Run(r)
	assert.Contains(t, fmt.Sprint(r.errors), "the judge failed on 1 of 1")
}

func TestModelTextIsDefused(t *testing.T) {
	report := evaluate(t, judgeFunc(func(context.Context, judge.Sample) (judge.Verdict, error) {
		return judge.Verdict{Faithfulness: 1, Reasoning: "so\n::error::\x1b[2J ##[group]"}, nil
	}), labelled(calibrate.Faithfulness, mixed...))
	for _, text := range []string{report.String(), report.Check(calibrate.MinAUROC(calibrate.Faithfulness, 0.9)).Error()} {
		assert.Contains(t, text, `so ::error::\x1b[2J ##\[group]`)
	}
}
