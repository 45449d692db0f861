package htmltext

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"golang.org/x/net/html/atom"
)

// A token is a tag or a piece of text. A start tag also describes its whole
// element, so that nothing has to read an element again for each one around it.
type token struct {
	data     string // the text, or the tag's name
	value    string // an image's alt, the ID of a hidden element, or an mfenced's brackets
	atom     atom.Atom
	traits   traits
	end      int32 // the token after this one's element
	parent   int32
	previous int32 // the element before this one in its parent, or 0
	// number is an ol's start, an li's value, a cell's colspan, or the most cells in a row of a table.
	number int32
	rows   int32 // a cell's rowspan
	length int32 // of its text, less white space and what is marked visible
	holds  content
	kind   tokenKind
	closed bool      // by its end tag, or it needs none
	blank  blankness // set when it is opened
}

type tokenKind uint8

const (
	textToken tokenKind = iota
	startTag
	endTag
)

const unset = -1 // for number and rows

// content is what an element holds, at any depth.
type content uint16

const (
	prose content = 1 << iota // any character but a space, a digit or one of linkSigns
	digits
	linkSigns  // ¶ and the like
	image      // with an alt
	decoration // text in a decorative element or an icon's label
	formula
	stack
	preformatted
	lineNumbers
	headerCell // of this table, not of one inside it
	mainElement
	controls // as a child, such as the button in a heading

	words   = prose | digits
	anyText = words | linkSigns | image | decoration | formula
)

func (c content) has(some content) bool { return c&some != 0 }

func contentOf(text string) content {
	var c content
	for _, r := range text {
		switch {
		case unicode.IsSpace(r):
		case '0' <= r && r <= '9':
			c |= digits
		case strings.ContainsRune("#¶§🔗⚓∞↗\u200b\ufe0e\ufe0f", r), unicode.Is(unicode.Co, r):
			c |= linkSigns
		default:
			return c | prose
		}
	}
	return c
}

// A document is a page's tokens as written, after one that stands for the page.
// The html package's tree would move and drop tags, and refuses deep nesting.
type document struct {
	tokens        []token
	targets       map[string]bool // the IDs that links and buttons name
	visibleLength int32           // of the text that is marked visible
}

// children yields the elements and texts directly in element i.
func (d *document) children(i int32) iter.Seq[int32] {
	return func(yield func(int32) bool) {
		for j := i + 1; j < d.tokens[i].end; j = d.tokens[j].end {
			if d.tokens[j].kind != endTag && !yield(j) {
				return
			}
		}
	}
}

// contribution is what an element adds to the content of its parent.
func (e *token) contribution() content {
	c := e.holds &^ controls
	if e.traits.has(control) {
		c |= controls
	}
	switch {
	case e.closed && slices.Contains(unshownElements, e.atom):
		return 0
	case e.atom == atom.Math:
		return formula
	case e.atom == atom.Pre:
		c |= preformatted
	case e.atom == atom.Th, e.atom == atom.Thead:
		c |= headerCell
	case e.atom == atom.Table:
		c &^= headerCell
	case e.atom == atom.Main:
		c |= mainElement
	}
	if e.traits.has(stacked) {
		c |= stack
	}
	if e.traits.has(gutter|gutterInCode) && e.holds&anyText&^decoration == digits {
		c |= lineNumbers
	} else if e.traits.has(decorative|iconLabel) && c.has(anyText&^formula) {
		c = c&^(anyText&^formula) | decoration
	}
	return c
}
