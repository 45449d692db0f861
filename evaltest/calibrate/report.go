package calibrate

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strconv"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/stats"
)

// Report is how well one judge agrees with the labels.
type Report struct {
	JudgeID string
	Metrics []Agreement // one for each metric that has labels
	Kinds   []Tally     // one for each Kind among the samples
	Results []Result    // one for each sample, in order
	Usage   evaltest.Usage

	models, warnings []string
}

// Result is the verdict on one sample, or the error in its place.
type Result struct {
	Sample  Sample
	Verdict judge.Verdict
	Err     error

	edited int // the byte at which the answer starts to differ from its original
}

// Agreement compares verdicts with labels on one metric.
type Agreement struct {
	Metric string
	// Threshold is the lowest score that counts as accepting a sample. It is 0 for the flag.
	Threshold float64

	// Good and Bad count the samples behind the figures, by their labels.
	// Unmeasured counts those whose verdict lacks this score.
	Good, Bad, Unmeasured int

	// AUROC is the chance that a good sample scores above a bad one. Guessing gives 0.5.
	AUROC Estimate
	// BalancedAccuracy is the mean of the share of good samples accepted and the
	// share of bad ones rejected. Guessing gives 0.5.
	BalancedAccuracy Estimate
	// Spearman is the rank correlation of scores and labels. Guessing gives 0.
	Spearman Estimate

	// Disagreements are the good samples that were rejected and the bad ones
	// that were accepted, those furthest from their label first.
	Disagreements []Result
}

// Estimate is a figure with its 95% interval, from a seeded bootstrap that draws
// whole questions. What the samples cannot give is NaN, and that includes an
// interval when every draw gives the same figure.
type Estimate struct {
	Value, Low, High float64

	_ [0]func()
}

// String gives the form "0.812 (0.76-0.86)". The bounds are rounded outwards.
func (e Estimate) String() string {
	low, high := math.Floor(100*e.Low+metric.Tolerance)/100, math.Ceil(100*e.High-metric.Tolerance)/100
	switch {
	case math.IsNaN(e.Value):
		return "n/a"
	case math.IsNaN(e.Low):
		return fmt.Sprintf("%.3f", e.Value)
	case e.Low < 0:
		return fmt.Sprintf("%.3f (%.2f to %.2f)", e.Value, low, high)
	}
	return fmt.Sprintf("%.3f (%.2f-%.2f)", e.Value, low, high)
}

// Metric returns the agreement on one metric, if any sample is labelled for it.
func (r *Report) Metric(name string) (Agreement, bool) {
	i := slices.IndexFunc(r.Metrics, func(a Agreement) bool { return a.Metric == name })
	if i < 0 {
		return Agreement{}, false
	}
	return r.Metrics[i], true
}

func accepts(score, threshold float64) bool {
	return score >= cmp.Or(threshold, goodFrom)-metric.Tolerance
}

func agreement(results []Result, metric string, threshold float64) Agreement {
	a := Agreement{Metric: metric, Threshold: threshold}
	var scores, labels []float64
	var good, accepted []bool
	var groups []string
	for i, r := range results {
		label, ok := r.Sample.label(metric)
		if !ok || r.Err != nil {
			continue
		}
		got := score(r.Verdict, metric)
		switch {
		case got == 0:
			a.Unmeasured++
			continue
		case label >= goodFrom:
			a.Good++
		default:
			a.Bad++
		}
		if accepts(got, threshold) != (label >= goodFrom) {
			a.Disagreements = append(a.Disagreements, r)
		}
		scores, labels = append(scores, got), append(labels, label)
		good, accepted = append(good, label >= goodFrom), append(accepted, accepts(got, threshold))
		groups = append(groups, cmp.Or(r.Sample.Question, "\x00"+strconv.Itoa(i)))
	}

	all := make([]int, len(scores))
	for i := range all {
		all[i] = i
	}
	estimate := func(statistic func(items []int) float64) Estimate {
		e := Estimate{Value: statistic(all), Low: math.NaN(), High: math.NaN()}
		if !math.IsNaN(e.Value) {
			// Drawing again from a flawless run shows no spread, which is not certainty.
			if low, high := stats.Bootstrap(groups, statistic); low < high {
				e.Low, e.High = low, high
			}
		}
		return e
	}
	a.AUROC = estimate(func(items []int) float64 { return stats.AUROC(stats.Pick(scores, items), stats.Pick(good, items)) })
	a.BalancedAccuracy = estimate(func(items []int) float64 {
		return stats.BalancedAccuracy(stats.Pick(accepted, items), stats.Pick(good, items))
	})
	a.Spearman = estimate(func(items []int) float64 { return stats.Spearman(stats.Pick(scores, items), stats.Pick(labels, items)) })

	distance := func(r Result) float64 {
		label, _ := r.Sample.label(metric)
		if metric == Hallucination && r.Verdict.Faithfulness != 0 {
			return math.Abs(r.Verdict.Faithfulness - label) // it shows how sure the judge was
		}
		return math.Abs(score(r.Verdict, metric) - label)
	}
	slices.SortStableFunc(a.Disagreements, func(x, y Result) int { return cmp.Compare(distance(y), distance(x)) })
	return a
}

