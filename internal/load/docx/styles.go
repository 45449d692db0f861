package docx

import (
	"cmp"
	"regexp"
)

// style is what a style, with those that it is based on, says of a paragraph's text.
type style struct {
	id        string
	heading   int    // the level from 1, or 0
	list      string // the ID of its numbering
	listLevel int    // from 0, or -1 if the numbering is to say
	hiding    hiding
	setting   setting
}

// hiding holds the properties that take text out: hidden, struck and doubly struck.
type hiding [3]bool

var plainStyle = style{listLevel: -1}

type styles map[string]style

// maxBases bounds a chain of styles, which may be a loop.
const maxBases = 20

func newStyles(part *node) styles {
	nodes := map[string]*node{}
	for n := range part.all("style") {
		nodes[n.attr("styleId")] = n
	}
	all := styles{}
	var resolve func(id string, bases int) style
	resolve = func(id string, bases int) style {
		if s, ok := all[id]; ok {
			return s
		}
		n := nodes[id]
		if id == "" || n == nil || bases > maxBases {
			return plainStyle
		}
		s := resolve(n.value("basedOn"), bases+1)
		s.id, s.heading = id, cmp.Or(headingByName(n.value("name")), s.heading)
		s = s.with(n.child("pPr"))
		s.hiding, s.setting = s.hiding.with(n.child("rPr")), settingOf(n.child("rPr")).over(s.setting)
		all[id] = s
		return s
	}
	for n := range part.all("style") {
		resolve(n.attr("styleId"), 0)
	}
	return all
}

// A built-in style has its English name in every language; only its ID is translated.
var headingName = regexp.MustCompile(`(?i)^(?:heading ?([1-9])|title)$`)

func headingByName(name string) int {
	switch m := headingName.FindStringSubmatch(name); {
	case m == nil:
		return 0
	case m[1] == "":
		return 1
	default:
		return int(m[1][0] - '0')
	}
}

// with applies a paragraph's properties.
func (s style) with(properties *node) style {
	const bodyText = 9
	if level := properties.number("outlineLvl", -1); level >= bodyText {
		s.heading = 0
	} else if level >= 0 {
		s.heading = level + 1
	}
	numbering := properties.child("numPr")
	s.list, s.listLevel = cmp.Or(numbering.value("numId"), s.list), numbering.number("ilvl", s.listLevel)
	return s
}

// with applies a run's properties.
func (h hiding) with(properties *node) hiding {
	for i, name := range [...]string{"vanish", "strike", "dstrike"} {
		if n := properties.child(name); n != nil {
			h[i] = n.isOn()
		}
	}
	return h
}

func (all styles) ofParagraph(p *node) style {
	properties := p.child("pPr")
	id := properties.value("pStyle")
	s, ok := all[id]
	if !ok { // generators use Heading1 without defining it
		s = plainStyle
		s.heading = headingByName(id)
	}
	return s.with(properties)
}

// hidden reports whether a run with these properties is hidden or struck out.
func (all styles) hidden(properties *node, paragraph style) bool {
	h := paragraph.hiding
	for i, on := range all[properties.value("rStyle")].hiding {
		h[i] = h[i] || on
	}
	return h.with(properties) != hiding{}
}
