package htmltext

import (
	"math"
	"slices"

	"golang.org/x/net/html/atom"

	"github.com/ragtest/ragtest/internal/load/mdblock"
)

const (
	// maxColumns is how far to the right spans are followed.
	maxColumns = 256
	// longestRepeated is the most bytes that a spanning cell repeats. A longer one is padded.
	longestRepeated = 500
	// longestDataCell is the most tokens in a cell that is still a value, and no part of the page's layout.
	longestDataCell = 200
)

// spanBudget is how many bytes spans may add to a page, in text and again in
// padding, so that the text stays linear in the source.
func spanBudget(source string) int { return 4*len(source) + 16<<10 }

type table struct {
	element   *token
	listsCode bool // it only sets line numbers beside code
	laysOut   bool // a heading or another table broke one of its rows
	row       int  // the number of the open row, from 1
	inRow     bool
	widest    int    // the most columns in a row so far
	spans     []span // by column
	cell      *token // the open one
	cellAt    int32  // its place
	columns   int    // that the open cell covers
}

// A span is a cell that reaches down into later rows.
type span struct {
	text    string
	lastRow int
}

// reachesRow reports whether a cell from above reaches into the open row.
func (t *table) reachesRow() bool {
	return slices.ContainsFunc(t.spans, func(s span) bool { return s.lastRow >= t.row })
}

// table returns the innermost open table. Cells outside any have one too.
func (c *converter) table() *table { return &c.tables[len(c.tables)-1] }

// inDataCell reports whether the open cell is a value under a header, which must stay in its row.
func (c *converter) inDataCell() bool {
	t := c.table()
	return t.cell != nil && c.cells > 0 && t.element.number > 1 && t.element.holds.has(headerCell) && c.at < t.cell.end && t.cell.end-t.cellAt <= longestDataCell
}

func (c *converter) openTable(i int32) {
	e := &c.tokens[i]
	if c.inDataCell() {
		c.flatUntil = e.end
		c.gap(space)
		return
	}
	c.breakRow()
	c.gap(paragraph)
	c.rows = 0
	c.tables = append(c.tables, table{element: e, row: 1, listsCode: c.listsCode(i)})
	if c.table().listsCode && !e.holds.has(preformatted) { // a row for each line
		c.openPre(e.end)
	}
}

// listsCode reports whether table i begins with a cell of line numbers and one of code.
func (c *converter) listsCode(i int32) bool {
	e := &c.tokens[i]
	if e.holds.has(headerCell) || e.number != 2 {
		return false
	}
	for i++; i < e.end && c.tokens[i].atom != atom.Table; i++ {
		if first := &c.tokens[i]; first.atom == atom.Td {
			second := c.nextCell(first)
			return second != nil && first.isGutterCell() &&
				(second.traits.has(codeCell) || second.holds.has(preformatted) && first.holds.has(digits))
		}
	}
	return false
}

// nextCell returns the cell after one in its row, or nil.
func (c *converter) nextCell(cell *token) *token {
	for i := cell.end; i < c.tokens[cell.parent].end; i = c.tokens[i].end {
		if e := &c.tokens[i]; e.kind == startTag && isCell(e.atom) {
			return e
		}
	}
	return nil
}

func (c *converter) closeTable(e *token) {
	c.closeRow()
	c.gap(paragraph)
	if c.table().element == e {
		c.tables = c.tables[:len(c.tables)-1]
	}
}

// closeRowGroup ends a thead, tbody or tfoot, which no cell reaches out of.
func (c *converter) closeRowGroup() {
	if t := c.table(); len(t.spans) > 0 || t.cell != nil && t.cell.rows != unset {
		c.closeRow()
		t.spans = nil
	}
}

