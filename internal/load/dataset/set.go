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

// set is a file being read.
type set struct {
	path  string
	vocab vocabulary
	part  string // the sheet or list that the user asked for

	sheet   string // set for workbooks
	table   bool   // the values are cells, so a list can only be spelt as text
	rows    []syntax.Value
	columns map[string]*column // by name as written
	order   []*column
	piped   bool // lists may be joined with |, as deepeval does

	entry    int // the row being read, from 1, where its line does not tell it apart
	spent    int
	problems []problem
	unlisted int
	warnings []string
	cause    error
	clashes  map[[2]string]bool
	meanings map[string]meaning // spares each line of a JSONL file the work
	included map[string]syntax.Value
	shared   map[string]syntax.Value // promptfoo's assertionTemplates, by $ref
}

type problem struct {
	line int32
	text string
}

const (
	maxListed = 1000
	// maxExpanded bounds the work on text that many rows share, such as a
	// SQuAD paragraph or a promptfoo default.
	maxExpanded = 1 << 30
)

// at names a line; 0 is the whole file.
func (s *set) at(line int32) string {
	where := s.path
	if s.sheet != "" {
		where += ", sheet " + quote(s.sheet)
	}
	if line > 0 {
		where += ", " + s.position(line, s.entry)
	}
	return where
}

func (s *set) position(line int32, entry int) string {
	switch {
	case s.sheet != "":
		return fmt.Sprintf("row %d", line)
	case entry > 0:
		return fmt.Sprintf("line %d, entry %d", line, entry)
	}
	return fmt.Sprintf("line %d", line)
}

func (s *set) fail(line int32, format string, args ...any) {
	if len(s.problems) == maxListed {
		s.unlisted++
		return
	}
	s.problems = append(s.problems, problem{line, safetext.Block(s.at(line) + ": " + fmt.Sprintf(format, args...))})
}

func (s *set) warn(line int32, format string, args ...any) {
	if len(s.warnings) < maxListed {
		s.warnings = append(s.warnings, safetext.Block(s.at(line)+": "+fmt.Sprintf(format, args...)))
	}
}

// spend counts the work of reading v, and reports whether there may be more.
func (s *set) spend(v syntax.Value) bool {
	if s.spent <= maxExpanded {
		if s.spent += weight(v); s.spent > maxExpanded {
			s.fail(v.Line, "the rows repeat shared values past the limit of %d GiB", maxExpanded>>30)
		}
	}
	return s.spent <= maxExpanded
}

func weight(v syntax.Value) int {
	n := 100 + len(v.Key) + len(v.Text) // a value costs far more than its text
	for _, item := range v.Items {
		n += weight(item)
	}
	return n
}

// err joins the problems, in the order of the file.
func (s *set) err() error {
	if s.cause != nil {
		return fmt.Errorf("%s: %w", s.path, s.cause)
	}
	if len(s.problems) == 0 {
		return nil
	}
	if len(s.problems) == 1 {
		return errors.New(s.problems[0].text)
	}
	slices.SortStableFunc(s.problems, func(a, b problem) int { return cmp.Compare(a.line, b.line) })
	var b strings.Builder
	fmt.Fprintf(&b, "%d problems:", len(s.problems)+s.unlisted)
	for _, p := range s.problems {
		b.WriteString("\n" + p.text)
	}
	if s.unlisted > 0 {
		fmt.Fprintf(&b, "\nand %d more", s.unlisted)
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
