package dataset

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/load/syntax"
)

// loader reads one file, and collects its problems and warnings.
type loader struct {
	path       string
	vocab      vocabulary
	wantedPart string // the sheet or list that the user asked for

	sheet       string // set for workbooks
	version2    bool   // the file says that it is in version 2 of our own format
	fromCells   bool   // the values are cells, so a list can only be spelt as text
	rows        []syntax.Value
	columns     map[string]*column // by name as written
	columnOrder []*column

	pipeJoined bool // lists may be joined with |, as deepeval does

	entry              int // the row being read, from 1, where its line does not tell it apart
	work               int
	problems           []problem
	unlistedProblems   int
	warnings           []string
	unread             string // the first warning of an expectation that was left out
	earlierReading     string // how the first release read the expected answers, if that differs
	readErr            error
	reportedConflicts  map[[2]string]bool
	meanings           map[string]meaning // a cache, by name as written
	includedFiles      map[string]syntax.Value
	assertionTemplates map[string]syntax.Value // promptfoo's, by name
}

func newLoader(path string, vocab vocabulary) *loader {
	return &loader{
		path: path, vocab: vocab, columns: map[string]*column{}, meanings: map[string]meaning{},
		includedFiles: map[string]syntax.Value{}, reportedConflicts: map[[2]string]bool{},
	}
}

type problem struct {
	line int32
	text string
}

const (
	maxListedProblems = 1000
	// maxWork bounds the work on text that many rows share, such as a
	// SQuAD paragraph or a promptfoo default.
	maxWork = 1 << 30
)

// location names a line; 0 is the whole file.
func (l *loader) location(line int32) string {
	where := l.path
	if l.sheet != "" {
		where += ", sheet " + quote(l.sheet)
	}
	if line > 0 {
		where += ", " + l.position(rowPosition{line, l.entry})
	}
	return where
}

// rowPosition is where a row was, for messages about a later one.
type rowPosition struct {
	line  int32
	entry int
}

func (l *loader) position(at rowPosition) string {
	switch {
	case l.sheet != "":
		return fmt.Sprintf("row %d", at.line)
	case at.entry > 0:
		return fmt.Sprintf("line %d, entry %d", at.line, at.entry)
	}
	return fmt.Sprintf("line %d", at.line)
}

func (l *loader) fail(line int32, format string, args ...any) {
	if len(l.problems) == maxListedProblems {
		l.unlistedProblems++
		return
	}
	l.problems = append(l.problems, problem{line, safetext.Block(l.location(line) + ": " + fmt.Sprintf(format, args...))})
}

func (l *loader) warn(line int32, format string, args ...any) {
	if len(l.warnings) < maxListedProblems {
		l.warnings = append(l.warnings, safetext.Block(l.location(line)+": "+fmt.Sprintf(format, args...)))
	}
}

// countWork adds the work of reading v, and reports whether the total is within maxWork.
func (l *loader) countWork(v syntax.Value) bool {
	if l.work <= maxWork {
		if l.work += workOf(v); l.work > maxWork {
			l.fail(v.Line, "the rows repeat shared values past the limit of %d GiB", maxWork>>30)
		}
	}
	return l.work <= maxWork
}

func workOf(v syntax.Value) int {
	n := 100 + len(v.Key) + len(v.Text) // a value costs far more than its text
	for _, item := range v.Items {
		n += workOf(item)
	}
	return n
}

// err joins the problems, in the order of the file.
func (l *loader) err() error {
	switch {
	case l.readErr != nil:
		return fmt.Errorf("%s: %w", l.path, l.readErr)
	case len(l.problems) == 0:
		return nil
	case len(l.problems) == 1:
		return errors.New(l.problems[0].text)
	}
	slices.SortStableFunc(l.problems, func(a, b problem) int { return cmp.Compare(a.line, b.line) })
	var b strings.Builder
	fmt.Fprintf(&b, "%d problems:", len(l.problems)+l.unlistedProblems)
	for _, p := range l.problems {
		b.WriteString("\n" + p.text)
	}
	if l.unlistedProblems > 0 {
		fmt.Fprintf(&b, "\nand %d more", l.unlistedProblems)
	}
	return errors.New(b.String())
}

// quote shows a user's text in a message.
func quote(s string) string {
	const limit = 70
	return `"` + safetext.Clip(strings.ToValidUTF8(s[:min(len(s), 8*limit)], ""), limit) + `"`
}

func quoteAll(names []string) string {
	const limit = 20
	var quoted []string
	for _, name := range names[:min(len(names), limit)] {
		quoted = append(quoted, quote(name))
	}
	if len(names) > limit {
		quoted = append(quoted, "…")
	}
	return strings.Join(quoted, ", ")
}
