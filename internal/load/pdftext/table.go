package pdftext

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

// findColumns returns the columns of the fullest rows, or nil if the rows do not
// line up, as the wide gaps in justified text do not.
func findColumns(rows []row) (columns []box) {
	fullest := 0
	for _, r := range rows {
		if len(r.cells) > len(columns) {
			columns, fullest = make([]box, len(r.cells)), 0
		}
		if len(r.cells) < len(columns) {
			continue
		}
		for i, c := range r.cells {
			if fullest == 0 {
				columns[i] = c.box
			}
			columns[i] = columns[i].union(c.box)
		}
		fullest++
	}
	size := rows[0].cells[0].lines[0].size
	for i := 1; i < len(columns); i++ {
		if columns[i].left-columns[i-1].right < size/2 {
			return nil
		}
	}
	// A row with a cell across columns is allowed, but is no sign of a table.
	aligned, across := 0, 0
	for _, r := range rows {
		if !r.isUnder(columns) {
			across++
		} else if len(r.cells) > 1 {
			aligned++
		}
	}
	if aligned < 2 || fullest < 2 && across > 0 {
		return nil
	}
	return columns
}

func overlapped(columns []box, b box) (indexes []int) {
	for i, column := range columns {
		if column.overlap(b) > 0 {
			indexes = append(indexes, i)
		}
	}
	return indexes
}

// fit gives each row a cell for each column.
func fit(rows []row, columns []box) {
	for i, r := range rows {
		cells := make([]cell, len(columns))
		for _, c := range r.cells {
			at := slices.Index(columns, slices.MaxFunc(columns, func(a, b box) int { return cmp.Compare(a.overlap(c.box), b.overlap(c.box)) }))
			if under := overlapped(columns, c.box); len(under) > 1 && cells[under[0]].lines == nil {
				at = under[0]
			}
			for _, l := range c.lines {
				l.wrapped = true
				cells[at].lines = append(cells[at].lines, l)
			}
		}
		rows[i].cells = cells
	}
}

// isStretched recognises justified lines in a narrow column: single words,
// evenly spread up to one right edge, that do not all start as names or numbers do.
func isStretched(rows []row) bool {
	const maxSpace = 6 // ems
	lower := false
	for _, r := range rows {
		if len(r.cells) == 1 {
			continue
		}
		if size := r.cells[0].lines[0].size; math.Abs(r.right-rows[0].right) > size/2 || r.gapBefore(1) > maxSpace*size {
			return false
		}
		for i, c := range r.cells {
			l := c.lines[0]
			if strings.Contains(l.text, " ") || i > 0 && math.Abs(r.gapBefore(i)-r.gapBefore(1)) > l.size/3 {
				return false
			}
			lower = lower || startsLower(l.text)
		}
	}
	return lower
}

func (r row) gapBefore(cell int) float64 {
	return r.cells[cell].lines[0].left - r.cells[cell-1].lines[0].right
}

// isProse recognises columns of text that were drawn across the page, line by
// line: each has long lines, and many of them start within a sentence.
func isProse(rows []row) bool {
	const minRows, minWords = 3, 4
	for column := range rows[0].cells {
		var lines, words, goOn int
		for _, r := range rows {
			for _, l := range r.cells[column].lines {
				lines, words = lines+1, words+1+strings.Count(l.text, " ")
				if startsLower(l.text) {
					goOn++
				}
			}
		}
		if lines < minRows || lines > len(rows)*3/2 || words < minWords*lines || 3*goOn < lines {
			return false
		}
	}
	return true
}

// grid is a table.
type grid struct {
	columns []box
	rows    []row
}

// resume takes the rest of the table from the start of the next page, and returns the other lines.
// height is that of the page before.
func (g *grid) resume(lines []line, height float64) []line {
	if !g.ranOutOfRoom(lines, height) {
		return lines
	}
	// The page may have ended within a cell.
	for last := g.rows[len(g.rows)-1]; len(lines) > 0; lines = lines[1:] {
		l := lines[0]
		under := overlapped(g.columns, l.box())
		if _, isRow := findRow(lines); isRow || len(under) != 1 || under[0] == 0 {
			break
		}
		c := &last.cells[under[0]]
		if len(c.lines) == 0 || !sameSize(c.lines[0].size, l.size) || math.Abs(c.lines[0].left-l.left) > l.size ||
			amountPattern.MatchString(l.text) && amountPattern.MatchString(c.lines[len(c.lines)-1].text) {
			break
		}
		l.wrapped = true
		c.lines = append(c.lines, l)
	}
	rows := findRows(lines)
	taken := 0
	for _, r := range rows {
		if taken += r.lines; len(r.cells) > len(g.columns) || !r.isUnder(g.columns) {
			return lines
		}
	}
	switch {
	case len(rows) == 0:
	case rows[0].text() == g.rows[0].text(): // the header again
		rows = rows[1:]
	case rows[0].isHeaderAfter(g.rows[len(g.rows)-1]):
		return lines
	}
	fit(rows, g.columns)
	g.rows = append(g.rows, rows...)
	return lines[taken:]
}

// ranOutOfRoom reports whether the row that next starts with had no room under the table.
func (g *grid) ranOutOfRoom(next []line, height float64) bool {
	const filled = 0.7 // of a page's height, which leaves room for the margin and some footnotes
	bottom := g.rows[len(g.rows)-1].bottom
	if rows := findRows(next); len(rows) > 0 {
		first := rows[0]
		if len(rows) > 1 && first.text() == g.rows[0].text() {
			first = rows[1]
		}
		bottom += first.bottom - first.top
	}
	return bottom > filled*height
}

// isUnder reports whether no cell runs across columns.
func (r row) isUnder(columns []box) bool {
	return !slices.ContainsFunc(r.cells, func(c cell) bool { return len(overlapped(columns, c.box)) > 1 })
}

func (r row) text() string {
	var text strings.Builder
	for _, c := range r.cells {
		for _, l := range c.lines {
			text.WriteString(l.text + " ")
		}
	}
	return text.String()
}

func (r row) isBold() bool {
	return !slices.ContainsFunc(r.cells, func(c cell) bool { return len(c.lines) > 0 && !c.lines[0].bold })
}
