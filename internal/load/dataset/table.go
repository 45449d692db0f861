package dataset

import (
	"cmp"
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/delimited"
	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

// tableRow is a row of a text file or a workbook. Its cells are reused.
type tableRow struct {
	line  int32
	cells []Cell
	err   error
}

// header is the row that looks most like column names.
type header struct {
	line  int32
	names []string
	known int // roles among the names; 0 if none of them marks the rows
	score int
}

// headerWithin is how many rows with text are searched for the header.
const headerWithin = 50

func (s *set) findHeader(rows iter.Seq[tableRow]) header {
	var best header
	seen, widest, cells := 0, 0, 0
	for row := range rows {
		h, filled := header{line: row.line}, 0
		var found [roles]bool
		marked := false
		for _, cell := range row.cells {
			name := strings.TrimSpace(cell.Text)
			h.names = append(h.names, name)
			if name == "" {
				continue
			}
			filled++
			if len(name) > 200 {
				continue
			}
			if m := s.vocab.meaning(name); m.role != other && !found[m.role] {
				found[m.role], marked = true, marked || s.vocab.marks(m)
				h.known++
				if h.score++; len(name) > 1 { // "Q" and "A" prove little
					h.score += 10 - m.tier
				}
			}
		}
		// One known word below a row as wide is data under a header that we do not know.
		if !marked || (h.known == 1 || h.score == h.known) && filled > 1 && widest >= filled && s.vocab.named[question] == "" {
			h.known, h.score = 0, 0
		}
		// Only a wider row can take the place of a convincing header.
		if h.score > best.score && best.known < 2 || h.score >= best.score && filled > widest {
			best = h
		}
		widest = max(widest, filled)
		if filled > 0 || row.err != nil {
			seen++
		}
		if cells += 1 + len(row.cells); seen == headerWithin || cells > 1<<18 {
			break
		}
	}
	return best
}

func (s *set) fromDelimited(text string, tabs bool) {
	separators := ",;\t|"
	if tabs {
		separators = "\t,;|"
	}
	// Excel takes its separator from such a first line.
	if first, _, _ := strings.Cut(text, "\n"); len(first) == 5 && strings.EqualFold(first[:4], "sep=") && first[4] != '"' {
		separators, text = first[4:], text[5:]
	}
	var best header
	var rows iter.Seq[tableRow]
	for i := range len(separators) {
		candidate := delimitedRows(text, separators[i])
		h := s.findHeader(candidate)
		if i == 0 || h.score > best.score || h.score == best.score && len(h.names) > len(best.names) && (h.score > 0 || h.line <= best.line) {
			best, rows = h, candidate
		}
	}
	s.fromTable(best, rows)
}

func delimitedRows(text string, sep byte) iter.Seq[tableRow] {
	return func(yield func(tableRow) bool) {
		var cells []Cell
		for row := range delimited.Rows(text, sep) {
			cells = cells[:0]
			for _, text := range row.Cells {
				cells = append(cells, Cell{Text: text})
			}
			if !yield(tableRow{int32(row.Line), cells, row.Err}) {
				return
			}
		}
	}
}

func sheetRows(sheet Sheet) iter.Seq[tableRow] {
	return func(yield func(tableRow) bool) {
		for i, cells := range sheet.Rows {
			if !yield(tableRow{line: int32(i + 1), cells: cells}) {
				return
			}
		}
	}
}

func (s *set) fromWorkbook(sheets []Sheet) {
	var names, marked, sure []string
	headers := make([]header, len(sheets))
	for i, sheet := range sheets {
		names, headers[i] = append(names, sheet.Name), s.findHeader(sheetRows(sheet))
		if headers[i].known > 0 {
			marked = append(marked, sheet.Name)
		}
		if headers[i].known > 1 {
			sure = append(sure, sheet.Name)
		}
	}
	candidates := marked
	switch {
	case s.part != "" || len(marked) == 0 && len(names) == 1:
		candidates = names
	case len(sure) == 1 && len(marked) > 1:
		candidates = sure
		s.warn(0, "read only sheet %s, though %s each have a question column", quote(sure[0]), quoteAll(marked))
	case len(marked) == 0:
		s.fail(0, "no sheet has a header that names its questions (found the sheets %s)", quoteAll(names))
		return
	}
	if name, ok := s.pickPart("sheet", candidates); ok {
		i := slices.Index(names, name)
		s.sheet = name
		s.fromTable(headers[i], sheetRows(sheets[i]))
	}
}

// pickPart chooses among the sheets or lists that could hold the rows.
func (s *set) pickPart(kind string, names []string) (string, bool) {
	want := s.part
	s.part = ""
	switch i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, want) }); {
	case want != "" && i >= 0:
		return names[i], true
	case want != "":
		s.fail(0, "there is no %s %s (found %s)", kind, quote(want), quoteAll(names))
	case len(names) == 1:
		return names[0], true
	case s.vocab.answers:
		s.fail(0, "the %ss %s could each hold the answers; keep one", kind, quoteAll(names))
	default:
		s.fail(0, "the %ss %s could each hold the questions; choose with golden.Columns{Sheet: %s}", kind, quoteAll(names), quote(names[0]))
	}
	return "", false
}

