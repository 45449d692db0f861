package htmltext

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/net/html"
	"golang.org/x/net/html/atom"
)

type openElement struct{ at, lastChild, cells int32 }

// A scanner finds where each element ends.
type scanner struct {
	document
	open   []openElement
	depths map[string][]int // where each name stands in open
}

func scan(source string) document {
	s := scanner{depths: map[string][]int{}, open: []openElement{{}}}
	s.tokens, s.targets = append(make([]token, 0, 2+min(strings.Count(source, "<")*3/2, len(source)/12)), token{kind: startTag}), map[string]bool{}
	z := html.NewTokenizer(strings.NewReader(source))
	for {
		kind := z.Next()
		switch t := z.Token(); kind {
		case html.ErrorToken:
			s.closeTo(1)
			s.tokens[0].end = s.next()
			return s.document
		case html.TextToken:
			s.add(token{data: t.Data})
			s.tokens[s.innermost().at].holds |= contentOf(t.Data)
			for word := range strings.FieldsSeq(t.Data) {
				s.tokens[s.innermost().at].length += int32(len(word))
			}
		case html.StartTagToken:
			s.start(t)
		case html.SelfClosingTagToken:
			z.NextIsNotRawText() // XHTML's <script/> has no end tag to wait for
			s.start(t)
			s.end(t)
		case html.EndTagToken:
			s.end(t)
		}
	}
}

func (s *scanner) next() int32             { return int32(len(s.tokens)) }
func (s *scanner) innermost() *openElement { return &s.open[len(s.open)-1] }

func (s *scanner) add(t token) {
	t.parent, t.end = s.innermost().at, s.next()+1
	s.tokens = append(s.tokens, t)
}

// depth returns the place in open of the innermost element with one of some names, or 0.
func (s *scanner) depth(names ...string) int {
	deepest := 0
	for _, name := range names {
		if at := s.depths[name]; len(at) > 0 {
			deepest = max(deepest, at[len(at)-1])
		}
	}
	return deepest
}

func (s *scanner) start(t html.Token) {
	s.closeImplied(t.DataAtom)
	e := token{kind: startTag, data: t.Data, atom: t.DataAtom, traits: traitsOf(t), previous: s.innermost().lastChild}
	if e.traits.has(undisplayed | invisible) {
		e.value = attr(t, "id")
	}
	switch e.atom {
	case atom.Img:
		if e.value = attr(t, "alt"); e.value != "" {
			e.holds = image
		}
	case atom.Ol:
		e.number = number(t, "start")
	case atom.Li:
		e.number = number(t, "value")
	case atom.Td, atom.Th:
		e.number, e.rows = number(t, "colspan"), number(t, "rowspan")
		if table := s.depth("table"); table > 0 {
			row, widest := &s.open[s.depth("table", "tr")], &s.tokens[s.open[table].at].number
			row.cells++
			*widest = max(*widest, row.cells)
		}
	}
	if e.data == "mfenced" {
		e.value = cmp.Or(attr(t, "open"), "(") + " " + cmp.Or(attr(t, "close"), ")")
	}
	for id := range clickTargets(t) {
		s.targets[id] = true
	}
	s.add(e)
	s.innermost().lastChild = s.next() - 1
	s.depths[e.data] = append(s.depths[e.data], len(s.open))
	s.open = append(s.open, openElement{at: s.next() - 1})
	if slices.Contains(voidElements, e.atom) {
		s.closeTo(len(s.open) - 1)
		s.tokens[s.next()-1].closed = true
	}
}

// number reads the digits that begin an attribute, as a browser does.
func number(t html.Token, key string) int32 {
	value := strings.TrimLeft(attr(t, key), " \t\n+")
	n, err := strconv.ParseInt(value[:len(value)-len(strings.TrimLeft(value, "0123456789"))], 10, 32)
	if err != nil && n == 0 { // too large a number gives the largest
		return unset
	}
	return int32(n)
}

func (s *scanner) end(t html.Token) {
	depth := s.depth(t.Data)
	if isHeading(t.DataAtom) {
		depth = s.depth("h1", "h2", "h3", "h4", "h5", "h6")
	}
	// A stray end tag in a table closes nothing around the table.
	if depth == 0 || depth < s.depth("table") {
		s.add(token{kind: endTag, data: t.Data, atom: t.DataAtom})
		return
	}
	s.closeTo(depth + 1)
	s.add(token{kind: endTag, data: t.Data, atom: t.DataAtom})
	s.tokens[s.innermost().at].closed = true
	s.closeTo(depth)
}

// closeImplied closes the elements whose end tag may be left out before a.
func (s *scanner) closeImplied(a atom.Atom) {
	within := func(container int, names ...string) {
		for depth := s.depth(names...); depth > container; depth = s.depth(names...) {
			s.closeTo(depth)
		}
	}
	switch a {
	case atom.Li:
		within(s.depth("ul", "ol", "menu", "table"), "li")
	case atom.Dt, atom.Dd:
		within(s.depth("dl", "table"), "dt", "dd")
	case atom.Td, atom.Th:
		within(s.depth("table"), "td", "th", "caption")
	case atom.Tr:
		within(s.depth("table"), "tr", "td", "th", "caption")
	case atom.Thead, atom.Tbody, atom.Tfoot:
		within(s.depth("table"), "thead", "tbody", "tfoot", "tr", "td", "th", "caption")
	case atom.Option, atom.Optgroup:
		within(0, "option")
	case atom.Rt, atom.Rp, atom.Rb:
		within(s.depth("ruby"), "rt", "rp", "rb")
	}
	if isBlock(a) && s.depth("p") > 0 {
		within(s.depth("table", "button", "del", "template"), "p")
	}
}

// closeTo closes the elements from a depth inward, and tells each parent what they hold.
func (s *scanner) closeTo(depth int) {
	for len(s.open) > depth {
		e := &s.tokens[s.innermost().at]
		s.open = s.open[:len(s.open)-1]
		s.depths[e.data] = s.depths[e.data][:len(s.depths[e.data])-1]
		e.end, e.closed = s.next(), e.closed || slices.Contains(optionalEnds, e.atom)
		s.tokens[e.parent].holds |= e.contribution()
		switch {
		case e.closed && slices.Contains(unshownElements, e.atom):
		case e.traits.has(visible):
			s.visibleLength += e.length
		default:
			s.tokens[e.parent].length += e.length
		}
	}
}
