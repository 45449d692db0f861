package calibrate

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Floor is the least that a judge must reach. A figure exactly on it passes.
// Besides those here, any function of this type is one.
type Floor func(*Report) error

// MinAUROC requires an AUROC of at least floor, which must be above 0.5.
func MinAUROC(metric string, floor float64) Floor {
	return minimum("AUROC", metric, floor, 0.5, func(a Agreement) Estimate { return a.AUROC })
}

// MinBalancedAccuracy requires a balanced accuracy of at least floor, which must be above 0.5.
func MinBalancedAccuracy(metric string, floor float64) Floor {
	return minimum("balanced accuracy", metric, floor, 0.5, func(a Agreement) Estimate { return a.BalancedAccuracy })
}

// MinSpearman requires a rank correlation of at least floor, which must be above 0.
func MinSpearman(metric string, floor float64) Floor {
	return minimum("rank correlation", metric, floor, 0, func(a Agreement) Estimate { return a.Spearman })
}

func minimum(figure, of string, floor, guessing float64, estimate func(Agreement) Estimate) Floor {
	return func(r *Report) error {
		name := figure + " of " + safetext.Line(of)
		if err := checkFloor(name, floor, guessing); err != nil {
			return err
		}
		a, ok := r.Metric(of)
		switch e := estimate(a); {
		case !ok:
			labelled := make([]string, len(r.Metrics))
			for i, a := range r.Metrics {
				labelled[i] = safetext.Line(a.Metric)
			}
			return fmt.Errorf("%s: no sample is labelled for it; the labels are %s", name, strings.Join(labelled, ", "))
		case a.Unmeasured > 0:
			return fmt.Errorf("%s: the judge did not measure it on %d of %d labelled samples", name, a.Unmeasured, a.Unmeasured+a.Good+a.Bad)
		case a.Good == 0 || a.Bad == 0:
			return fmt.Errorf("%s: needs both good and bad samples, and has %d good and %d bad", name, a.Good, a.Bad)
		case math.IsNaN(e.Value):
			return fmt.Errorf("%s: the judge gave every sample the same score", name)
		case e.Value < floor-metric.Tolerance:
			return fmt.Errorf("%s is %v on %d samples, below the floor of %v%s", name, e, a.Good+a.Bad, floor, brief(a.mistakes()))
		}
		return nil
	}
}

// MinToldApart requires the judge to tell at least a share of the wrong answers
// from the right ones, for each of kinds. The share must be above 0.25. A kind
// that has no cases fails. With no kinds, it holds for each kind in the report.
func MinToldApart(share float64, kinds ...Kind) Floor {
	const coinToss = 0.25 // passes the right answer half the time, and fails the wrong one half the time
	kinds = slices.Clone(kinds)
	return func(r *Report) error {
		if err := checkFloor("share told apart", share, coinToss); err != nil {
			return err
		}
		if len(r.Kinds) == 0 {
			return errors.New("share told apart: no sample is a wrong answer made from a right one; calibrate.Probes makes them")
		}
		var errs []error
		for _, kind := range kinds {
			if !slices.ContainsFunc(r.Kinds, func(t Tally) bool { return t.Kind == kind }) {
				errs = append(errs, fmt.Errorf("%s: no sample is of this kind", safetext.Line(string(kind))))
			}
		}
		for _, t := range r.Kinds {
			if len(kinds) > 0 && !slices.Contains(kinds, t.Kind) {
				continue
			}
			if t.unmeasured > 0 {
				errs = append(errs, fmt.Errorf("%s: the judge measured neither hallucination nor faithfulness in %d of %d cases",
					safetext.Line(string(t.Kind)), t.unmeasured, t.Cases))
			} else if t.Cases == 0 || float64(t.ToldApart)/float64(t.Cases) < share-metric.Tolerance {
				errs = append(errs, fmt.Errorf("%s: the judge told %d of %d apart, below the floor of %v%s",
					safetext.Line(string(t.Kind)), t.ToldApart, t.Cases, share, brief(t.mistakes())))
			}
		}
		return errors.Join(errs...)
	}
}

func checkFloor(name string, floor, guessing float64) error {
	switch {
	case math.IsNaN(floor) || floor > 1:
		return fmt.Errorf("%s: no judge can reach a floor of %v; the most is 1", name, floor)
	case floor <= guessing+metric.Tolerance:
		return fmt.Errorf("%s: a floor of %v checks nothing, since a judge that reads nothing reaches %v", name, floor, guessing)
	}
	return nil
}

// Check returns an error that lists every floor that the judge misses. It also
// fails if there are no floors, or if the judge failed on any sample.
func (r *Report) Check(floors ...Floor) error {
	gotest.Uncache() // r may come from TestMain, before the flags were parsed
	switch {
	case r == nil || len(r.Results) == 0:
		return errors.New("there is no report to check: no sample was judged")
	case len(floors) == 0:
		return errors.New("no floors were given, so nothing would be checked")
	}
	if err := r.failure(); err != nil {
		return err
	}
	errs := make([]error, len(floors))
	for i, floor := range floors {
		if floor == nil {
			errs[i] = fmt.Errorf("floor %d is nil", i+1)
		} else {
			errs[i] = floor(r)
		}
	}
	return errors.Join(errs...)
}

// Assert fails the test with the error of [Report.Check], and reports whether there was none.
func Assert(t testing.TB, r *Report, floors ...Floor) bool {
	t.Helper()
	err := r.Check(floors...)
	if err != nil {
		t.Error("the judge is not calibrated:\n" + safetext.Block(err.Error()))
	}
	return err == nil
}
