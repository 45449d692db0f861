package calibrate_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"net/http/httptest"
	"runtime"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

type judgeFunc func(context.Context, judge.Sample) (judge.Verdict, error)

func (judgeFunc) ID() string { return "test" }

func (f judgeFunc) Judge(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
	return f(ctx, s)
}

// echo gives every metric the score that the answer spells.
var echo = judgeFunc(func(_ context.Context, s judge.Sample) (judge.Verdict, error) {
	score, err := strconv.ParseFloat(s.Generated, 64)
	return judge.Verdict{
		ContextRelevance: score, AnswerSimilarity: score, Faithfulness: score,
		Hallucination: score < 5, Extra: map[string]float64{"tone": score},
	}, err
})

// labelled makes one sample for each pair of a label and the score that echo will give.
func labelled(metric string, rows ...[2]float64) []calibrate.Sample {
	samples := make([]calibrate.Sample, len(rows))
	for i, row := range rows {
		samples[i].Sample = judge.Sample{Question: fmt.Sprint("question ", i), Expected: "expected", Generated: fmt.Sprint(row[1])}
		if metric == calibrate.Hallucination {
			samples[i].Hallucination = new(row[0] < 5.5)
		} else {
			samples[i].Scores = map[string]float64{metric: row[0]}
		}
	}
	return samples
}

func evaluate(t *testing.T, j judge.Judge, samples []calibrate.Sample) *calibrate.Report {
	t.Helper()
	report, err := calibrate.Suite{Judge: j, Samples: samples}.Evaluate(t.Context())
	require.NoError(t, err)
	return report
}

var mixed = [][2]float64{{10, 9}, {8, 7}, {5.5, 6}, {9, 2}, {5.4, 6.5}, {1, 1}}

func TestFigures(t *testing.T) {
	for _, tc := range []struct {
		metric                    string
		threshold, balanced, area float64
		disagreements             []string
	}{
		{calibrate.ContextRelevance, 6, (3.0/4 + 1.0/2) / 2, 6.0 / 8, []string{"#4", "#5"}},
		{calibrate.AnswerSimilarity, 6, (3.0/4 + 1.0/2) / 2, 6.0 / 8, []string{"#4", "#5"}},
		{"tone", 6, (3.0/4 + 1.0/2) / 2, 6.0 / 8, []string{"#4", "#5"}},
		{calibrate.Faithfulness, 7, (2.0/4 + 2.0/2) / 2, 6.0 / 8, []string{"#4", "#3"}},
		{calibrate.Hallucination, 0, (3.0/4 + 1.0/2) / 2, 5.0 / 8, []string{"#4", "#5"}},
	} {
		t.Run(tc.metric, func(t *testing.T) {
			report := evaluate(t, echo, labelled(tc.metric, mixed...))
			require.Len(t, report.Metrics, 1)
			a, _ := report.Metric(tc.metric)
			assert.Equal(t, []float64{4, 2, tc.threshold, tc.balanced, tc.area},
				[]float64{float64(a.Good), float64(a.Bad), a.Threshold, a.BalancedAccuracy.Value, a.AUROC.Value})
			var ids []string
			for _, r := range a.Disagreements {
				ids = append(ids, r.Sample.ID)
			}
			assert.Equal(t, tc.disagreements, ids)
			assert.True(t, a.AUROC.Low < a.AUROC.Value && a.AUROC.Value < a.AUROC.High, "%v", a.AUROC)
			assert.Equal(t, report.String(), evaluate(t, echo, labelled(tc.metric, mixed...)).String(), "intervals are seeded")
		})
	}
}

func TestAPrintedIntervalHoldsItsFigure(t *testing.T) {
	assert.Equal(t, "0.866 (0.86-0.87)", calibrate.Estimate{Value: 0.866, Low: 0.8655, High: 0.8661}.String())
	assert.Equal(t, "0.100 (-0.12 to 0.29)", calibrate.Estimate{Value: 0.1, Low: -0.111, High: 0.29}.String())
}

func TestOwnThreshold(t *testing.T) {
	suite := calibrate.Suite{Judge: echo, Samples: labelled("tone", mixed...), Thresholds: map[string]float64{"tone": 9}}
	assert.Equal(t, (1.0/4+1)/2, suite.Run(t).Metrics[0].BalancedAccuracy.Value)
}

func TestRepeatingAQuestionDoesNotNarrowIntervals(t *testing.T) {
	once := labelled("tone", mixed...)
	var repeated []calibrate.Sample
	for range 20 {
		repeated = append(repeated, once...)
	}
	assert.Equal(t, evaluate(t, echo, once).Metrics[0].AUROC.String(), evaluate(t, echo, repeated).Metrics[0].AUROC.String())
}

