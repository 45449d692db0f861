package gate

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/load/origin"
)

// Unsound returns why no gate may pass on the result, or nil.
func Unsound(r *run.Result) error {
	if r == nil {
		return run.ErrNilResult
	}
	if err := cmp.Or(TooManyErrors(r), Strict(LeftOut(r))); err != nil {
		return err
	}
	switch {
	case len(r.Evaluated()) > 0:
		return cmp.Or(invalidVerdict(r), wrongScale(r))
	case len(r.Questions) > 0:
		return nothingMeasured(r)
	case r.Unselected > 0 && settings.Flag("test.failfast") == "true":
		return fmt.Errorf("no questions ran (%s): -failfast had stopped the tests, or -run or -skip matched none", terminal.Extent(r))
	case r.Unselected > 0:
		return fmt.Errorf("no questions ran (%s): -run or -skip matched none", terminal.Extent(r))
	default:
		return errors.New("the result is empty: it has no questions")
	}
}

// invalidVerdict holds verdicts that the user supplied to the same rules as a judge's.
func invalidVerdict(r *run.Result) error {
	for _, q := range r.Where(func(q *run.Question) bool { return q.Err == nil && q.UserVerdicts }) {
		for _, v := range q.Verdicts {
			if err := run.Validate(v); err != nil {
				return fmt.Errorf("question %s: %w", q.Label(), err)
			}
		}
	}
	return nil
}

// wrongScale reports a judge that mostly scores on another scale, where 20 out
// of 100 reads as 10. A part, or a question that is rerun alone, may hold just a stray score.
func wrongScale(r *run.Result) error {
	if clamped, total := r.Clamped(); r.Of == nil && 2*clamped > total && (clamped > r.Facts.Samples || r.Unselected == 0) {
		return fmt.Errorf("%d of %s had scores clamped to 1..10, so the scores mean nothing: the judge is using another scale; check its prompt",
			clamped, wording.Count(total, "verdict"))
	}
	return nil
}

// blankVerdict reports a verdict that gave none of the scores that the others
// did. Its flag is false only because a bool cannot be left out.
func blankVerdict(r *run.Result, flag metric.Name, given func() []metric.Name) error {
	scored := func(m metric.Name) bool { return m.Def().Source == metric.Judged && !m.Def().YesOrNo }
	blank := r.Where(func(q *run.Question) bool {
		if q.Err != nil {
			return false
		}
		for m := range q.Scores.All() {
			if scored(m) {
				return false
			}
		}
		return q.Scores.Of(flag) == 0
	})
	for _, q := range blank {
		if slices.ContainsFunc(given(), func(m metric.Name) bool { return scored(m) && run.Applies(m, q.Pair) }) {
			return fmt.Errorf("%s was not measured for question %s: its verdict has no scores", flag, q.Label())
		}
	}
	return nil
}

// TooManyErrors returns nil if AllowFailed covers the questions that errored, and none of the suite is stale.
func TooManyErrors(r *run.Result) error {
	if r.Facts.HasStale() {
		return failForStale(r)
	}
	switch facts := r.Facts; {
	case r.ErrorsAllowed():
		return nil
	case facts.Stopped != nil:
		line := fmt.Sprintf("the run stopped with %d of %d questions evaluated", len(r.Evaluated()), len(r.Questions))
		if len(facts.Late) > 0 {
			line += ", still waiting for " + strings.Join(wording.FirstFew(facts.Late, 3), ", ")
		}
		return &failure{r: r, causes: []error{facts.Stopped}, lines: []string{line, terminal.ErrorText(facts.Stopped)}}
	case len(r.Errored()) > facts.AllowFailed:
		return failForErrors(r, fmt.Sprintf("%s, and AllowFailed is %d", terminal.ErrorCount(r), facts.AllowFailed))
	case slices.ContainsFunc(r.Errored(), (*run.Question).Blocked):
		return failForErrors(r, terminal.ErrorCount(r)+", and AllowFailed does not cover a model call that could not be made")
	case len(r.Evaluated()) == 0:
		return nothingMeasured(r)
	default:
		return failForErrors(r, terminal.ErrorCount(r)+", and AllowFailed never covers more than half")
	}
}

// earlierReading explains, for a file whose expected answers are now read otherwise, why what was stored no longer fits.
func earlierReading(q *run.Question, consequence string) string {
	if note := origin.NotesOf(q.Pair.ID, q.Pair.Question).EarlierReading; note != "" {
		return note + " " + consequence
	}
	return ""
}

// failForStale also reports the errors of the other questions, which mending the quotes will not end.
func failForStale(r *run.Result) error {
	rest := r.Narrow(r.Where(func(q *run.Question) bool { return !q.Stale() })...)
	rest.Facts = r.Facts.WithoutStale()
	f := cmp.Or(asFailure(TooManyErrors(rest)), &failure{})
	f.r, f.suspects = r, append(f.suspects, r.Where((*run.Question).Stale)...)
	stale := r.Facts.StaleErrors()
	f.causes = append(f.causes, stale...)
	for _, err := range stale {
		f.ofSet = append(f.ofSet, err.Error())
	}
	return f
}

func nothingMeasured(r *run.Result) error {
	return failForErrors(r, terminal.ErrorCount(r)+", so nothing was measured")
}

// FirstCause returns the first error behind one from [TooManyErrors].
func FirstCause(err error) error { return asFailure(err).causes[0] }

// failForErrors blames blocked model calls first: they are nobody's bad luck.
func failForErrors(r *run.Result, line string) error {
	others := r.Where(func(q *run.Question) bool { return q.Err != nil && !q.Blocked() })
	f := &failure{r: r, lines: []string{line}, suspects: append(r.Where((*run.Question).Blocked), others...)}
	for _, q := range f.suspects {
		f.causes = append(f.causes, q.Err)
		if errors.Is(q.Err, modelcall.ErrMiss) {
			f.advice = append(f.advice, earlierReading(q, "If it made the recordings, that is why they are missed."))
		}
	}
	return f
}