func (s *set) fromTable(h header, rows iter.Seq[tableRow]) {
	s.table = true
	asserts := false
	for _, name := range h.names {
		if isAssertionColumn(name) {
			asserts = true
		} else if name != "" {
			s.column(name, h.line)
		}
	}
	again := headerMatcher(h.names)
	values, trailing := survey(rows, h)
	if values > syntax.MaxValues {
		s.fail(0, "%s", syntax.TooMany(0).Cause)
		return
	}
	var items []syntax.Value
	for row := range rows {
		if row.err != nil && (row.line > h.line || h.known == 0) {
			s.fail(row.line, "%v", row.err)
		}
		if row.line <= h.line || filler(row.cells, h.names) {
			continue
		}
		if header, inOrder := again(row.cells); header {
			if !inOrder {
				s.fail(row.line, "the header comes again with its columns in another order; give all rows one order")
			}
			continue
		}
		// An empty extra cell counts too: an unquoted comma may have pushed it out.
		if extra := row.cells[min(len(h.names), len(row.cells)):]; s.sheet == "" && h.known > 0 && len(extra) > 0 &&
			(!trailing || slices.ContainsFunc(extra, hasText)) {
			s.fail(row.line, "the row has %d cells and the header has %d; a cell with the separator in it needs quotes", len(row.cells), len(h.names))
			continue
		}
		items = s.cellValues(items[:0], row, h.names)
		if len(items) == 0 {
			continue
		}
		v := syntax.Value{Kind: syntax.Object, Line: row.line, Items: slices.Clone(items)}
		if asserts {
			v = s.fromPromptfooRow(v)
		}
		s.rows = append(s.rows, v)
	}
}

// filler reports whether a row is empty, a rule of dashes or the header again.
func filler(cells []Cell, names []string) bool {
	empty, repeat := true, true
	for i, cell := range cells {
		text := strings.TrimSpace(strings.TrimPrefix(cell.Text, "\ufeff"))
		empty = empty && cell.Err == nil && strings.Trim(text, "-:") == ""
		repeat = repeat && (i < len(names) && text == names[i] || i >= len(names) && text == "")
	}
	return empty || repeat
}

// headerMatcher recognises the header of a second table that was pasted below
// the first, whatever its spelling and order.
func headerMatcher(names []string) func([]Cell) (header, inOrder bool) {
	keys, known := make([]string, len(names)), map[string]bool{}
	for i, name := range names {
		keys[i] = keyOf(name)
		known[keys[i]] = true
	}
	return func(cells []Cell) (header, inOrder bool) {
		var first string
		inOrder = true
		for i, cell := range cells {
			if !hasText(cell) {
				continue
			}
			key := keyOf(cell.Text)
			if !known[key] || key == "" {
				return false, false
			}
			first = cmp.Or(first, key)
			header = header || key != first // one name alone may be a question
			inOrder = inOrder && i < len(keys) && key == keys[i]
		}
		return header, inOrder
	}
}

// survey counts a table's values before they take any memory, and reports
// whether every row is wider than the header by as much.
func survey(rows iter.Seq[tableRow], h header) (values int, trailing bool) {
	width, trailing := 0, true
	for row := range rows {
		values++
		for _, cell := range row.cells {
			if cell.Text != "" {
				values++
			}
		}
		if values > syntax.MaxValues {
			break
		}
		if trailing && row.line > h.line && !filler(row.cells, h.names) {
			trailing = len(row.cells) > len(h.names) && (width == 0 || len(row.cells) == width)
			width = len(row.cells)
		}
	}
	return values, trailing
}

func hasText(c Cell) bool { return strings.TrimSpace(c.Text) != "" }

func (s *set) cellValues(items []syntax.Value, row tableRow, names []string) []syntax.Value {
	for i, cell := range row.cells {
		v := syntax.Value{Kind: syntax.String, Line: row.line, Text: strings.TrimSpace(cell.Text)}
		if v.Text == "" && cell.Err == nil {
			continue
		}
		if i < len(names) {
			v.Key = names[i]
		}
		if i == 0 && (v.Key == "" || v.Key == "Unnamed: 0") && isIndex(v.Text) {
			continue // the row numbers that pandas writes
		}
		if v.Key == "" {
			v.Key = fmt.Sprintf("column %d", i+1)
		}
		switch v.Text {
		case "#N/A", "#REF!", "#NAME?", "#VALUE!", "#DIV/0!", "#NUM!", "#NULL!", "#ERROR!", "#SPILL!":
			v.Doubt = &syntax.Doubt{Why: v.Text + " is a spreadsheet's error, not a value", Fatal: true}
		}
		if cell.Err != nil {
			v.Doubt = &syntax.Doubt{Why: cell.Err.Error(), Fatal: true}
		}
		v.Text = textfile.Newlines(v.Text)
		items = append(items, v)
	}
	return items
}

func isIndex(s string) bool { return s != "" && stem(s) == "" }
