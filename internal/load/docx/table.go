package docx

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/mdblock"
)

// maxSpan is the most columns that Word gives a table.
const maxSpan = 63

type cell struct {
	blocks    []block
	span      int
	fromAbove bool // it is merged with the cell above
	fromLeft  bool
}

// appendTable appends a table and then the notes that it cites.
func (c *converter) appendTable(blocks []block, tbl *node) []block {
	rows := c.cells(tbl)
	if laysOutPage(rows) {
		for _, cell := range slices.Concat(rows...) {
			blocks = append(blocks, cell.blocks...)
		}
		return blocks
	}
	var grid [][]string
	var above []string
	var notes []block
	for _, cells := range rows {
		var row []string
		for _, cell := range cells {
			var own []block
			for _, b := range cell.blocks {
				if b.kind == note {
					notes = append(notes, b)
				} else {
					own = append(own, b)
				}
			}
			// A merged cell is repeated, so that each row can be read alone and each value is under its header.
			text := flatten(own)
			switch {
			case text == "" && cell.fromAbove && len(row) < len(above):
				text = above[len(row)]
			case text == "" && cell.fromLeft && len(row) > 0:
				text = row[len(row)-1]
			}
			if len(cells) == 1 { // a title across the table
				cell.span = 1
			}
			if c.room -= cell.span * (len(text) + len("|  ")); c.room < 0 {
				return blocks
			}
			row = append(row, slices.Repeat([]string{text}, cell.span)...)
		}
		if above = row; slices.ContainsFunc(row, func(text string) bool { return text != "" }) {
			grid = append(grid, row)
		}
	}
	if len(grid) > 0 {
		blocks = append(blocks, block{kind: table, rows: grid})
	}
	return append(blocks, notes...)
}

func (c *converter) cells(tbl *node) (rows [][]cell) {
	for tr := range tbl.shown() {
		if tr.name != "tr" || tr.child("trPr").child("del") != nil {
			continue
		}
		var row []cell
		if skipped := tr.child("trPr").number("gridBefore", 0); skipped > 0 {
			row = append(row, cell{span: min(skipped, maxSpan)})
		}
		for tc := range tr.shown() {
			properties := tc.child("tcPr")
			if tc.name != "tc" || properties.child("cellDel") != nil {
				continue
			}
			continues := func(merge string) bool { return properties.child(merge) != nil && properties.value(merge) != "restart" }
			row = append(row, cell{
				blocks: c.blocks(tc, nil), span: min(max(properties.number("gridSpan", 1), 1), maxSpan),
				fromAbove: continues("vMerge"), fromLeft: continues("hMerge"),
			})
		}
		rows = append(rows, row)
	}
	return rows
}

// laysOutPage recognises a table that only frames its content: it has one
// column, or a cell holds a heading and what comes under it.
func laysOutPage(rows [][]cell) bool {
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row))
		for _, cell := range row {
			if len(cell.blocks) > 1 && cell.blocks[0].kind == heading && cell.blocks[1].kind != note {
				return true
			}
		}
	}
	return columns <= 1
}

// writeTable fills up the first row alone, as Markdown needs.
func writeTable(out *strings.Builder, rows [][]string) {
	columns := 0
	for _, row := range rows {
		columns = max(columns, len(row))
	}
	out.WriteString(mdblock.Row(append(rows[0], make([]string, columns-len(rows[0]))...)))
	out.WriteString("\n" + mdblock.HeaderRule(columns))
	for _, row := range rows[1:] {
		out.WriteString("\n" + mdblock.Row(row))
	}
}
