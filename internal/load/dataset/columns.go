package dataset

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
)

type column struct {
	name, key string
	meaning
	line     int32  // where it first appears
	filled   bool   // some row has a value in it
	sample   string // the text of the first such value
	allLists bool   // every cell spells a list
	alsoMeta bool   // it has a role, and goes to Meta as well

	expectation     expectation
	warnings        int  // about its values
	mostlyMarks     bool // such as yes and no
	hasMachineTurns bool
}

const maxColumns = 100_000

// column returns the column with that name, and notes it if it is new.
func (l *loader) column(name string, line int32) *column {
	c := l.columns[name]
	if c == nil {
		c = &column{name: strings.TrimSpace(name), key: keyOf(name), meaning: l.vocab.meaning(name), line: line}
		l.columns[name], l.columnOrder = c, append(l.columnOrder, c)
	}
	return c
}

// assignRoles settles which columns have which role, and reports whether there are rows to read.
func (l *loader) assignRoles() bool {
	if len(l.rows) == 0 {
		switch {
		case l.err() != nil:
		case l.vocab.answers:
			l.fail(0, "the file holds no answers")
		default:
			l.fail(0, "the file holds no questions")
		}
		return false
	}
	for _, row := range l.rows {
		for _, v := range row.Items {
			c := l.column(v.Key, v.Line)
			if !c.filled && !v.Blank() {
				c.filled, c.sample = true, v.Text
			}
		}
		if len(l.columnOrder) > maxColumns {
			l.fail(row.Line, "the rows have more than the limit of %d different keys", maxColumns)
			return false
		}
	}
	l.pipeJoined = l.hasColumn("input") && (l.hasColumn("expectedoutput") || l.hasColumn("actualoutput") || l.hasColumn("retrievalcontext"))
	best := slices.Repeat([]int{noTier}, int(roleCount))
	for _, c := range l.columnOrder {
		// In deepeval, context is what should have been retrieved.
		if l.pipeJoined && c.role == retrieved && c.key == "context" {
			c.meaning = meaning{}
		}
		// An empty "ground_truth" still shows that "answer" is not the expected one.
		if c.filled || c.role != evidence && c.role != id {
			best[c.role] = min(best[c.role], c.tier)
		}
	}
	for _, c := range l.columnOrder {
		if c.tier != best[c.role] {
			c.meaning = meaning{}
		}
	}
	if !l.vocab.answers {
		l.assignTruth()
		l.assignReferences()
	}
	l.assignExpectations()
	return true
}

// valuesOf yields the values of a column that are not blank.
func (l *loader) valuesOf(c *column) iter.Seq[syntax.Value] {
	return func(yield func(syntax.Value) bool) {
		for _, row := range l.rows {
			for _, v := range row.Items {
				if l.columns[v.Key] == c && !v.Blank() && !yield(v) {
					return
				}
			}
		}
	}
}

func (l *loader) findColumn(match func(*column) bool) *column {
	if i := slices.IndexFunc(l.columnOrder, match); i >= 0 {
		return l.columnOrder[i]
	}
	return nil
}

func (l *loader) hasColumn(key string) bool {
	return l.findColumn(func(c *column) bool { return c.key == key }) != nil
}

func (l *loader) columnFor(r role) *column {
	return l.findColumn(func(c *column) bool { return c.role == r })
}

func (l *loader) columnExpecting(e expectation) *column {
	return l.findColumn(func(c *column) bool { return c.expectation == e })
}

// failMissingColumn reports that no column has a role that the file needs.
func (l *loader) failMissingColumn(what, fix string) {
	var names []string
	for _, c := range l.columnOrder {
		names = append(names, c.name)
	}
	line := l.rows[0].Line
	if len(l.columnOrder) > 0 {
		line = l.columnOrder[0].line
	}
	l.fail(line, "cannot tell which column holds %s (found %s); %s", what, quoteAll(names), fix)
}

// choiceAdvice is the advice for a role that two columns could have.
func (l *loader) choiceAdvice(r role, name string) string {
	if l.vocab.answers {
		return "rename one"
	}
	return fmt.Sprintf("choose with golden.Columns{%s: %s}", r.field(), quote(name))
}

// record is a row's values that are not null, by role.
type record struct {
	line   int32
	values [roleCount][]syntax.Value

	otherAnswers []string // from a second column that starts with the same expected answer
}

// first returns the value for a role that takes one, or null.
func (r *record) first(of role) syntax.Value {
	if len(r.values[of]) == 0 {
		return syntax.Value{Line: r.line}
	}
	return r.values[of][0]
}

// records yields the rows. The record is reused.
func (l *loader) records() iter.Seq[*record] {
	return func(yield func(*record) bool) {
		defer func() { l.entry = 0 }()
		var rec record
		for i, row := range l.rows {
			l.entry, rec.line, rec.otherAnswers = 0, row.Line, nil
			if i > 0 && l.rows[i-1].Line == row.Line || i+1 < len(l.rows) && l.rows[i+1].Line == row.Line {
				l.entry = i + 1
			}
			if !l.countWork(row) {
				return
			}
			for r := range rec.values {
				rec.values[r] = rec.values[r][:0]
			}
			for _, v := range row.Items {
				if v.Kind != syntax.Null || v.Doubt != nil {
					l.addToRecord(&rec, v)
				}
			}
			for _, r := range listRoles {
				slices.SortStableFunc(rec.values[r], l.byNumber)
			}
			if !yield(&rec) {
				return
			}
		}
	}
}

// byNumber orders "Context 2" before "Context 10".
func (l *loader) byNumber(a, b syntax.Value) int {
	x, y := l.columns[a.Key].key, l.columns[b.Key].key
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
}

// addToRecord adds v to the values of its role. Two columns may share a role as long as no
// row has different values in them.
func (l *loader) addToRecord(rec *record, v syntax.Value) {
	c := l.columns[v.Key]
	if c.alsoMeta {
		rec.values[other] = append(rec.values[other], v)
	}
	have := rec.values[c.role]
	if c.role == other || len(have) == 0 {
		rec.values[c.role] = append(have, v)
		return
	}
	earlier := l.columns[have[0].Key]
	switch {
	case slices.Contains(listRoles, c.role) && trimNumber(earlier.key) == trimNumber(c.key):
		rec.values[c.role] = append(have, v)
	case have[0].Blank() && len(have) == 1:
		have[0] = v
	case v.Blank() || v.String() == have[0].String():
	case c.role == expected && l.sameAnswer(have[0], v):
		_, others, _ := l.expected(v)
		rec.otherAnswers = append(rec.otherAnswers, others...)
	case !l.reportedConflicts[[2]string{earlier.name, c.name}]:
		l.reportedConflicts[[2]string{earlier.name, c.name}] = true
		fix := l.choiceAdvice(c.role, earlier.name)
		if earlier.key == c.key {
			fix = "rename one"
		}
		l.fail(v.Line, "both %s and %s could hold the %s, and they differ; %s", quote(earlier.name), quote(c.name), c.role, fix)
	}
}
