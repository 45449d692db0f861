package evaltest

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// One screen holds this many reasons and questions, whatever the set's size.
const (
	shownLines     = 12
	shownQuestions = 3
)

// failure is a failed gate, kept in parts so that several make one screen.
type failure struct {
	r        *Result
	lines    []string          // what failed
	leads    []int             // of several gates' lines, the index of each one's first
	suspects []*QuestionResult // the questions to blame, worst first
	advice   []string          // commands to run
	causes   []error
	before   map[string]map[Metric]float64 // a baseline's scores by question ID
}

func (f *failure) orNil() error {
	if len(f.lines) == 0 {
		return nil
	}
	return f
}

func (f *failure) Unwrap() []error { return f.causes }

func (f *failure) Error() string {
	lines := []string{f.heading()}
	for _, line := range f.reasons() {
		lines = append(lines, "  "+strings.ReplaceAll(line, "\n", "\n  "))
	}
	shown := f.shown()
	if len(shown) > 0 {
		lines = append(lines, "", f.title(len(shown))+":")
	}
	for _, q := range shown {
		lines = append(lines, q.card(f.before[q.Pair.ID])...)
	}
	advice := distinct(f.advice)
	if s := f.r.state(); len(shown) > 0 && s.test != "" {
		advice = append(advice, "Rerun one: "+gotest.Rerun(s.test, s.subtests[shown[0].Pair.ID]))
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
	name := "the system"
	if f.r.Name != "" {
		name = safetext.Clip(f.r.Name, 60)
	}
	return fmt.Sprintf("%s failed (%s, %s):", name, f.r.extent(), f.r.judgeText())
}

func (f *failure) title(shown int) string {
	switch len(f.suspects) {
	case 1:
		return "Worst question"
	case shown:
		return "Worst " + count(shown, "question")
	}
	title := fmt.Sprintf("Worst %d of %d questions", shown, len(f.suspects))
	if stages := stageCounts(f.suspects); stages != "" {
		title += " (" + stages + ")"
	}
	return title
}

// shown returns the first suspects, leaving out errors that say nothing new.
func (f *failure) shown() []*QuestionResult {
	var shown []*QuestionResult
	for _, q := range f.suspects {
		if len(shown) == shownQuestions {
			break
		}
		if q.Err == nil || !slices.ContainsFunc(shown, func(s *QuestionResult) bool { return sameTrouble(s.Err, q.Err) }) {
			shown = append(shown, q)
		}
	}
	return shown
}

// asFailure returns err only if it is a failure itself: one that a user's
// gate has wrapped must keep the user's words.
func asFailure(err error) *failure {
	f, _ := err.(*failure) //nolint:errorlint // see above
	return f
}

// merge turns the outcomes of several gates into one.
func (r *Result) merge(outcomes []Outcome) Outcome {
	merged := &failure{r: r, before: map[string]map[Metric]float64{}}
	var notes []string
	var rankings [][]*QuestionResult
	for _, o := range outcomes {
		prefix := safetext.Line(o.Name) + ": "
		for _, note := range o.Notes {
			notes = append(notes, prefix+note)
		}
		if o.Err == nil {
			continue
		}
		merged.causes = append(merged.causes, o.Err)
		f := asFailure(o.Err)
		if f == nil || len(f.leads) == 0 {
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
		rankings = append(rankings, f.suspects)
		merged.advice = append(merged.advice, f.advice...)
		maps.Copy(merged.before, f.before)
	}
	merged.suspects = interleave(rankings)
	return Outcome{Notes: notes, Err: merged.orNil()}
}

// interleave merges rankings by turns, so that each one's worst comes early.
func interleave(rankings [][]*QuestionResult) []*QuestionResult {
	longest := 0
	for _, ranking := range rankings {
		longest = max(longest, len(ranking))
	}
	var merged []*QuestionResult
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

func firstFew(lines []string, most int) []string {
	if len(lines) <= most {
		return lines
	}
	return append(lines[:most:most], fmt.Sprintf("and %d more", len(lines)-most))
}

func distinct(lines []string) []string {
	var kept []string
	seen := map[string]bool{}
	for _, line := range lines {
		if !seen[line] {
			kept, seen[line] = append(kept, line), true
		}
	}
	return kept
}