// failure is the error for samples that got no verdict, if there are any.
func (r *Report) failure() error {
	failed := r.failed()
	if len(failed) == 0 {
		return nil
	}
	return fmt.Errorf("the judge failed on %d of %d samples, first on %s: %w", len(failed), len(r.Results), quote(failed[0].Sample.ID), printable{failed[0].Err})
}

// failed returns the results that have no verdict.
func (r *Report) failed() []Result {
	return slices.DeleteFunc(slices.Clone(r.Results), func(r Result) bool { return r.Err == nil })
}

// printable defuses the text of an error that may quote a model.
type printable struct{ error }

func (p printable) Error() string { return safetext.Block(p.error.Error()) }
func (p printable) Unwrap() error { return p.error }

// Tally counts the wrong answers of one kind, each judged beside the right
// answer that it was made from.
//
// A verdict passes an answer if it raises no flag and reaches the threshold on
// faithfulness, and on any other score for which the wrong answer is labelled.
// One that measures none of these decides nothing: its case is not told apart,
// and is neither missed nor rejected.
type Tally struct {
	Kind Kind
	// Cases counts the wrong answers for which both verdicts were given.
	Cases int
	// ToldApart counts those where the right answer passed and the wrong one did not.
	ToldApart int
	// Missed holds the wrong answers that passed, and Rejected the right ones that did not.
	Missed, Rejected []Result

	unmeasured int // cases with a verdict that decides nothing
}

func (s Suite) kinds(results []Result) []Tally {
	byID := make(map[string]*Result, len(results))
	for i, r := range results {
		byID[r.Sample.ID] = &results[i]
	}
	var tallies []Tally
	for _, wrong := range results {
		if wrong.Sample.Kind == "" {
			continue
		}
		i := slices.IndexFunc(tallies, func(t Tally) bool { return t.Kind == wrong.Sample.Kind })
		if i < 0 {
			i, tallies = len(tallies), append(tallies, Tally{Kind: wrong.Sample.Kind})
		}
		t, right := &tallies[i], *byID[wrong.Sample.Original]
		if wrong.Err != nil || right.Err != nil {
			continue
		}
		t.Cases++
		if a, b := right.Sample.Generated, wrong.Sample.Generated; a != b {
			for wrong.edited < min(len(a), len(b)) && a[wrong.edited] == b[wrong.edited] {
				wrong.edited++
			}
		}
		deciding := append(metricsOf([]Sample{wrong.Sample}), Hallucination, Faithfulness)
		if !measuresAny(wrong.Verdict, deciding) || !measuresAny(right.Verdict, deciding) {
			t.unmeasured++
			continue
		}
		missed, rejected := s.passes(wrong.Verdict, deciding), !s.passes(right.Verdict, deciding)
		if missed {
			t.Missed = append(t.Missed, wrong)
		}
		if rejected {
			t.Rejected = append(t.Rejected, right)
		}
		if !missed && !rejected {
			t.ToldApart++
		}
	}
	// Ours come first and in a fixed order, whichever pair happens to give the first case.
	position := func(t Tally) uint { return uint(slices.Index(builtInKinds, t.Kind)) }
	slices.SortStableFunc(tallies, func(a, b Tally) int { return cmp.Compare(position(a), position(b)) })
	return tallies
}

func measuresAny(v judge.Verdict, metrics []string) bool {
	return slices.ContainsFunc(metrics, func(metric string) bool { return score(v, metric) != 0 })
}

func (s Suite) passes(v judge.Verdict, metrics []string) bool {
	for _, metric := range metrics {
		if got := score(v, metric); got != 0 && !accepts(got, s.threshold(metric)) {
			return false
		}
	}
	return true
}
