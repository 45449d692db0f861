package evidence

import (
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/strategies"
)

const (
	// passageWeight is the [locate.Weight] from which text is more than a sentence.
	passageWeight = 150
	// maxLabel is the most bytes of a heading or file name in front of a passage.
	maxLabel = 200
	// maxCopies is the most occurrences of a text that are looked at.
	maxCopies = 256
)

// origin is where a context can have come from.
type origin struct {
	// ids are the documents that fit it best. If there are several, and the text
	// was located, each holds text of this weight.
	ids    []string
	weight int
	// joined are the documents of its other pieces, if it was put together from several.
	joined []string
}

// DocsOf returns the IDs of the documents that a context can have come from,
// by its Doc or else by its text. It is empty if that is unknown. Without
// documents it is the context's Doc. Of boilerplate with hundreds of copies it
// lists only some.
func (c *Corpus) DocsOf(p strategies.Chunk) []string {
	o := c.originOf(p)
	return slices.Concat(o.ids, o.joined)
}

func (c *Corpus) originOf(p strategies.Chunk) origin {
	var named []string
	if p.Doc != "" {
		if _, known := c.numbers[p.Doc]; known || len(c.docs) == 0 {
			return origin{ids: []string{p.Doc}}
		}
		named = c.names().find(p.Doc)
	}
	if len(named) == 1 || len(c.docs) == 0 || locate.Weight(p.Text) == 0 {
		return origin{ids: named}
	}
	o := c.originOfText(p.Text)
	if o.weight == 0 {
		o = c.originOfText(withoutLabel(p.Text))
	}
	if o.weight == 0 {
		return origin{ids: named}
	}
	both := slices.DeleteFunc(slices.Clone(o.ids), func(id string) bool {
		_, isNamed := slices.BinarySearch(named, id)
		return !isNamed
	})
	if len(both) > 0 {
		o.ids = both
	}
	return o
}

// withoutLabel returns text without its first paragraph or line, if that is short, and otherwise nothing.
func withoutLabel(text string) string {
	for _, separator := range []string{"\n\n", "\n"} {
		if label, rest, ok := strings.Cut(strings.TrimSpace(text), separator); ok && len(label) <= maxLabel {
			return rest
		}
	}
	return ""
}

// originOfText finds the documents that hold the most of text. One sentence
// amid text from elsewhere does not show where that came from.
func (c *Corpus) originOfText(text string) origin {
	var pieces []heldPiece
	located := 0
	for _, piece := range c.index().Pieces(locate.Fold(text), locate.Anywhere) {
		p := c.withHolders(piece, locate.Weight(piece.From.Of(text)))
		pieces, located = append(pieces, p), located+p.weight
	}
	if located == 0 || located < passageWeight && 2*located < locate.Weight(text) {
		return origin{}
	}
	if slices.ContainsFunc(pieces, func(p heldPiece) bool { return !p.more }) {
		pieces = slices.DeleteFunc(pieces, func(p heldPiece) bool { return p.more })
	}

	var o origin
	weights := map[string]int{}
	for _, p := range pieces {
		for id := range p.ids {
			weights[id] += p.weight
			o.weight = max(o.weight, weights[id])
		}
	}
	for id, weight := range weights {
		if weight == o.weight {
			o.ids = append(o.ids, id)
		}
	}
	joined := map[string]bool{}
	for _, p := range pieces {
		if !slices.ContainsFunc(o.ids, func(id string) bool { return p.ids[id] }) {
			maps.Copy(joined, p.ids)
		}
	}
	slices.Sort(o.ids)
	o.joined = slices.Sorted(maps.Keys(joined))
	return o
}

// heldPiece is a piece of a context, and the documents that hold it.
type heldPiece struct {
	weight int
	ids    map[string]bool
	more   bool // it has too many copies to list
}

func (c *Corpus) withHolders(piece locate.Piece, weight int) heldPiece {
	occurrences := slices.Values(piece.At)
	if piece.More {
		occurrences = c.index().Find(piece.Text, locate.Anywhere)
	}
	p, copies := heldPiece{weight: weight, ids: map[string]bool{}}, 0
	for at := range occurrences {
		if p.more = copies == maxCopies; p.more {
			break
		}
		p.ids[c.docs[at.Doc].ID] = true
		copies++
	}
	return p
}
