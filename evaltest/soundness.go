package evaltest

import (
	"errors"
	"fmt"
	"slices"

	"github.com/ragtest/ragtest/internal/call"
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
		return nil
	case len(r.Questions) > 0:
		return r.failForErrors(r.errorCount() + ", so nothing was measured")
	case r.Unselected > 0:
		return fmt.Errorf("no questions ran (%s): -run or -skip matched none", r.extent())
	default:
		return errors.New("the result is empty: it has no questions")
	}
}

// errorFailure returns nil if AllowFailed covers the questions that errored.
func (r *Result) errorFailure() *failure {
	s, errored := r.state(), r.errored()
	blocked := slices.ContainsFunc(errored, func(q *QuestionResult) bool { return call.Blocks(q.Err) })
	switch {
	case s.stopped != nil:
		return &failure{r: r, causes: []error{s.stopped}, lines: []string{
			fmt.Sprintf("the run stopped with %d of %d questions evaluated", len(r.evaluated()), len(r.Questions)),
			errorText(s.stopped),
		}}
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
		if call.Blocks(q.Err) {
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
