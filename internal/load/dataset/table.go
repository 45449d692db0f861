package dataset

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/syntax"
	"github.com/ragtest/ragtest/internal/load/textfile"
)

func (l *loader) fromDelimited(text string, tabs bool) {
	separators := ",;\t|"
	if tabs {
		separators = "\t,;|"
	}
	// Excel takes its separator from such a first line.
	if first, _, _ := strings.Cut(text, "\n"); len(first) == 5 && strings.EqualFold(first[:4], "sep=") && first[4] != '"' {
		separators, text = first[4:], text[5:]
	}
	var best header
	var rows iter.Seq[syntax.Row]
	for i := range len(separators) {
		candidate := syntax.CSV(text, separators[i])
		h := l.findHeader(candidate)
		if i == 0 || h.score > best.score || h.score == best.score && len(h.names) > len(best.names) && (h.score > 0 || h.line <= best.line) {
			best, rows = h, candidate
		}
	}
	if !l.refuseConflictRows(text, rows) && !l.refuseMarkerRows(text, best, rows) {
		l.fromTable(best, rows)
	}
}

func (l *loader) fromWorkbook(sheets []Sheet) {
	var names, withMainField, withSeveralRoles []string
	headers := make([]header, len(sheets))
	for i, sheet := range sheets {
		names, headers[i] = append(names, sheet.Name), l.findHeader(slices.Values(sheet.Rows))
		if headers[i].knownRoles > 0 {
			withMainField = append(withMainField, sheet.Name)
		}
		if headers[i].knownRoles > 1 {
			withSeveralRoles = append(withSeveralRoles, sheet.Name)
		}
	}
	candidates := withMainField
	switch {
	case l.wantedPart != "" || len(withMainField) == 0 && len(names) == 1:
		candidates = names
	case len(withSeveralRoles) == 1 && len(withMainField) > 1:
		candidates = withSeveralRoles
		l.warn(0, "read only sheet %s, though %s each have a question column", quote(withSeveralRoles[0]), quoteAll(withMainField))
	case len(withMainField) == 0:
		l.fail(0, "no sheet has a header that names its questions (found the sheets %s)", quoteAll(names))
		return
	}
	if name, ok := l.pickPart("sheet", candidates); ok {
		i := slices.Index(names, name)
		l.sheet = name
		l.fromTable(headers[i], slices.Values(sheets[i].Rows))
	}
}

// pickPart chooses among the sheets or lists that could hold the rows.
func (l *loader) pickPart(kind string, names []string) (string, bool) {
	want := l.wantedPart
	l.wantedPart = ""
	switch i := slices.IndexFunc(names, func(n string) bool { return strings.EqualFold(n, want) }); {
	case want != "" && i >= 0:
		return names[i], true
	case want != "":
		l.fail(0, "there is no %s %s (found %s)", kind, quote(want), quoteAll(names))
	case len(names) == 1:
		return names[0], true
	case l.vocab.answers:
		l.fail(0, "the %ss %s could each hold the answers; keep one", kind, quoteAll(names))
	default:
		l.fail(0, "the %ss %s could each hold the questions; choose with golden.Columns{Sheet: %s}", kind, quoteAll(names), quote(names[0]))
	}
	return "", false
}

func (l *loader) fromTable(h header, rows iter.Seq[syntax.Row]) {
	l.fromCells = true
	asserts := false
	for _, name := range h.names {
		if isAssertionColumn(name) {
			asserts = true
		} else if name != "" {
			l.column(name, h.line)
		}
	}
	again := headerMatcher(h.names)
	values, trailing := measureTable(rows, h)
	if values > syntax.MaxValues {
		l.fail(0, "%s", syntax.TooManyValues(0).Cause)
		return
	}
	var items []syntax.Value
	for row := range rows {
		if row.Err != nil && (row.Line > h.line || h.knownRoles == 0) {
			l.fail(row.Line, "%v", row.Err)
		}
		if row.Line <= h.line || isFillerRow(row.Cells, h.names) {
			continue
		}
		if header, inOrder := again(row.Cells); header {
			if !inOrder {
				l.fail(row.Line, "the header comes again with its columns in another order; give all rows one order")
			}
			continue
		}
		// An empty extra cell counts too: an unquoted comma may have pushed it out.
		if extra := row.Cells[min(len(h.names), len(row.Cells)):]; l.sheet == "" && h.knownRoles > 0 && len(extra) > 0 &&
			(!trailing || slices.ContainsFunc(extra, hasText)) {
			l.fail(row.Line, "the row has %d cells and the header has %d; a cell with the separator in it needs quotes", len(row.Cells), len(h.names))
			continue
		}
		items = l.cellValues(items[:0], row, h.names)
		if len(items) == 0 {
			continue
		}
		v := syntax.Value{Kind: syntax.Object, Line: row.Line, Items: slices.Clone(items)}
		if asserts {
			v = l.fromPromptfooRow(v)
		}
		l.rows = append(l.rows, v)
	}
}

// isFillerRow reports whether a row is empty, a rule of dashes or the header again.
func isFillerRow(cells []syntax.Cell, names []string) bool {
	empty, repeat := true, true
	for i, cell := range cells {
		text := strings.TrimSpace(strings.TrimPrefix(cell.Text, "\ufeff"))
		empty = empty && cell.Err == nil && strings.Trim(text, "-:") == ""
		repeat = repeat && (i < len(names) && text == names[i] || i >= len(names) && text == "")
	}
	return empty || repeat
}

// measureTable counts a table's values before they take any memory, and reports
// whether every row is wider than the header by as much.
func measureTable(rows iter.Seq[syntax.Row], h header) (values int, trailing bool) {
	width, trailing := 0, true
	for row := range rows {
		values++
		for _, cell := range row.Cells {
			if cell.Text != "" {
				values++
			}
		}
		if values > syntax.MaxValues {
			break
		}
		if trailing && row.Line > h.line && !isFillerRow(row.Cells, h.names) {
			trailing = len(row.Cells) > len(h.names) && (width == 0 || len(row.Cells) == width)
			width = len(row.Cells)
		}
	}
	return values, trailing
}

func hasText(c syntax.Cell) bool { return strings.TrimSpace(c.Text) != "" }

func (l *loader) cellValues(items []syntax.Value, row syntax.Row, names []string) []syntax.Value {
	for i, cell := range row.Cells {
		v := syntax.Value{Kind: syntax.String, Line: row.Line, Text: strings.TrimSpace(cell.Text)}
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

func isIndex(s string) bool { return s != "" && trimNumber(s) == "" }
