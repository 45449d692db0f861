// Package htmltext turns an HTML page into the text that a reader sees, with
// headings, lists, tables and code blocks marked as in Markdown.
//
// It lists the page's tokens and then reads them once, so time and memory are
// linear in the input however the page is nested.
//
// Hidden text is kept if a click shows it, as in a tab, a dialog or a closed details,
// and so is a wrapper that a script reveals: id="app" and the like, or a container
// with over 80% of the page's text. An element that lacks its end tag hides nothing.
//
// A cell that spans others is repeated in them if it has at most 500 bytes, for up to
// 256 columns. Spans add at most four times the page's size plus 16 KiB in text, and
// as much in empty cells; past that, cells are no longer lined up.
//
// A list's letters and Roman numerals become numbers. TeX that is not yet rendered
// stays TeX, and a rendering with no MathML is [formula] where its glyphs would
// mislead.
package htmltext

import (
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/ragtest/ragtest/internal/load/mdblock"
)

// Page is what a page says.
type Page struct {
	Title string
	Text  string
}

// Parse converts a page.
func Parse(source string) Page {
	c := converter{document: scan(source), padBudget: spanBudget(source), repeatBudget: spanBudget(source)}
	c.tables = []table{{element: &c.tokens[0], row: 1}}
	for c.at = 1; int(c.at) < len(c.tokens); c.at++ {
		switch t := &c.tokens[c.at]; t.kind {
		case textToken:
			c.text(t)
		case startTag:
			c.open(t)
		case endTag:
			c.close(t)
		}
	}
	c.closePre()
	c.closeRow()
	if c.page.Text = c.out.String(); c.page.Text != "" {
		c.page.Text += "\n"
	}
	return c.page
}

type converter struct {
	document
	writer
	page Page
	at   int32 // the token being read

	unshown      atom.Atom // the open one of unshownElements
	unshownDepth int       // how many of those are open
	heading      *token
	lists        []list
	pre          *listing

	joint     string // stands before the next text, if that touches the last
	bracketed int32  // the superscript whose bracket is open

	tables                  []table
	cells                   int   // in the open row
	rows                    int   // written since a table opened
	flatUntil               int32 // tables and headings before this token are only text of a cell
	escapePipes             bool
	padBudget, repeatBudget int
}

type list struct {
	next int // the number of the next item
	step int // 0 for bullets
}

func (c *converter) text(t *token) {
	switch {
	case c.unshown == atom.Title && c.page.Title == "":
		c.page.Title = mdblock.OneLine(t.data)
	case c.unshownDepth > 0:
	case c.pre != nil:
		c.codeText(t)
	default:
		c.show(t.data)
	}
}

// show writes text of the page.
func (c *converter) show(s string) {
	if blank := c.blank(); blank != notBlank {
		if blank == blankInvisible && c.pre == nil { // its room parts the text on either side
			c.gap(space)
		}
		return
	}
	if c.joint != "" && c.tail() != "" {
		s = c.joint + s
	}
	switch c.joint = ""; {
	case c.pre != nil:
		c.pre.text(s)
	case c.escapePipes:
		c.words(mdblock.EscapePipes(s))
	default:
		c.words(s)
	}
}

func (c *converter) open(e *token) {
	a := e.atom
	e.blank = c.blanknessOf(e)
	// As in a browser, an svg that was never closed ends where the page goes on.
	if c.unshown == atom.Svg && slices.Contains([]atom.Atom{atom.P, atom.Div, atom.H1, atom.H2, atom.H3, atom.Li, atom.Table}, a) {
		c.unshown, c.unshownDepth = 0, 0
	}
	switch {
	case c.unshownDepth > 0:
		if a == c.unshown {
			c.unshownDepth++
		}
	case c.leftOut(e), c.readFormula(c.at):
		c.at = e.end - 1
	case slices.Contains(unshownElements, a):
		c.unshown, c.unshownDepth = a, 1
	default:
		if e.traits.has(raised | lowered) {
			c.openRaised(c.at)
		}
		if c.pre != nil {
			c.openInCode(c.at)
		} else {
			c.openShown(e)
		}
	}
}

