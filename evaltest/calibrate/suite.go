package calibrate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// Suite compares a judge's verdicts with labels.
type Suite struct {
	Judge   judge.Judge
	Samples []Sample

	// Thresholds gives, by metric, the lowest score that your gates accept. The
	// defaults are those of evaltest.NoWarningSigns: 7 for faithfulness, and 6
	// for context relevance and answer similarity. Custom criteria get 6 too.
	Thresholds map[string]float64

	// Concurrency is the most samples judged at once. Zero means 64.
	Concurrency int
}

// Run judges every sample and logs the report. It stops the test if the suite
// is set up wrongly, or if the judge fails on any sample: no floor could pass then.
func (s Suite) Run(t testing.TB) *Report {
	t.Helper()
	ctx, cancel := gotest.Context(t)
	defer cancel()
	report, err := s.Evaluate(ctx)
	if err != nil {
		t.Fatal(safetext.Block(err.Error()))
	}
	if slices.ContainsFunc(report.Results, func(r Result) bool { return r.Err == nil }) {
		t.Log("\n" + report.String())
	}
	if err := report.failure(); err != nil {
		t.Fatal(err)
	}
	return report
}

// Evaluate judges every sample. A sample's own error is in the report, where it
// fails every floor. The error is for a wrong set-up, or for what ends the whole
// run: a bad key, a spent budget or the end of ctx.
func (s Suite) Evaluate(ctx context.Context) (*Report, error) {
	gotest.Uncache()
	s.Samples = slices.Clone(s.Samples)
	for i := range s.Samples {
		s.Samples[i].ID = cmp.Or(s.Samples[i].ID, fmt.Sprintf("#%d", i+1))
	}
	if err := s.validate(); err != nil {
		return nil, err
	}
	id, err := pool.Guard(ctx, func(context.Context) (string, error) { return s.Judge.ID(), nil })
	if err != nil {
		return nil, fmt.Errorf("asking the judge for its ID: %w", err)
	}

	ctx, meter := modelcall.WithMeter(ctx)
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	results := make([]Result, len(s.Samples))
	pool.Each(len(results), cmp.Or(s.Concurrency, pool.DefaultWorkers), func(i int) {
		r := &results[i]
		if r.Sample = s.Samples[i]; ctx.Err() != nil {
			return
		}
		if r.Verdict, r.Err = run.Ask(ctx, s.Judge, r.Sample.Sample); modelcall.Stops(r.Err) {
			stop(r.Err)
		}
	})
	if err := context.Cause(ctx); err != nil {
		return nil, fmt.Errorf("calibration stopped: %w", err)
	}

	calls := meter.Read()
	report := &Report{JudgeID: id, Results: results, Usage: evaltest.Usage(calls.Usage), models: calls.Models, warnings: calls.Warnings}
	for _, name := range metricsOf(s.Samples) {
		report.Metrics = append(report.Metrics, agreement(results, name, s.threshold(name)))
	}
	report.Kinds = s.kinds(results)
	return report, nil
}

func (s Suite) validate() error {
	var problems []error
	add := func(format string, args ...any) { problems = append(problems, fmt.Errorf(format, args...)) }
	if s.Judge == nil {
		add("the suite has no Judge")
	}
	if len(s.Samples) == 0 {
		add("the suite has no Samples")
	}
	if s.Concurrency < 0 {
		add("Concurrency is %d; leave it 0 for the default", s.Concurrency)
	}
	metrics := metricsOf(s.Samples)
	for _, name := range slices.Sorted(maps.Keys(s.Thresholds)) {
		switch threshold := s.Thresholds[name]; {
		case name == Hallucination:
			add("hallucination is a flag and takes no threshold")
		case !metric.IsScore(threshold) || threshold == metric.MinScore:
			add("the threshold for %s is %v; it must be above 1 and at most 10", quote(name), threshold)
		case name != ContextRelevance && name != AnswerSimilarity && name != Faithfulness && !slices.Contains(metrics, name):
			add("there is a threshold for %s, but no sample is labelled for it", quote(name))
		}
	}
	byID := make(map[string]*Sample, len(s.Samples))
	for i, sample := range s.Samples {
		if byID[sample.ID] != nil {
			add("two samples have the ID %s", quote(sample.ID))
		}
		byID[sample.ID] = &s.Samples[i]
		if err := sample.problem(); err != nil {
			add("sample %s %w", quote(sample.ID), err)
		}
	}
	for _, sample := range s.Samples {
		switch original := byID[sample.Original]; {
		case sample.Kind == "" && sample.Original == "":
		case sample.Kind == "":
			add("sample %s has an Original but no Kind", quote(sample.ID))
		case original == nil || original.Kind != "":
			add("sample %s has the Original %s, which is not a right answer among the samples", quote(sample.ID), quote(sample.Original))
		}
	}
	return joinSome(problems)
}

func (s Suite) threshold(name string) float64 {
	if threshold, ok := s.Thresholds[name]; ok || name == Hallucination {
		return threshold
	}
	if d := metric.Criterion(name).Def(); d.Limits != nil && !d.YesOrNo {
		return d.Limits.Warning
	}
	return metric.ContextRelevance.Def().Limits.Warning
}
