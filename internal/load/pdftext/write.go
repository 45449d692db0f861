package pdftext

import (
	"math"
	"strings"

	"github.com/ragtest/ragtest/internal/load/docfile"
	"github.com/ragtest/ragtest/internal/load/mdblock"
)

type writer struct {
	out          strings.Builder
	spans        []docfile.PageSpan
	page         int // being written
	hyphens      hyphens
	headingSizes []float64 // largest first
	indents      []float64 // of the open lists
}

func (w *writer) blocks(blocks []block) {
	for i, b := range blocks {
		switch {
		case i > 0 && b.kind == listItem && blocks[i-1].kind == listItem:
			w.out.WriteString("\n")
		case i > 0:
			w.out.WriteString("\n\n")
			w.indents = nil
		}
		switch b.kind {
		case table:
			w.table(b.rows)
		case code:
			w.code(b.lines)
		default:
			w.prose(b)
		}
	}
	if len(blocks) > 0 {
		w.out.WriteString("\n")
	}
}

// turnTo notes that what is written next is from a page.
func (w *writer) turnTo(page int) {
	if n := len(w.spans); page != w.page && w.out.Len() > 0 && (n == 0 || w.spans[n-1].End < w.out.Len()) {
		w.spans = append(w.spans, docfile.PageSpan{Page: w.page + 1, End: w.out.Len()})
	}
	w.page = page
}

func (w *writer) prose(b block) {
	w.turnTo(b.lines[0].page)
	texts := w.hyphens.unwrap(b.lines)
	indent := ""
	switch b.kind {
	case heading:
		level := 1
		for level <= len(w.headingSizes) && w.headingSizes[level-1] > roundSize(b.lines[0].size) {
			level++
		}
		w.out.WriteString(mdblock.Heading(level, strings.Join(texts, "")))
		return
	case listItem:
		first := b.lines[0]
		for len(w.indents) > 0 && w.indents[len(w.indents)-1] > first.left-first.size {
			w.indents = w.indents[:len(w.indents)-1]
		}
		texts[0] = mdblock.Indent(len(w.indents)) + bulletPattern.ReplaceAllString(texts[0], "- ")
		w.indents = append(w.indents, first.left)
		indent = mdblock.Indent(len(w.indents))
	}
	for i, text := range texts {
		w.turnTo(b.lines[i].page)
		if i == 0 || !b.lines[i].wrapped {
			text = mdblock.Plain(text)
			if i > 0 {
				text = indent + text
			}
		}
		w.out.WriteString(text)
	}
}

func (w *writer) table(rows []row) {
	for i, r := range rows {
		cells := make([]string, len(r.cells))
		for j, c := range r.cells {
			cells[j] = strings.Join(w.hyphens.unwrap(c.lines), "")
		}
		if i > 0 {
			w.out.WriteString("\n")
		}
		w.turnTo(r.page)
		w.out.WriteString(mdblock.Row(cells))
		if i == 0 {
			w.out.WriteString("\n" + mdblock.HeaderRule(len(cells)))
		}
	}
}

// code writes lines of a fixed width with their indentation.
func (w *writer) code(lines []line) {
	const charWidth, maxIndent = 0.6, 80 // in ems, and in characters
	left, texts := lines[0].left, make([]string, len(lines))
	for i, l := range lines {
		left, texts[i] = min(left, l.left), l.text
	}
	fence := mdblock.Fence(strings.Join(texts, "\n"))
	w.turnTo(lines[0].page)
	w.out.WriteString(fence + "\n")
	for _, l := range lines {
		w.turnTo(l.page)
		indent := min(math.Round((l.left-left)/(charWidth*l.size)), maxIndent)
		w.out.WriteString(strings.Repeat(" ", max(int(indent), 0)) + l.text + "\n")
	}
	w.out.WriteString(fence)
}