func (c *converter) openCell(i int32) {
	t, e := c.table(), &c.tokens[i]
	if t.listsCode {
		return
	}
	c.closeCell()
	t.inRow = true
	for c.cells < len(t.spans) && t.spans[c.cells].lastRow >= t.row {
		if !c.fill(t.spans[c.cells].text) {
			break
		}
	}
	t.cell, t.cellAt, t.columns = e, i, max(min(int(e.number), maxColumns-c.cells), 1)
	if t.columns > 1 && c.nextCell(e) == nil {
		// Authors write colspan=100 for "the rest of the row".
		rest := int(t.element.number)
		if t.widest > 0 {
			rest = max(t.widest, rest) - c.cells
		}
		t.columns = max(min(t.columns, rest), 1)
		if c.cells == 0 && (e.rows == unset || e.rows == 1) && !t.reachesRow() {
			t.columns = 1 // a title or a note, which is no value of each column
		}
	}
	c.cell()
	c.escapePipes = c.inDataCell()
}

// closeCell repeats the open cell in the other columns that it covers, and keeps it for the rows below.
func (c *converter) closeCell() {
	t := c.table()
	e := t.cell
	t.cell, c.escapePipes = nil, false
	if e == nil || t.laysOut {
		return
	}
	text, first := c.cellText(), c.cells-1
	if len(text) > longestRepeated {
		text = ""
	}
	lastRow := t.row + int(e.rows) - 1
	if e.rows == 0 {
		lastRow = math.MaxInt
	}
	for column := first; column < first+t.columns; column++ {
		if column > first && !c.fill(text) {
			return
		}
		if lastRow > t.row && column < maxColumns {
			t.spans = append(t.spans, make([]span, max(column+1-len(t.spans), 0))...)
			t.spans[column] = span{text, lastRow}
		}
	}
}

// fill writes a cell that a span covers, and reports whether the budget let it.
func (c *converter) fill(text string) bool {
	if c.rows == 0 {
		c.padBudget -= len("| --- ") // its share of the rule under the first row
	}
	if c.padBudget -= len("| "); c.padBudget < 0 {
		return false
	}
	c.cell()
	if text != "" && len(text) <= c.repeatBudget {
		c.repeatBudget -= len(text)
		c.write(text)
	}
	return true
}

// breakRow ends a row at a heading or a table inside it. Such a table lays out the page.
func (c *converter) breakRow() {
	if t := c.table(); c.cells > 0 {
		t.laysOut, t.spans = true, nil
		c.closeRow()
	}
}

func (c *converter) openRow() {
	c.closeRow()
	c.table().inRow = true
}

func (c *converter) closeRow() {
	c.closeCell()
	t := c.table()
	if c.cells > 0 {
		c.fillRow(t)
		c.writeRowEnd()
	}
	if t.inRow {
		t.row, t.inRow = t.row+1, false
	}
}

// fillRow writes the cells that reach down past the row's last one.
func (c *converter) fillRow(t *table) {
	for len(t.spans) > 0 && t.spans[len(t.spans)-1].lastRow < t.row {
		t.spans = t.spans[:len(t.spans)-1]
	}
	for c.cells < len(t.spans) {
		var text string
		if s := t.spans[c.cells]; s.lastRow >= t.row {
			text = s.text
		}
		if !c.fill(text) {
			break
		}
	}
	t.widest = max(t.widest, c.cells)
}

func (c *converter) writeRowEnd() {
	if c.marker = ""; c.pendingCells < c.cells { // the row has text
		c.words(" |")
		if c.rows++; c.rows == 1 {
			c.gap(line)
			c.write(mdblock.HeaderRule(c.cells))
		}
	}
	c.cells, c.pendingCells = 0, 0
	c.gap(line)
}

func (c *converter) cell() {
	if c.cells++; c.cells == 1 {
		c.gap(line)
	}
	c.gap(space)
	c.marker = ""
	c.pendingCells++
}

// cellText returns what the open cell has written.
func (c *converter) cellText() string {
	if c.pendingCells > 0 {
		return ""
	}
	return c.out.String()[c.cellStart:]
}