func TestSetUpErrors(t *testing.T) {
	good := labelled("tone", mixed...)
	with := func(s calibrate.Sample) calibrate.Suite {
		return calibrate.Suite{Judge: echo, Samples: []calibrate.Sample{good[0], s}}
	}
	thresholds := func(metric string, threshold float64) calibrate.Suite {
		return calibrate.Suite{Judge: echo, Samples: good, Thresholds: map[string]float64{metric: threshold}}
	}
	for want, suite := range map[string]calibrate.Suite{
		"no Judge":                            {Samples: good},
		"no Samples":                          {Judge: echo},
		"Concurrency is -1":                   {Judge: echo, Samples: good, Concurrency: -1},
		"asking the judge for its ID: panic":  {Judge: (*judge.LLM)(nil), Samples: good},
		`sample "#2" has no labels`:           with(calibrate.Sample{}),
		`two samples have the ID "#1"`:        with(calibrate.Sample{ID: "#1", Hallucination: new(true)}),
		`has NaN for "tone"`:                  with(calibrate.Sample{Scores: map[string]float64{"tone": math.NaN()}}),
		"which is true or false":              with(calibrate.Sample{Scores: map[string]float64{"hallucination": 1}}),
		"has no expected answer":              with(calibrate.Sample{Scores: map[string]float64{"answer_similarity": 1}}),
		"not a right answer among":            with(calibrate.Sample{Hallucination: new(true), Kind: "mine", Original: "gone"}),
		"an Original but no Kind":             with(calibrate.Sample{Hallucination: new(true), Original: "#1"}),
		`the threshold for "tone" is 0.8`:     thresholds("tone", 0.8),
		`for "tune", but no sample is labell`: thresholds("tune", 8),
		"takes no threshold":                  thresholds("hallucination", 5),
	} {
		_, err := suite.Evaluate(t.Context())
		assert.ErrorContains(t, err, want)
	}
}

func TestAFailedVerdictFailsEveryFloor(t *testing.T) {
	verdict := func(v judge.Verdict) judgeFunc {
		return func(context.Context, judge.Sample) (judge.Verdict, error) { return v, nil }
	}
	for want, broken := range map[string]judgeFunc{
		"overloaded": func(context.Context, judge.Sample) (judge.Verdict, error) {
			return judge.Verdict{}, errors.New("overloaded")
		},
		"panic":                 func(context.Context, judge.Sample) (judge.Verdict, error) { panic("oops") },
		"stopped its goroutine": func(context.Context, judge.Sample) (v judge.Verdict, _ error) { runtime.Goexit(); return v, nil },
		"NaN":                   verdict(judge.Verdict{Faithfulness: math.NaN()}),
		"0.9":                   verdict(judge.Verdict{Faithfulness: 0.9}),
		"11":                    verdict(judge.Verdict{Faithfulness: 9, Extra: map[string]float64{"tone": 11}}),
		"empty":                 verdict(judge.Verdict{}),
		"no recording": func(ctx context.Context, _ judge.Sample) (judge.Verdict, error) {
			modelcall.MeterOf(ctx).Block(modelcall.ErrMiss) // and hides it
			return judge.Verdict{Faithfulness: 9}, nil
		},
	} {
		t.Run(want, func(t *testing.T) {
			var kept atomic.Int32
			report := evaluate(t, judgeFunc(func(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
				assert.NoError(t, modelcall.WhenSettled(ctx, func(keep bool) error {
					if keep {
						kept.Add(1)
					}
					return nil
				}))
				if s.Generated == "8" {
					return broken(ctx, s)
				}
				return echo(ctx, s)
			}), labelled("tone", [2]float64{10, 9}, [2]float64{10, 8}, [2]float64{1, 2}))
			err := report.Check(calibrate.MinAUROC("tone", 0.6))
			assert.ErrorContains(t, err, `failed on 1 of 3 samples, first on "#2"`)
			assert.ErrorContains(t, err, want)
			assert.EqualValues(t, 2, kept.Load(), "the failed sample's reply is not recorded")
			assert.Contains(t, report.String(), "leave out 1 of 3 samples")
		})
	}
}

func TestAFatalErrorStopsTheRun(t *testing.T) {
	calls := 0
	_, err := calibrate.Suite{Concurrency: 1, Samples: labelled("tone", mixed...),
		Judge: judgeFunc(func(context.Context, judge.Sample) (judge.Verdict, error) {
			calls++
			return judge.Verdict{}, fmt.Errorf("bad key: %w", modelcall.ErrFatal)
		}),
	}.Evaluate(t.Context())
	assert.ErrorIs(t, err, modelcall.ErrFatal)
	assert.Equal(t, 1, calls)

	ended, cancel := context.WithCancel(t.Context())
	cancel()
	_, err = calibrate.Suite{Judge: echo, Samples: labelled("tone", mixed...)}.Evaluate(ended)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestSamplesAreJudgedAtOnce(t *testing.T) {
	var arrived sync.WaitGroup
	arrived.Add(len(mixed))
	report := evaluate(t, judgeFunc(func(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
		arrived.Done()
		arrived.Wait()
		return echo(ctx, s)
	}), labelled("tone", mixed...))
	assert.NoError(t, report.Check(calibrate.MinAUROC("tone", 0.75)))
}

func TestRecordAndReplay(t *testing.T) {
	samples := calibrate.Samples(t, "testdata/labelled.jsonl")
	server := httptest.NewServer(fakeapi.Saying(fakeapi.Verdict))
	defer server.Close()
	t.Chdir(t.TempDir())
	t.Setenv("OPENAI_API_KEY", "")
	t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	t.Setenv("RAGTEST_MODE", "auto")

	run := func(t *testing.T, j judge.LLM) *calibrate.Report {
		j.API = evaltest.OpenAI(t)
		return evaluate(t, j, samples)
	}
	t.Run("record", func(t *testing.T) { assert.Contains(t, run(t, judge.LLM{}).String(), "6 asked, 0 replayed") })
	server.Close()
	t.Setenv("RAGTEST_MODE", "replay")
	t.Run("replay", func(t *testing.T) { assert.Contains(t, run(t, judge.LLM{}).String(), "0 asked, 6 replayed") })
	t.Run("another prompt", func(t *testing.T) {
		err := run(t, judge.LLM{SystemPrompt: "Be kind."}).Check(calibrate.MinAUROC(calibrate.Faithfulness, 0.6))
		assert.ErrorIs(t, err, modelcall.ErrMiss)
	})
}
