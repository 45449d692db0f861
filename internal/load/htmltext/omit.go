package htmltext

import (
	"slices"

	"golang.org/x/net/html/atom"
)

// leftOut reports whether e is no part of the text at all.
func (c *converter) leftOut(e *token) bool {
	if !e.closed || !e.holds.has(anyText) && !isCell(e.atom) && e.atom != atom.Tr {
		return false // a forgotten end tag must not swallow the page
	}
	return e.traits.has(undisplayed) && c.staysHidden(e) || c.isPermalink(e) || c.isGutter(e) || c.repeatsFormula(e)
}

// blankness is why an element keeps its place, as a cell or a list's item, and loses its text.
type blankness uint8

const (
	notBlank       blankness = iota
	blankInvisible           // until an element in it is marked visible
	blankStruck
)

func (c *converter) blanknessOf(e *token) blankness {
	switch inherited := c.tokens[e.parent].blank; {
	case inherited == blankStruck, e.closed && e.traits.has(struck):
		return blankStruck
	case e.closed && e.traits.has(invisible) && c.staysHidden(e):
		return blankInvisible
	case e.traits.has(visible):
		return notBlank
	default:
		return inherited
	}
}

// blank returns the blankness of the token being read.
func (c *converter) blank() blankness {
	if int(c.at) >= len(c.tokens) {
		return notBlank
	}
	t := &c.tokens[c.at]
	if t.kind != startTag {
		t = &c.tokens[t.parent]
	}
	return t.blank
}

// wrapsPage reports whether e is a container with nearly all of the page's text.
func (c *converter) wrapsPage(e *token) bool {
	const nearlyAll = 0.8
	const loneElement = 4 // tokens: the page, two tags and a text. That is a fragment, and no page.
	container := len(c.tokens) > loneElement && (e.atom == 0 || e.atom != atom.P && slices.Contains(paragraphElements, e.atom))
	return container && float64(e.length) > nearlyAll*float64(c.tokens[0].length+c.visibleLength)
}

// staysHidden reports whether nothing on the page would show a hidden element.
func (c *converter) staysHidden(e *token) bool {
	switch before := &c.tokens[e.previous]; {
	case e.traits.has(panel | widget), e.atom != atom.Img && c.targets[e.value]:
	case e.holds.has(mainElement), c.wrapsPage(e): // the page waits for a script to show it
	case e.holds&anyText == formula: // MathML beside a picture of it
	case c.tokens[e.parent].traits.has(widget):
	case e.previous != 0 && (before.traits.has(control) || before.holds.has(controls) || before.atom == atom.Button):
	default:
		return true
	}
	return false
}

// isPermalink reports whether e is the sign beside a heading or a definition that links to it.
func (c *converter) isPermalink(e *token) bool {
	switch {
	case !e.traits.has(fragmentLink):
		return false
	case e.holds.has(words | formula): // some themes make a link of the heading itself
		return e.traits.has(permalink) && e.traits.has(decorative)
	case e.traits.has(permalink), c.beginning(c.at) == "¶":
		return true
	}
	return c.heading != nil && c.heading.holds.has(words) && !e.holds.has(image)
}

// isGutter reports whether e holds the line numbers of code.
func (c *converter) isGutter(e *token) bool {
	if e.holds.has(anyText &^ digits &^ decoration) {
		return false
	}
	if isCell(e.atom) {
		return (c.pre != nil || c.table().listsCode) && e.previous == 0 && e.isGutterCell()
	}
	return e.holds.has(digits) && (e.traits.has(gutter) && c.cells == 0 || e.traits.has(gutter|gutterInCode) && c.pre != nil)
}

func (e *token) isGutterCell() bool {
	return !e.holds.has(prose) && (e.traits.has(gutter|gutterInCode) || e.holds.has(lineNumbers))
}

// repeatsFormula reports whether e is the drawing that stands beside a formula's MathML.
func (c *converter) repeatsFormula(e *token) bool {
	return e.traits.has(decorative|drawnFormula) && !e.holds.has(formula) && c.tokens[e.parent].holds&anyText&^decoration == formula
}
