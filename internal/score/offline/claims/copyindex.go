package claims

import (
	"index/suffixarray"
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// manySentences is the most sentences for which the source is read anew each time.
const manySentences = 100

// copyIndex finds copied text in a long source, with the same results as reading
// it through. Each part is built when a search first needs it.
type copyIndex struct {
	source *words.Text
	bytes  *suffixarray.Index
	places map[string][]int // by quote, or one that is repeated would be sorted again each time
	runs   *sentenceRuns
}

// placesOf is [checker.placesOf].
func (x *copyIndex) placesOf(quote string) []int {
	if x.bytes == nil {
		x.bytes, x.places = suffixarray.New([]byte(x.source.Raw)), map[string][]int{}
	}
	places, known := x.places[quote]
	if !known {
		places = x.bytes.Lookup([]byte(quote), -1)
		slices.Sort(places)
		places = slices.Clone(places[:min(len(places), maxOccurrences)])
		x.places[quote] = places
	}
	return places
}

// sentencesLen is [checker.copiedSentencesLen].
func (x *copyIndex) sentencesLen(text string, later bool) int {
	if x.runs == nil {
		x.runs = newSentenceRuns(x.source)
	}
	return x.runs.longest(text, later)
}
