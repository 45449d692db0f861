// Package docx turns a Word document into the text that a reader sees, with
// headings, lists, tables and notes marked as in Markdown.
//
// Elements are known by their local names, which strict and transitional files share.
//
// Headings are known by their style, in any language, or their outline level.
// Numerals other than Arabic, Roman and Latin letters are written as Arabic. Fields,
// content controls and equations give what they show.
package docx

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/mdblock"
)

// Document is what a file says.
type Document struct {
	Title, Text string
	Warnings    []string
}

// Read converts a file. Its error and warnings leave out the path.
func Read(data []byte) (Document, error) {
	a, err := openArchive(data)
	if err != nil {
		return Document{}, err
	}
	parts, err := a.readParts()
	if err != nil {
		return Document{}, err
	}
	c := newConverter(parts, int(a.limit))
	text := join(c.blocks(parts.body, nil))
	unread := strings.Join(slices.Sorted(maps.Keys(c.unread)), " and ")
	switch {
	case c.room < 0:
		return Document{}, fmt.Errorf("expands past the limit of %d MiB of text for a file of its size", a.limit>>20)
	case c.instructions > 0: // all that follows would be taken for the instruction
		return Document{}, errors.New("is damaged: one of its fields never ends")
	case text == "" && unread != "":
		return Document{}, fmt.Errorf("has no text outside its %s, which are not read", unread)
	case text == "" && c.hasImages:
		return Document{}, errors.New("has images but no text; if it is a scan, run OCR on it")
	case text == "":
		return Document{}, errors.New("has no text")
	}
	doc := Document{Title: mdblock.OneLine(parts.properties.child("title").content()), Text: text + "\n"}
	if unread != "" {
		doc.Warnings = []string{"the text of its " + unread + " is left out"}
	}
	return doc, nil
}

// converter holds what runs on from one paragraph to the next.
type converter struct {
	styles    styles
	numbering numbering
	notes     map[noteID]*node // those not yet written
	labels    map[noteID]int   // of those that are
	inNote    bool

	// fields has an entry for each open field: whether it is still in its
	// instruction, which is not shown. instructions counts those that are.
	fields       []bool
	instructions int

	room      int // for text that the file repeats by reference, in bytes
	hasImages bool
	unread    map[string]bool // kinds of content that may hold text
}

// noteID is the element that refers to a note, and the note's ID.
type noteID struct{ reference, id string }

func newConverter(p parts, room int) *converter {
	c := &converter{
		styles: newStyles(p.styles), room: room,
		notes: map[noteID]*node{}, labels: map[noteID]int{}, unread: map[string]bool{},
	}
	c.numbering = newNumbering(p.numbering, c.styles)
	for kind, part := range map[string]*node{"footnote": p.footnotes, "endnote": p.endnotes} {
		for note := range part.all(kind) {
			c.notes[noteID{kind + "Reference", note.attr("id")}] = note
		}
	}
	return c
}

type blockKind int

const (
	paragraph blockKind = iota
	heading
	listItem
	table
	note
)

type block struct {
	kind  blockKind
	text  string
	level int        // of a heading, from 1, or of a list item, from 0
	rows  [][]string // of a table
}

// blocks appends the blocks in a body, cell, note or text box.
func (c *converter) blocks(parent *node, blocks []block) []block {
	var text inline
	var last *node
	for n := range parent.shown() {
		switch n.name {
		case "p":
			last = n
			c.gather(n, c.styles.ofParagraph(n), &text)
			if !runsOn(n) {
				blocks, text = c.appendParagraph(blocks, n, &text), inline{}
			}
		case "tbl":
			blocks, text = c.appendParagraph(blocks, nil, &text), inline{}
			blocks = c.appendTable(blocks, n)
		case "altChunk":
			c.unread["embedded files"] = true
		}
	}
	if text.Len() == 0 {
		last = nil
	}
	return c.appendParagraph(blocks, last, &text)
}

// runsOn reports whether a paragraph's end was deleted, which joins it to the next.
func runsOn(p *node) bool {
	mark := p.child("pPr").child("rPr")
	return mark.child("del") != nil || mark.child("moveFrom") != nil
}

// appendParagraph appends a paragraph, and then its text boxes and notes.
func (c *converter) appendParagraph(blocks []block, p *node, text *inline) []block {
	style := c.styles.ofParagraph(p)
	b := block{text: text.tidy()}
	var label string
	// An empty item takes its number all the same, unless it is hidden.
	if p != nil && (b.text != "" || !c.styles.hidden(p.child("pPr").child("rPr"), style)) {
		label, b.level = c.numbering.next(style)
	}
	if b.text == "" {
		return append(blocks, text.after...)
	}
	c.room -= len(label)
	switch {
	case style.heading > 0:
		b.kind, b.level = heading, style.heading
		if label == bullet {
			label = ""
		}
	case label != "":
		b.kind = listItem
	}
	if label != "" {
		b.text = label + " " + b.text
	}
	return append(append(blocks, b), text.after...)
}

// join writes blocks as Markdown. Notes wait for the end of a list.
func join(blocks []block) string {
	var out strings.Builder
	for i := 0; i < len(blocks); i++ {
		if out.Len() > 0 {
			out.WriteString("\n\n")
		}
		switch b := blocks[i]; b.kind {
		case heading:
			out.WriteString(mdblock.Heading(b.level, b.text))
		case table:
			writeTable(&out, b.rows)
		case listItem:
			i += writeList(&out, blocks[i:]) - 1
		default:
			out.WriteString(mdblock.Plain(b.text))
		}
	}
	return out.String()
}

// writeList writes the list that blocks start with, and returns how many it took.
func writeList(out *strings.Builder, blocks []block) (n int) {
	var notes []string
	var levels []int // of the items that the last one is nested in, and its own
	for ; n < len(blocks) && (blocks[n].kind == listItem || blocks[n].kind == note); n++ {
		b := blocks[n]
		if b.kind == note {
			notes = append(notes, b.text)
			continue
		}
		if n > 0 {
			out.WriteByte('\n')
		}
		levels = slices.DeleteFunc(levels, func(level int) bool { return level >= b.level })
		indent := mdblock.Indent(len(levels))
		levels = append(levels, b.level)
		out.WriteString(indent + strings.ReplaceAll(mdblock.Plain(b.text), "\n", "\n   "+indent))
	}
	for _, text := range notes {
		out.WriteString("\n\n" + text)
	}
	return n
}

// flatten writes blocks on one line, for a cell or a note.
func flatten(blocks []block) string {
	var texts []string
	for _, b := range blocks {
		if b.kind != table {
			texts = append(texts, b.text)
			continue
		}
		rows := make([]string, len(b.rows))
		for i, row := range b.rows {
			rows[i] = strings.Join(slices.DeleteFunc(row, func(cell string) bool { return cell == "" }), ", ")
		}
		texts = append(texts, strings.Join(rows, "; "))
	}
	return mdblock.OneLine(strings.Join(texts, " "))
}
