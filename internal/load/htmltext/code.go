package htmltext

import (
	"strings"

	"golang.org/x/net/html/atom"

	"github.com/ragtest/ragtest/internal/load/mdblock"
)

// A listing is the code of an open pre.
type listing struct {
	strings.Builder
	end       int32 // where the table ends that it stands for; 0 for a pre
	lineEnded bool  // a block has closed, so more text is on a new line
	// The latest element that is a line: the token after it, and the length before it.
	lineEnd   int32
	lineStart int
}

func (c *converter) openPre(end int32) { c.pre = &listing{end: end} }

func (l *listing) text(s string) {
	if l.lineEnded && !strings.HasPrefix(strings.TrimLeft(s, " \t"), "\n") {
		l.endLine()
	}
	l.lineEnded = false
	l.WriteString(s)
}

// endLine begins a new line, unless the last one is empty.
func (l *listing) endLine() {
	if l.Len() > 0 && !strings.HasSuffix(l.String(), "\n") {
		l.WriteByte('\n')
	}
}

// codeText adds text, unless it is the white space between a table's tags.
func (c *converter) codeText(t *token) {
	if a := c.tokens[t.parent].atom; a != atom.Table && a != atom.Tbody && a != atom.Tr || strings.TrimSpace(t.data) != "" {
		c.show(t.data)
	}
}

// openInCode breaks the lines that highlighters write as elements, with no line end between.
func (c *converter) openInCode(i int32) {
	switch l, e := c.pre, &c.tokens[i]; {
	case e.atom == atom.Br:
		l.text("\n")
	case isBlock(e.atom) && l.lineEnded:
		l.endLine()
	case isBlock(e.atom):
		l.lineEnded = true
	case e.traits.has(codeLine | block):
		if i == l.lineEnd && l.Len() == l.lineStart {
			l.WriteByte('\n')
		} else if i == l.lineEnd {
			l.endLine()
		}
		l.lineEnd, l.lineStart = e.end, l.Len()
	}
}

func (c *converter) closePre() {
	if c.pre == nil {
		return
	}
	code := strings.Trim(c.pre.String(), "\n")
	c.pre = nil
	if c.heading != nil || c.cells > 0 || strings.TrimSpace(code) == "" {
		c.show(" " + code + " ")
		return
	}
	// The fence keeps a comment in the code from reading as a heading.
	fence := mdblock.Fence(code)
	c.marker = ""
	c.gap(paragraph)
	c.write(fence + "\n" + code + "\n" + fence)
	c.gap(paragraph)
}
