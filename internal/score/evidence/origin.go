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
	// maxWordCopies is the most occurrences of a word or two that are looked at.
	maxWordCopies = 1024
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
// documents it is the context's Doc.
func (c *Corpus) DocsOf(p strategies.Chunk) []string {
	o := c.originOf(p)
	return append(o.ids, o.joined...)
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
	pieces := c.index().Pieces(locate.Fold(text), locate.Anywhere)
	holders := make([]map[string]bool, len(pieces))
	weights, located := map[string]int{}, 0
	var o origin
	for i, piece := range pieces {
		weight := locate.Weight(piece.From.Of(text))
		located += weight
		holders[i] = c.holders(piece, weight)
		for id := range holders[i] {
			weights[id] += weight
			o.weight = max(o.weight, weights[id])
		}
	}
	if located == 0 || located < passageWeight && 2*located < locate.Weight(text) {
		return origin{}
	}
	for id, weight := range weights {
		if weight == o.weight {
			o.ids = append(o.ids, id)
		}
	}
	joined := map[string]bool{}
	for _, ids := range holders {
		if !slices.ContainsFunc(o.ids, func(id string) bool { return ids[id] }) {
			maps.Copy(joined, ids)
		}
	}
	slices.Sort(o.ids)
	o.joined = slices.Sorted(maps.Keys(joined))
	return o
}

// holders returns the IDs of the documents that hold a piece of the given weight.
func (c *Corpus) holders(piece locate.Piece, weight int) map[string]bool {
	occurrences := slices.Values(piece.At)
	if piece.More {
		occurrences = c.index().Find(piece.Text, locate.Anywhere)
	}
	ids, copies := map[string]bool{}, 0
	for at := range occurrences {
		ids[c.docs[at.Doc].ID] = true
		if copies++; copies == maxWordCopies && weight < locate.MinOverlapWeight {
			break
		}
	}
	return ids
}
