package evaltest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/settings"
	engine "github.com/ragtest/ragtest/internal/eval/run"
)

// unsound returns why no gate may pass on the result, or nil.
func (r *Result) unsound() error {
	if r == nil {
		return errNilResult
	}
	if f := r.errorFailure(); f != nil {
		return f
	}
	switch {
	case len(r.evaluated()) > 0:
		return r.badVerdict()
	case len(r.Questions) > 0:
		return r.failForErrors(r.errorCount() + ", so nothing was measured")
	case r.Unselected > 0 && settings.Flag("test.failfast") == "true":
		return fmt.Errorf("no questions ran (%s): -failfast had stopped the tests, or -run or -skip matched none", r.extent())
	case r.Unselected > 0:
		return fmt.Errorf("no questions ran (%s): -run or -skip matched none", r.extent())
	default:
		return errors.New("the result is empty: it has no questions")
	}
}

// badVerdict holds verdicts that the user supplied to the same rules as a judge's.
func (r *Result) badVerdict() error {
	for _, q := range r.where(func(q *QuestionResult) bool { return q.Err == nil && q.Scores == nil }) {
		for _, v := range q.Verdicts {
			if err := engine.Validate(v); err != nil {
				return fmt.Errorf("question %s: %w", q.label(), err)
			}
		}
	}
	return nil
}

// blankVerdict reports a verdict that gave none of the scores that the others
// did. Its hallucination flag is false only because a bool cannot be left out.
func (r *Result) blankVerdict() error {
	scored := func(m Metric) bool { return m.ofJudge() && m != HallucinationRate }
	blank := r.where(func(q *QuestionResult) bool {
		scores := q.scores()
		return q.Err == nil && scores[HallucinationRate] == 0 && !slices.ContainsFunc(slices.Collect(maps.Keys(scores)), scored)
	})
	if len(blank) == 0 {
		return nil
	}
	given := r.whole().metrics()
	for _, q := range blank {
		if slices.ContainsFunc(given, func(m Metric) bool { return scored(m) && m.appliesTo(q.Pair) }) {
			return fmt.Errorf("%s was not measured for question %s: its verdict has no scores", HallucinationRate, q.label())
		}
	}
	return nil
}

// errorFailure returns nil if AllowFailed covers the questions that errored.
func (r *Result) errorFailure() *failure {
	s, errored := r.state(), r.errored()
	blocked := slices.ContainsFunc(errored, func(q *QuestionResult) bool { return modelcall.Blocks(q.Err) })
	switch {
	case s.stopped != nil:
		line := fmt.Sprintf("the run stopped with %d of %d questions evaluated", len(r.evaluated()), len(r.Questions))
		if len(s.late) > 0 {
			line += ", still waiting for " + strings.Join(firstFew(s.late, 3), ", ")
		}
		return &failure{r: r, causes: []error{s.stopped}, lines: []string{line, errorText(s.stopped)}}
	case blocked && len(errored) <= s.AllowFailed:
		return r.failForErrors(r.errorCount() + ", and AllowFailed does not cover a model call that could not be made")
	case len(errored) > s.AllowFailed:
		return r.failForErrors(fmt.Sprintf("%s, and AllowFailed is %d", r.errorCount(), s.AllowFailed))
	default:
		return nil
	}
}

func (r *Result) failForErrors(line string) *failure {
	errored := r.errored()
	var blocked, others []*QuestionResult
	for _, q := range errored {
		if modelcall.Blocks(q.Err) {
			blocked = append(blocked, q)
		} else {
			others = append(others, q)
		}
	}
	f := &failure{r: r, lines: []string{line}, suspects: append(blocked, others...)}
	for _, q := range f.suspects {
		f.causes = append(f.causes, q.Err)
	}
	return f
}

func (r *Result) errorCount() string {
	return fmt.Sprintf("%d of %s errored", len(r.errored()), count(len(r.Questions), "question"))
}

// extent is "21 questions", or "3 of 21 questions" for a partial run.
func (r *Result) extent() string {
	whole := r.whole()
	if whole.Unselected == 0 {
		return count(len(whole.Questions), "question")
	}
	return fmt.Sprintf("%d of %s", len(whole.Questions), count(len(whole.Questions)+whole.Unselected, "question"))
}

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}