func (c *converter) openShown(e *token) {
	switch a := e.atom; {
	case c.flattens(a):
		c.gap(space)
	case isHeading(a) && c.inDataCell():
		c.flatUntil = e.end
		c.gap(space)
	case isHeading(a):
		c.breakRow()
		c.gap(paragraph)
		c.marker, c.heading = strings.Repeat("#", int(e.data[1]-'0'))+" ", e
	case isList(a):
		c.blockGap()
		c.lists = append(c.lists, c.newList(c.at))
	case a == atom.Li:
		c.item(e)
	case a == atom.Table:
		c.openTable(c.at)
	case a == atom.Tr:
		c.openRow()
	case isCell(a):
		c.openCell(c.at)
	case a == atom.Pre:
		c.openPre(0)
	case a == atom.Br:
		c.breakOrSpace(line)
	case a == atom.Img:
		c.show(" " + e.value + " ")
	case c.isBareReading(e):
		c.show("(")
	default:
		c.separate(e)
	}
}

func (c *converter) close(t *token) {
	a := t.atom
	if c.unshownDepth > 0 {
		if a == c.unshown {
			if c.unshownDepth--; c.unshownDepth == 0 {
				c.unshown = 0
			}
		}
		return
	}
	e := t // a stray end tag stands for itself
	if parent := &c.tokens[t.parent]; parent.end == t.end && parent.data == t.data {
		e = parent
	}
	if e.traits.has(raised | lowered) {
		c.closeRaised(t.parent)
	}
	if c.pre != nil && a != atom.Pre && t.end != c.pre.end {
		c.pre.lineEnded = c.pre.lineEnded || isBlock(a)
		return
	}
	c.closePre()
	switch {
	case c.flattens(a):
		c.gap(space)
	case isHeading(a):
		c.marker, c.heading = "", nil
		c.gap(paragraph)
	case isList(a):
		c.lists, c.marker = c.lists[:max(len(c.lists)-1, 0)], ""
		c.blockGap()
	case a == atom.Table:
		c.closeTable(e)
	case a == atom.Tr:
		c.closeRow()
	case c.isBareReading(e):
		c.show(")")
	default:
		c.separate(e)
	}
}

// flattens reports whether a would break the row of the cell that it is in.
func (c *converter) flattens(a atom.Atom) bool {
	return c.at < c.flatUntil && (isHeading(a) || isCell(a) || isRowGroup(a) || a == atom.Tr || a == atom.Table)
}

// isBareReading reports whether e is the reading over a word, with no brackets of its own.
func (c *converter) isBareReading(e *token) bool {
	return e.atom == atom.Rt && e.holds.has(words) && c.tokens[e.end-1].atom == atom.Rt && c.tokens[e.previous].atom != atom.Rp
}

// separate separates the text on either side of a tag that is not inline.
func (c *converter) separate(e *token) {
	switch a := e.atom; {
	case slices.Contains(paragraphElements, a):
		c.blockGap()
	case isRowGroup(a):
		c.closeRowGroup()
	case a == atom.Dd, a == atom.Option:
		c.breakOrSpace(line)
	case a == atom.Button, a == atom.Label, a == atom.Textarea, e.traits.has(block):
		c.gap(space)
	}
}

// breakOrSpace is a break that headings and table rows, which are one line, make a space.
func (c *converter) breakOrSpace(g gap) {
	if c.heading != nil || c.cells > 0 {
		g = space
	}
	c.gap(g)
}

// blockGap sets a block apart: by a line in a list, and elsewhere by a paragraph.
func (c *converter) blockGap() {
	if len(c.lists) == 0 {
		c.breakOrSpace(paragraph)
	} else {
		c.breakOrSpace(line)
	}
}

func (c *converter) newList(i int32) list {
	e := &c.tokens[i]
	if e.atom != atom.Ol {
		return list{}
	}
	l := list{next: 1, step: 1}
	if e.traits.has(reversed) {
		l = list{step: -1}
		for child := range c.children(i) {
			if c.tokens[child].atom == atom.Li {
				l.next++
			}
		}
	}
	if e.number != unset {
		l.next = int(e.number)
	}
	return l
}

func (c *converter) item(e *token) {
	c.breakOrSpace(line)
	last := len(c.lists) - 1
	c.marker = "- "
	if last >= 0 && c.lists[last].step != 0 {
		l := &c.lists[last]
		if e.number != unset {
			l.next = int(e.number)
		}
		c.marker = strconv.Itoa(l.next) + ". "
		l.next += l.step
	}
	if c.cells == 0 {
		c.marker = mdblock.Indent(max(last, 0)) + c.marker
	}
	if e.blank != notBlank { // or the text after it would take the marker
		c.marker = ""
	}
}
