package pdftext

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"unicode"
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
	if end := nextRowStart(lines[:r.lines]); end < r.lines {
		return findRow(lines[:end])
	}
	isContents := slices.ContainsFunc(lines[:r.lines], func(l line) bool { return l.hasLeader })
	return r, len(r.cells) > 1 && r.isLevel(first.size) && !isContents
}

// nextRowStart finds a value that seems to be a further line of a cell, but is
// in a row that starts with empty cells. It returns len(lines) if there is none.
func nextRowStart(lines []line) int {
	bottom := lines[0].baseline
	for i := 1; i < len(lines); i++ {
		l := lines[i]
		if l.baseline > bottom+l.size/2 && l.left > lines[0].right && l.box().overlap(lines[i-1].box()) > 0 && areTwoValues(lines[i-1], l) &&
			!slices.ContainsFunc(lines[i:], func(o line) bool { return o.baseline < l.baseline-l.size/3 }) {
			return i
		}
		bottom = max(bottom, l.baseline)
	}
	return len(lines)
}

var amountPattern = regexp.MustCompile(`^[-−+(]?\p{Sc}? ?\d(?:[\d.,:]*\d)? ?[%)\p{Sc}]?$`)

// areTwoValues reports whether l is no sequel to the line above: they are two
// numbers, or two words further apart than the lines of a paragraph.
func areTwoValues(above, l line) bool {
	const padded = 1.45 // ems
	return amountPattern.MatchString(above.text) && amountPattern.MatchString(l.text) ||
		l.baseline-above.baseline > padded*l.size && !strings.Contains(above.text+l.text, " ") && !startsLower(l.text)
}

// isLevel reports whether the first cell is level with the second at the top or in the middle, or starts below it.
func (r row) isLevel(size float64) bool {
	a, b := r.cells[0], r.cells[1]
	return a.top > b.top-0.6*size || math.Abs(a.top+a.bottom-b.top-b.bottom) < size/2
}

// findRows returns the rows, one under the other, that lines start with. After
// the first, a row may have one cell, if it keeps the table's columns and spacing.
func findRows(lines []line) (rows []row) {
	const maxRowGap, slack = 4, 0.3 // ems
	var columns []box               // the cells of the fullest row
	var spacing float64             // between the last two rows
	sure := 0                       // rows[:sure] ends with one of several cells
	for len(lines) > 0 && len(rows)-sure <= maxCellLines {
		l := lines[0]
		r, several := findRow(lines)
		if !several {
			r = row{box: l.box(), cells: []cell{{l.box(), lines[:1]}}, page: l.page, lines: 1}
		}
		if len(rows) == 0 && !several {
			break
		}
		if len(rows) > 0 {
			last := &rows[len(rows)-1]
			down := r.top - last.bottom
			if down <= 0 || down > maxRowGap*l.size || !several && !last.admits(l, columns) {
				break
			}
			if c := &last.cells[len(last.cells)-1]; !several && down < spacing-slack*l.size && c.overlap(l.box()) > 0 {
				c.box, c.lines = c.union(l.box()), c.lines[:len(c.lines)+1]
				last.box, last.lines, lines = last.union(l.box()), last.lines+1, lines[1:]
				continue
			}
			inStep := len(rows) == 1 || math.Abs(down-spacing) <= slack*l.size
			if several && sure == len(rows) {
				if r.overlap(last.box) <= 0 && r.overlap(rows[0].box) <= 0 {
					break
				}
			} else if !inStep || several && (!r.isUnder(columns) || sure > 1 && r.isHeaderAfter(rows[sure-1])) {
				break
			}
			spacing = down
		}
		if rows, lines = append(rows, r), lines[r.lines:]; several {
			sure = len(rows)
		}
		if len(r.cells) > len(columns) {
			columns = columns[:0]
			for _, c := range r.cells {
				columns = append(columns, c.box)
			}
		}
	}
	if sure < len(rows) && startsText(rows[sure:], lines, spacing) {
		return rows[:sure]
	}
	return rows
}

// admits reports whether a line under r is set like it, and in one of the columns.
func (r row) admits(l line, columns []box) bool {
	under := len(overlapped(columns, l.box()))
	return sameSize(l.size, r.cells[0].lines[0].size) && !l.hasLeader && !markerPattern.MatchString(l.text) &&
		(under == 1 || under == 0 && l.box().overlap(r.box) > 0)
}

// startsText reports whether the rows of one cell that end a table are rather the start of what follows it.
func startsText(rows []row, rest []line, spacing float64) bool {
	first, last := rows[0].cells[0].lines[0], rows[len(rows)-1]
	if amountPattern.MatchString(first.text) {
		return false
	}
	return first.bold || endsSentence(strings.TrimSpace(last.text())) || captionPattern.MatchString(first.text) ||
		len(rest) > 0 && rest[0].baseline > last.bottom && rest[0].baseline-last.bottom < spacing+first.size/3
}

// isHeaderAfter reports whether r starts another table than the one with the row
// before: it is bold, or it has only words, also where that row has numbers.
func (r row) isHeaderAfter(before row) bool {
	hasDigit := func(text string) bool { return strings.ContainsAny(text, "0123456789") }
	if r.isBold() || hasDigit(r.text()) {
		return r.isBold()
	}
	return slices.ContainsFunc(before.cells, func(c cell) bool {
		return len(c.lines) == 1 && hasDigit(c.lines[0].text) && len(strings.Fields(c.lines[0].text)) <= 2 &&
			slices.ContainsFunc(r.cells, func(o cell) bool {
				return o.overlap(c.lines[0].box()) > -c.lines[0].size && strings.ContainsFunc(o.lines[0].text, unicode.IsUpper)
			})
	})
}
