package pdftext

import (
	"cmp"
	"math"
	"slices"
	"strings"
)

const (
	maxCellLines = 15
	maxColumns   = 64
)

type cell struct {
	box
	lines []line
}

type row struct {
	box
	cells []cell
	page  int
	lines int // how many of the page's it takes
}

// findRow returns the row of two or more cells that lines start with. A cell's
// lines are drawn one after the other, and then those of the cell to its right.
func findRow(lines []line) (row, bool) {
	first := lines[0]
	r := row{box: first.box(), cells: []cell{{first.box(), lines[:1]}}, page: first.page, lines: 1}
gather:
	for ; r.lines < len(lines) && len(r.cells) <= maxColumns; r.lines++ {
		above, l, n := lines[r.lines-1], lines[r.lines], len(r.cells)
		c := &r.cells[n-1]
		leading := 2.1 // between the paragraphs of a cell
		if n == 1 {
			leading = 1.6 // less, as the first cell may be the end of the text above
		}
		switch {
		case l.left > c.right && l.baseline < r.bottom+l.size && l.baseline > r.top-maxCellLines*l.size/2:
			r.cells = append(r.cells, cell{l.box(), lines[r.lines : r.lines+1]})
		case len(c.lines) < maxCellLines && l.isBelow(above, leading) && sameSize(l.size, above.size) && (n == 1 || l.left > r.cells[n-2].right):
			c.box, c.lines = c.union(l.box()), c.lines[:len(c.lines)+1]
		default:
			break gather
		}
		r.box = r.union(l.box())
	}
	isContents := slices.ContainsFunc(lines[:r.lines], func(l line) bool { return l.hasLeader })
	return r, len(r.cells) > 1 && r.isLevel(first.size) && !isContents
}

// isLevel reports whether the first cell is level with the second at the top or in the middle, or starts below it.
func (r row) isLevel(size float64) bool {
	a, b := r.cells[0], r.cells[1]
	return a.top > b.top-0.6*size || math.Abs(a.top+a.bottom-b.top-b.bottom) < size/2
}

// findRows returns the rows, one under the other, that lines start with.
func findRows(lines []line) (rows []row) {
	const maxRowGap = 4 // ems
	for len(lines) > 0 {
		r, ok := findRow(lines)
		if !ok {
			break
		}
		if n := len(rows); n > 0 {
			if down := r.top - rows[n-1].bottom; down <= 0 || down > maxRowGap*lines[0].size || r.overlap(rows[n-1].box) <= 0 {
				break
			}
		}
		rows, lines = append(rows, r), lines[r.lines:]
	}
	return rows
}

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
	aligned := 0
	for _, r := range rows {
		if r.isUnder(columns) {
			aligned++
		}
	}
	if aligned < 2 || fullest < 2 && aligned < len(rows) {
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
func (g *grid) resume(lines []line) []line {
	// The page may have ended within a cell.
	for last := g.rows[len(g.rows)-1]; len(lines) > 0; lines = lines[1:] {
		l := lines[0]
		under := overlapped(g.columns, l.box())
		if _, isRow := findRow(lines); isRow || len(under) != 1 || under[0] == 0 {
			break
		}
		c := &last.cells[under[0]]
		if len(c.lines) == 0 || !sameSize(c.lines[0].size, l.size) || math.Abs(c.lines[0].left-l.left) > l.size {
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
	case rows[0].isBold(): // another table's
		return lines
	}
	fit(rows, g.columns)
	g.rows = append(g.rows, rows...)
	return lines[taken:]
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
