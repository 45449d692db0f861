package docx

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/load/mdblock"
	"github.com/ragtest/ragtest/internal/load/symbolfont"
)

// inline is the text of a paragraph as it is gathered.
type inline struct {
	strings.Builder
	after    []block          // its text boxes and notes
	position mdblock.Position // of the last run
}

// add appends the text of a run.
func (t *inline) add(s string, position mdblock.Position) {
	if s != "" {
		t.WriteString(mdblock.Joint(t.String(), t.position, s, position) + s)
		t.position = position
	}
}

// tidy collapses white space and drops empty lines.
func (t *inline) tidy() string {
	var lines []string
	for line := range strings.Lines(t.String()) {
		if line = mdblock.OneLine(line); line != "" {
			lines = append(lines, line)
		}
	}
	return strings.Join(lines, "\n")
}

// gather adds what is shown in parent, a paragraph or a part of one.
func (c *converter) gather(parent *node, paragraphStyle style, text *inline) {
	for n := range parent.shown() {
		switch n.name {
		case "pPr", "rPr":
		case "r":
			c.run(n, paragraphStyle, text)
		case "f", "sSup", "sSub", "sSubSup", "d", "rad", "nary":
			text.WriteString(c.formula(n, paragraphStyle))
		default: // a link, a simple field, a smart tag, an equation
			c.gather(n, paragraphStyle, text)
		}
	}
}

func (c *converter) run(r *node, paragraphStyle style, text *inline) {
	var properties *node
	for n := range r.all("rPr") { // in an equation, its own come first
		properties = n
	}
	hidden := c.styles.hidden(properties, paragraphStyle)
	setting := c.styles.setting(properties, paragraphStyle)
	for n := range r.shown() {
		if n.name == "fldChar" {
			c.field(n.attr("fldCharType"))
		}
		if hidden || c.instructions > 0 {
			continue
		}
		switch n.name {
		case "t":
			text.add(strings.Map(plainRune, setting.shown(n.content())), setting.position())
		case "tab", "ptab":
			text.WriteByte(' ')
		case "br", "cr":
			text.WriteByte('\n')
		case "noBreakHyphen":
			text.WriteByte('-')
		case "sym":
			text.add(string(symbol(n)), setting.position())
		case "ruby":
			c.gather(n.child("rubyBase"), paragraphStyle, text)
		case "footnoteReference", "endnoteReference":
			c.cite(noteID{n.name, n.attr("id")}, text)
		case "drawing", "pict", "object":
			c.drawing(n, text)
		}
	}
}

func plainRune(r rune) rune {
	switch {
	case r == '\u00ad': // a soft hyphen
		return -1
	case unicode.IsSpace(r):
		return ' '
	}
	return r
}

// field follows a field, which has an instruction and then the result that is shown.
func (c *converter) field(part string) {
	if part == "begin" {
		c.fields = append(c.fields, true)
		c.instructions++
		return
	}
	last := len(c.fields) - 1
	if last < 0 {
		return
	}
	if c.fields[last] {
		c.fields[last] = false
		c.instructions--
	}
	if part == "end" {
		c.fields = c.fields[:last]
	}
}

// cite marks a note, and has it follow the paragraph so that they share a chunk.
func (c *converter) cite(id noteID, text *inline) {
	if c.labels[id] == 0 {
		c.labels[id] = len(c.labels) + 1
	}
	mark := fmt.Sprintf("[^%d]", c.labels[id])
	text.WriteString(mark)
	content := c.notes[id]
	if content == nil || c.inNote { // Word has no notes within notes
		return
	}
	delete(c.notes, id)
	c.inNote = true
	text.after = append(text.after, block{kind: note, text: mark + ": " + flatten(c.blocks(content, nil))})
	c.inNote = false
}

// drawing looks for text boxes, and takes note of what else is there.
func (c *converter) drawing(parent *node, text *inline) {
	for n := range parent.shown() {
		switch n.name {
		case "txbxContent":
			text.after = c.blocks(n, text.after)
		case "blip", "imagedata":
			c.hasImages = true
		case "chart":
			c.unread["charts"] = true
		case "relIds":
			c.unread["SmartArt diagrams"] = true
		case "OLEObject":
			c.unread["embedded files"] = true
		default:
			c.drawing(n, text)
		}
	}
}

// formula writes the parts of an equation whose meaning is in their position.
func (c *converter) formula(n *node, paragraphStyle style) string {
	plain := func(part *node) string {
		var text inline
		c.gather(part, paragraphStyle, &text)
		return text.String()
	}
	grouped := func(sign, name string) string {
		s := plain(n.child(name))
		if strings.ContainsAny(s, "+-−±*×/= ") {
			s = "(" + s + ")"
		}
		if s == "" {
			return ""
		}
		return sign + s
	}
	switch n.name {
	case "f":
		return grouped("", "num") + grouped("/", "den")
	case "rad":
		return grouped("", "deg") + grouped("√", "e")
	case "nary":
		return cmp.Or(n.child("naryPr").value("chr"), "∫") + grouped("_", "sub") + grouped("^", "sup") + " " + plain(n.child("e"))
	case "d":
		var items []string
		for item := range n.all("e") {
			items = append(items, plain(item))
		}
		brackets := n.child("dPr")
		return cmp.Or(brackets.value("begChr"), "(") + strings.Join(items, ", ") + cmp.Or(brackets.value("endChr"), ")")
	}
	return plain(n.child("e")) + grouped("_", "sub") + grouped("^", "sup")
}

func symbol(n *node) rune {
	code, err := strconv.ParseUint(n.attr("char"), 16, 16)
	font := symbolfont.Named(n.attr("font"))
	shown, known := font.Shown(rune(code))
	if err == nil && (known || font == symbolfont.None && unicode.IsPrint(shown)) {
		return shown
	}
	return unicode.ReplacementChar
}
