package split

import (
	"index/suffixarray"
	"slices"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/text/span"
)

// Align finds the pieces that another splitter made of text. It returns a span
// for each, or the zero span for one that is not there. No piece may be empty.
// One that occurs more than once takes the place that best continues the last.
func Align(text string, pieces []string) []span.Span {
	a := aligner{text: text, budget: 4 * len(text)}
	// What the pieces hold beyond the text that is left must be overlap.
	surplus := -nonSpaceLen(text)
	for _, piece := range pieces {
		surplus += nonSpaceLen(piece)
	}
	spans := make([]span.Span, len(pieces))
	for i, piece := range pieces {
		at := a.findAdjacent(piece, max(0, surplus)/(len(pieces)-i))
		if at < 0 && surplus >= nonSpaceLen(piece) && strings.HasSuffix(a.last.Of(text), piece) {
			at = a.last.End - len(piece) // nothing but overlap
		}
		if at < 0 {
			at = a.findAnywhere(piece)
		}
		if at < 0 {
			surplus -= nonSpaceLen(piece)
			continue
		}
		spans[i] = span.Span{Start: at, End: at + len(piece)}
		if at < a.last.End {
			surplus -= nonSpaceLen(text[at:min(a.last.End, spans[i].End)])
		}
		a.last = spans[i]
		a.next = len(text) - len(strings.TrimLeftFunc(text[a.last.End:], unicode.IsSpace))
	}
	return spans
}

type aligner struct {
	text   string
	last   span.Span // the piece placed last
	next   int       // the end of the whitespace after it
	budget int       // bytes that plain searches may still read
	index  *suffixarray.Index
}

// findAdjacent returns the place of a piece that overlaps or directly follows the last
// one, by as close to overlap non-space bytes as it can, or -1.
func (a *aligner) findAdjacent(piece string, overlap int) int {
	lo := max(a.last.Start, a.last.End-len(piece)+1)
	aim := a.last.End
	for ; overlap > 0 && aim > lo; aim-- {
		overlap -= nonSpaceLen(a.text[aim-1 : aim])
	}
	after := strings.Index(a.text[aim:min(len(a.text), a.next+len(piece))], piece)
	before := strings.LastIndex(a.text[lo:min(len(a.text), aim+len(piece))], piece)
	switch {
	case after >= 0 && (before < 0 || nonSpaceLen(a.text[aim:aim+after]) <= nonSpaceLen(a.text[lo+before:aim])):
		return aim + after
	case before >= 0:
		return lo + before
	}
	return -1
}

// findAnywhere returns the first place of piece after the last one, or else the nearest
// before it, or -1.
func (a *aligner) findAnywhere(piece string) int {
	from := a.last.End
	// Searching the whole text for each rewritten piece would be quadratic.
	const stride = 4 << 10
	if at := strings.Index(a.text[from:min(len(a.text), from+stride+2*len(piece))], piece); at >= 0 {
		return from + at
	}
	if a.budget > 0 {
		a.budget -= len(a.text)
		if at := strings.Index(a.text[from:], piece); at >= 0 {
			return from + at
		}
		return strings.LastIndex(a.text[:min(len(a.text), from+len(piece))], piece)
	}
	if a.index == nil {
		a.index = suffixarray.New([]byte(a.text))
	}
	const most = 64 // of a piece that occurs more often, any of these will do
	places := a.index.Lookup([]byte(piece), most)
	if len(places) == 0 {
		return -1
	}
	slices.Sort(places)
	i, _ := slices.BinarySearch(places, from)
	return places[min(i, len(places)-1)]
}

// nonSpaceLen counts the bytes of s other than ASCII whitespace, which splitters trim.
func nonSpaceLen(s string) int {
	n := 0
	for i := range len(s) {
		if b := s[i]; b != ' ' && (b < '\t' || b > '\r') {
			n++
		}
	}
	return n
}
