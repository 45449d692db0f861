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
	line   int32 // where it first appears
	filled bool  // some row has a value in it
	lists  bool  // every cell spells a list
}

const maxColumns = 100_000

// column returns the column with that name, and notes it if it is new.
func (s *set) column(name string, line int32) *column {
	c := s.columns[name]
	if c == nil {
		if s.columns == nil {
			s.columns = map[string]*column{}
		}
		c = &column{name: strings.TrimSpace(name), key: keyOf(name), meaning: s.vocab.meaning(name), line: line}
		s.columns[name], s.order = c, append(s.order, c)
	}
	return c
}

// assign settles which columns have which role, and reports whether there are rows to read.
func (s *set) assign() bool {
	if len(s.rows) == 0 {
		switch {
		case s.err() != nil:
		case s.vocab.answers:
			s.fail(0, "the file holds no answers")
		default:
			s.fail(0, "the file holds no questions")
		}
		return false
	}
	for _, row := range s.rows {
		for _, v := range row.Items {
			c := s.column(v.Key, v.Line)
			c.filled = c.filled || !v.Blank()
		}
		if len(s.order) > maxColumns {
			s.fail(row.Line, "the rows have more than the limit of %d different keys", maxColumns)
			return false
		}
	}
	s.piped = s.has("input") && (s.has("expectedoutput") || s.has("actualoutput") || s.has("retrievalcontext"))
	var best [roles]int
	for r := range best {
		best[r] = noTier
	}
	for _, c := range s.order {
		// In deepeval, context is what should have been retrieved.
		if s.piped && c.role == retrieved && c.key == "context" {
			c.meaning = meaning{}
		}
		// An empty "ground_truth" still shows that "answer" is not the expected one.
		if c.filled || c.role != evidence && c.role != id {
			best[c.role] = min(best[c.role], c.tier)
		}
	}
	for _, c := range s.order {
		if c.tier != best[c.role] {
			c.meaning = meaning{}
		}
	}
	return true
}

func (s *set) find(match func(*column) bool) *column {
	if i := slices.IndexFunc(s.order, match); i >= 0 {
		return s.order[i]
	}
	return nil
}

func (s *set) has(key string) bool {
	return s.find(func(c *column) bool { return c.key == key }) != nil
}

func (s *set) holder(r role) *column { return s.find(func(c *column) bool { return c.role == r }) }

// missing reports that no column has a role that the file needs.
func (s *set) missing(what, fix string) {
	var names []string
	for _, c := range s.order {
		names = append(names, c.name)
	}
	line := s.rows[0].Line
	if len(s.order) > 0 {
		line = s.order[0].line
	}
	s.fail(line, "cannot tell which column holds %s (found %s); %s", what, quoteAll(names), fix)
}

// choose is the advice for a role that two columns could have.
func (s *set) choose(r role, name string) string {
	if s.vocab.answers {
		return "rename one"
	}
	return fmt.Sprintf("choose with golden.Columns{%s: %s}", r.field(), quote(name))
}

// record is a row's values that are not null, by role.
type record struct {
	line   int32
	values [roles][]syntax.Value
}

// first returns the value for a role that takes one, or null.
func (r *record) first(of role) syntax.Value {
	if len(r.values[of]) == 0 {
		return syntax.Value{Line: r.line}
	}
	return r.values[of][0]
}

// records yields the rows. The record is reused.
func (s *set) records() iter.Seq[*record] {
	return func(yield func(*record) bool) {
		defer func() { s.entry = 0 }()
		var rec record
		for i, row := range s.rows {
			s.entry, rec.line = 0, row.Line
			if i > 0 && s.rows[i-1].Line == row.Line || i+1 < len(s.rows) && s.rows[i+1].Line == row.Line {
				s.entry = i + 1
			}
			if !s.spend(row) {
				return
			}
			for r := range rec.values {
				rec.values[r] = rec.values[r][:0]
			}
			for _, v := range row.Items {
				if v.Kind != syntax.Null || v.Doubt != nil {
					s.place(&rec, v)
				}
			}
			for _, r := range [...]role{evidence, retrieved, tags} {
				slices.SortStableFunc(rec.values[r], s.byNumber)
			}
			if !yield(&rec) {
				return
			}
		}
	}
}

// byNumber orders "Context 2" before "Context 10".
func (s *set) byNumber(a, b syntax.Value) int {
	x, y := s.columns[a.Key].key, s.columns[b.Key].key
	return cmp.Or(cmp.Compare(len(x), len(y)), cmp.Compare(x, y))
}

// place files v under its role. Two columns may share a role as long as no
// row has different values in them.
func (s *set) place(rec *record, v syntax.Value) {
	c := s.columns[v.Key]
	have := rec.values[c.role]
	if c.role == other || len(have) == 0 {
		rec.values[c.role] = append(have, v)
		return
	}
	rival := s.columns[have[0].Key]
	switch listed := c.role == evidence || c.role == retrieved || c.role == tags; {
	case listed && stem(rival.key) == stem(c.key):
		rec.values[c.role] = append(have, v)
	case have[0].Blank() && len(have) == 1:
		have[0] = v
	case v.Blank() || v.String() == have[0].String():
	case c.role == expected && s.sameAnswer(have[0], v):
	case !s.clashes[[2]string{rival.name, c.name}]:
		if s.clashes == nil {
			s.clashes = map[[2]string]bool{}
		}
		s.clashes[[2]string{rival.name, c.name}] = true
		fix := s.choose(c.role, rival.name)
		if rival.key == c.key {
			fix = "rename one"
		}
		s.fail(v.Line, "both %s and %s could hold the %s, and they differ; %s", quote(rival.name), quote(c.name), c.role, fix)
	}
}
