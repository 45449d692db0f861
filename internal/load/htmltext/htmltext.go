// Package htmltext turns an HTML page into the text that a reader sees, with
// headings, lists, tables and code blocks marked as in Markdown.
//
// It reads tokens and builds no tree, so time and memory are linear in the
// input however the page is nested.
package htmltext

import (
	"bytes"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

// Page is what a page says.
type Page struct {
	Title string
	Text  string
}

// Parse converts a page.
func Parse(source string) Page {
	var c converter
	z := html.NewTokenizer(strings.NewReader(source))
	for {
		kind := z.Next()
		switch t := z.Token(); kind {
		case html.ErrorToken:
			c.closePre()
			c.closeRow()
			if c.page.Text = c.out.String(); c.page.Text != "" {
				c.page.Text += "\n"
			}
			return c.page
		case html.TextToken:
			c.text(t.Data)
		case html.StartTagToken:
			c.open(t)
		case html.SelfClosingTagToken:
			z.NextIsNotRawText() // XHTML's <script/> has no end tag to wait for
			c.open(t)
			c.close(t.DataAtom)
		case html.EndTagToken:
			c.close(t.DataAtom)
		}
	}
}

type converter struct {
	writer
	page        Page
	hidden      atom.Atom // the open element whose content is not shown
	hiddenDepth int       // how many of those are open
	lists       []int     // the next number of each open list; -1 for bullets
	inHeading   bool
	pre         *bytes.Buffer
	cells       int // in the open table row
	rows        int // in the open table
}

func (c *converter) text(s string) {
	switch {
	case c.hidden == atom.Title && c.page.Title == "":
		c.page.Title = strings.Join(strings.Fields(s), " ")
	case c.hiddenDepth > 0:
	case c.pre != nil:
		c.pre.WriteString(s)
	default:
		c.words(s)
	}
}

func (c *converter) open(t html.Token) {
	a := t.DataAtom
	// As in a browser, an svg that was never closed ends where the page goes on.
	if c.hidden == atom.Svg && slices.Contains([]atom.Atom{atom.P, atom.Div, atom.H1, atom.H2, atom.H3, atom.Li, atom.Table}, a) {
		c.hidden, c.hiddenDepth = 0, 0
	}
	switch {
	case c.hiddenDepth > 0:
		if a == c.hidden {
			c.hiddenDepth++
		}
	case slices.Contains(hiddenElements, a):
		c.hidden, c.hiddenDepth = a, 1
	case c.pre != nil:
		if a == atom.Br {
			c.pre.WriteByte('\n')
		}
	default:
		c.openShown(t)
	}
}

func (c *converter) openShown(t html.Token) {
	switch a := t.DataAtom; a {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		c.closeRow() // a table with headings in it lays out the page
		c.gap(paragraph)
		c.marker, c.inHeading = strings.Repeat("#", int(t.Data[1]-'0'))+" ", true
	case atom.Ul, atom.Ol, atom.Menu:
		c.blockGap()
		next := -1
		if a == atom.Ol {
			next = 1
			if n, err := strconv.Atoi(attr(t, "start")); err == nil && n >= 0 {
				next = n
			}
		}
		c.lists = append(c.lists, next)
	case atom.Li:
		c.item()
	case atom.Table:
		c.separate(a)
		c.rows = 0
	case atom.Td, atom.Th:
		c.cell()
	case atom.Pre:
		c.pre = new(bytes.Buffer)
	case atom.Br:
		c.breakOrSpace(line)
	case atom.Sup:
		c.superscript = true
	case atom.Img:
		c.words(" " + attr(t, "alt") + " ")
	default:
		c.separate(a)
	}
}

func (c *converter) close(a atom.Atom) {
	switch {
	case c.hiddenDepth > 0:
		if a == c.hidden {
			if c.hiddenDepth--; c.hiddenDepth == 0 {
				c.hidden = 0
			}
		}
		return
	case c.pre != nil && a != atom.Pre:
		return
	}
	switch a {
	case atom.H1, atom.H2, atom.H3, atom.H4, atom.H5, atom.H6:
		c.marker, c.inHeading = "", false
		c.gap(paragraph)
	case atom.Ul, atom.Ol, atom.Menu:
		c.lists, c.marker = c.lists[:max(len(c.lists)-1, 0)], ""
		c.blockGap()
	case atom.Pre:
		c.closePre()
	case atom.Sup:
		c.superscript = false
	default:
		c.separate(a)
	}
}

// separate separates the text on either side of a tag that is not inline.
func (c *converter) separate(a atom.Atom) {
	switch a {
	case atom.P, atom.Div, atom.Section, atom.Article, atom.Aside, atom.Header, atom.Footer, atom.Main, atom.Nav,
		atom.Blockquote, atom.Figure, atom.Figcaption, atom.Address, atom.Details, atom.Summary, atom.Dl, atom.Dt,
		atom.Hr, atom.Form, atom.Fieldset, atom.Legend, atom.Caption, atom.Center, atom.Dialog, atom.Hgroup:
		c.blockGap()
	case atom.Table:
		c.closeRow()
		c.gap(paragraph)
	case atom.Tr:
		c.closeRow()
	case atom.Dd, atom.Option:
		c.breakOrSpace(line)
	case atom.Button, atom.Label, atom.Textarea:
		c.gap(space)
	}
}

// breakOrSpace is a break that headings and table rows, which are one line, make a space.
func (c *converter) breakOrSpace(g gap) {
	if c.inHeading || c.cells > 0 {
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

func (c *converter) item() {
	c.breakOrSpace(line)
	last := len(c.lists) - 1
	c.marker = "- "
	if last >= 0 && c.lists[last] >= 0 {
		c.marker = strconv.Itoa(c.lists[last]) + ". "
		c.lists[last]++
	}
	if c.cells == 0 {
		c.marker = strings.Repeat("   ", min(max(last, 0), 8)) + c.marker
	}
}

func (c *converter) cell() {
	if c.cells++; c.cells == 1 {
		c.gap(line)
	}
	c.gap(space)
	c.marker = ""
	c.pendingCells++
}

func (c *converter) closeRow() {
	if c.cells == 0 {
		return
	}
	if c.marker = ""; c.pendingCells < c.cells { // the row has text
		c.words(" |")
		if c.rows++; c.rows == 1 {
			c.gap(line)
			c.write(strings.Repeat("| --- ", c.cells) + "|")
		}
	}
	c.cells, c.pendingCells = 0, 0
	c.gap(line)
}

func (c *converter) closePre() {
	if c.pre == nil {
		return
	}
	code := strings.Trim(c.pre.String(), "\n")
	c.pre = nil
	if c.inHeading || c.cells > 0 || strings.TrimSpace(code) == "" {
		c.words(" " + code + " ")
		return
	}
	// The fence keeps a comment in the code from reading as a heading.
	longest, run := 2, 0
	for i := range len(code) {
		if run++; code[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	fence := strings.Repeat("`", longest+1)
	c.marker = ""
	c.gap(paragraph)
	c.write(fence + "\n" + code + "\n" + fence)
	c.gap(paragraph)
}

var hiddenElements = []atom.Atom{atom.Script, atom.Style, atom.Template, atom.Title, atom.Svg, atom.Noscript, atom.Iframe, atom.Noembed, atom.Noframes}

func attr(t html.Token, key string) string {
	for _, a := range t.Attr {
		if a.Key == key {
			return a.Val
		}
	}
	return ""
}
