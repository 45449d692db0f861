package pdftext

import (
	"slices"
	"strings"
	"unicode"
)

// flow is a table, or lines that run down one column.
type flow struct {
	box
	lines []line
	grid
}

// arrange parts a page's lines into flows, in the order of reading.
func arrange(lines []line, body style) (flows []flow) {
	start := 0 // of the lines that are in no flow yet
	for i := 0; i < len(lines); {
		rows := findRows(lines[i:])
		taken := 0
		for _, r := range rows {
			taken += r.lines
		}
		if len(rows) > 1 && !isCode(lines[i:i+taken], body) && !isStretched(rows) {
			if columns := findColumns(rows); columns != nil {
				fit(rows, columns)
				flows = append(appendFlows(flows, lines[start:i]), gridFlows(grid{columns, rows})...)
				i += taken
				start = i
				continue
			}
		}
		// The first row may be all that spoils a table, but to try from every row would take quadratic time.
		const maxRetried = 50
		if len(rows) > maxRetried {
			i += taken / 2
		}
		i++
	}
	return inReadingOrder(appendFlows(flows, lines[start:]))
}

func isCode(lines []line, body style) bool {
	return !body.mono && !slices.ContainsFunc(lines, func(l line) bool { return !l.mono })
}

// gridFlows returns a grid as a table, or as the columns of text that it is.
func gridFlows(g grid) (flows []flow) {
	rows := g.rows
	if !isProse(rows) {
		return []flow{{box: rows[0].union(rows[len(rows)-1].box), grid: g}}
	}
	for column := range rows[0].cells {
		var lines []line
		for _, r := range rows {
			lines = append(lines, r.cells[column].lines...)
		}
		flows = appendFlows(flows, lines)
	}
	return flows
}

// appendFlows starts a flow wherever the text goes up or aside.
func appendFlows(flows []flow, lines []line) []flow {
	lines = joinBeside(lines)
	for start, end := 0, 0; start < len(lines); start = end {
		b := lines[start].box()
		for end = start + 1; end < len(lines) && lines[end].baseline > lines[end-1].baseline && lines[end].box().overlap(b) > 0; end++ {
			b = b.union(lines[end].box())
		}
		flows = append(flows, flow{box: b, lines: lines[start:end]})
	}
	return flows
}

// inReadingOrder moves a flow ahead of one that it is wholly above or to the left of.
func inReadingOrder(flows []flow) (sorted []flow) {
	const maxFlows = 300 // more are the labels of a map or a chart
	if len(flows) > maxFlows {
		return flows
	}
	rightToLeft := slices.ContainsFunc(flows, func(f flow) bool {
		return len(f.lines) > 0 && strings.ContainsFunc(f.lines[0].text, func(r rune) bool { return unicode.In(r, unicode.Arabic, unicode.Hebrew) })
	})
	for _, f := range flows {
		at := slices.IndexFunc(sorted, func(o flow) bool {
			if f.overlap(o.box) > 0 {
				return f.bottom < o.top
			}
			return !rightToLeft && f.left < o.left && f.top <= o.bottom && o.top <= f.bottom
		})
		if at < 0 {
			at = len(sorted)
		}
		sorted = slices.Insert(sorted, at, f)
	}
	return sorted
}
