package gate

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// One screen holds this many reasons and questions, whatever the set's size.
const (
	shownLines     = 12
	shownQuestions = 3
)

// failure is a failed gate, kept in parts so that several make one screen.
type failure struct {
	r        *run.Result
	lines    []string        // what failed
	leads    []int           // of several gates' lines, the index of each one's first
	ofSet    []string        // what is wrong with the golden set, whichever part was checked
	suspects []*run.Question // the questions to blame, worst first
	advice   []string        // commands to run
	causes   []error
	before   map[string]metric.Scores // a baseline's scores by question ID
}

func (f *failure) orNil() error {
	if len(f.lines)+len(f.ofSet) == 0 {
		return nil
	}
	return f
}

func (f *failure) Unwrap() []error { return f.causes }

func (f *failure) Error() string {
	lines := []string{f.heading()}
	for _, line := range append(f.reasons(), f.ofSet...) {
		lines = append(lines, "  "+strings.ReplaceAll(line, "\n", "\n  "))
	}
	shown := f.shown()
	if len(shown) > 0 {
		lines = append(lines, "", f.title(len(shown))+":")
	}
	for _, q := range shown {
		lines = append(lines, terminal.Card(q, f.before[q.Pair.ID])...)
	}
	advice := wording.Distinct(f.advice)
	if test := f.r.Facts.Test; len(shown) > 0 && test.Subtests != nil {
		advice = append(advice, "Rerun one: "+gotest.Rerun(test.Name, test.Subtests[shown[0].Pair.ID]))
	}
	if len(advice) > 0 {
		lines = append(append(lines, ""), advice...)
	}
	return safetext.Block(strings.Join(lines, "\n"))
}

// reasons returns the lines that fit, so chosen that one gate's many do not hide another's.
func (f *failure) reasons() []string {
	var lines []string
	spare := shownLines - len(f.leads)
	for i, line := range f.lines {
		if _, lead := slices.BinarySearch(f.leads, i); lead && len(lines) < shownLines {
			lines = append(lines, line)
		} else if !lead && spare > 0 {
			lines, spare = append(lines, line), spare-1
		}
	}
	if hidden := len(f.lines) - len(lines); hidden > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", hidden))
	}
	return lines
}

func (f *failure) heading() string {
	return fmt.Sprintf("%s failed (%s):", systemName(f.r), terminal.Heading(f.r))
}

func systemName(r *run.Result) string {
	if r.Name == "" {
		return "the system"
	}
	return safetext.Clip(r.Name, 60)
}

func (f *failure) title(shown int) string {
	switch len(f.suspects) {
	case 1:
		return "Worst question"
	case shown:
		return "Worst " + wording.Count(shown, "question")
	}
	title := fmt.Sprintf("Worst %d of %d questions", shown, len(f.suspects))
	if stages := terminal.StageCounts(f.suspects); stages != "" {
		title += " (" + stages + ")"
	}
	return title
}

// shown returns the first suspects, leaving out errors that say nothing new.
func (f *failure) shown() []*run.Question {
	var shown []*run.Question
	for _, q := range f.suspects {
		if len(shown) == shownQuestions {
			break
		}
		if q.Stale() { // its reason has said it all
			continue
		}
		if q.Err == nil || !slices.ContainsFunc(shown, func(s *run.Question) bool { return sameTrouble(s.Err, q.Err) }) {
			shown = append(shown, q)
		}
	}
	return shown
}

// sameTrouble reports whether showing b after a would add nothing.
func sameTrouble(a, b error) bool {
	return a != nil && (a.Error() == b.Error() || errors.Is(a, modelcall.ErrMiss) && errors.Is(b, modelcall.ErrMiss))
}

// Brief is the failure of a run of one question, without what its caller has at hand.
func Brief(err error) string {
	f := asFailure(err)
	if f == nil {
		return safetext.Block(err.Error())
	}
	lines := f.reasons()
	if q := f.r.Questions[0]; q.Err != nil {
		lines = []string{terminal.ErrorText(q.Err)}
	} else {
		lines = append(lines, terminal.Explanation(q)...)
	}
	return safetext.Block(strings.Join(slices.Concat(lines, f.ofSet, wording.Distinct(f.advice)), "\n"))
}

// Parts takes a failed outcome apart for a report: why it failed, what to run
// next, and the IDs of the questions to blame, worst first.
func (o Outcome) Parts() (reason string, advice, blamed []string) {
	f := asFailure(o.Err)
	if f == nil {
		return o.Err.Error(), nil, nil
	}
	for _, q := range f.suspects {
		blamed = append(blamed, q.Pair.ID)
	}
	return strings.Join(slices.Concat(f.lines, f.ofSet), "\n"), wording.Distinct(f.advice), blamed
}

// asFailure returns err only if it is a failure itself: one that a user's
// gate has wrapped must keep the user's words.
func asFailure(err error) *failure {
	f, _ := err.(*failure) //nolint:errorlint // see above
	return f
}

// Merge turns the outcomes of several gates into one.
func Merge(r *run.Result, outcomes []Outcome) Outcome {
	merged := &failure{r: r, before: map[string]metric.Scores{}}
	var notes, unchecked []string
	var rankings [][]*run.Question
	var limited []metric.Name
	fellFrom := map[string]metric.Scores{} // by the first gate that blames each question; another's baseline may show a rise
	for _, o := range outcomes {
		limited = append(limited, o.Limited...)
		prefix := safetext.Line(o.Name) + ": "
		unchecked = append(unchecked, o.Unchecked...)
		for _, note := range o.Notes {
			notes = append(notes, prefix+note)
		}
		if o.Err == nil {
			continue
		}
		merged.causes = append(merged.causes, o.Err)
		f := asFailure(o.Err)
		if f == nil || len(f.leads) == 0 && len(f.lines) > 0 {
			merged.leads = append(merged.leads, len(merged.lines))
		}
		if f == nil {
			merged.lines = append(merged.lines, prefix+o.Err.Error())
			continue
		}
		for _, lead := range f.leads {
			merged.leads = append(merged.leads, len(merged.lines)+lead)
		}
		for _, line := range f.lines {
			merged.lines = append(merged.lines, prefix+line)
		}
		for _, line := range f.ofSet {
			merged.ofSet = append(merged.ofSet, prefix+line)
		}
		rankings = append(rankings, f.suspects)
		merged.advice = append(merged.advice, f.advice...)
		maps.Copy(merged.before, f.before)
		for _, q := range f.suspects {
			if before, ok := f.before[q.Pair.ID]; ok && fellFrom[q.Pair.ID] == nil {
				fellFrom[q.Pair.ID] = before
			}
		}
	}
	maps.Copy(merged.before, fellFrom)
	merged.suspects = interleave(rankings)
	checked := slices.ContainsFunc(outcomes, func(o Outcome) bool { return !o.Skipped })
	return Outcome{Notes: notes, Err: merged.orNil(), Skipped: !checked, Unchecked: wording.Distinct(unchecked), Limited: limited}
}

// interleave merges rankings by turns, so that each one's worst comes early.
func interleave(rankings [][]*run.Question) []*run.Question {
	longest := 0
	for _, ranking := range rankings {
		longest = max(longest, len(ranking))
	}
	var merged []*run.Question
	seen := map[string]bool{}
	for i := range longest {
		for _, ranking := range rankings {
			if i < len(ranking) && !seen[ranking[i].Pair.ID] {
				seen[ranking[i].Pair.ID] = true
				merged = append(merged, ranking[i])
			}
		}
	}
	return merged
}
