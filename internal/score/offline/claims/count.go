package claims

import (
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// hasWrongCount recognises "12 brushes" against "6 brushes and 12 paints": the
// basis gives the thing another count, and the source's number counts something else.
func (c *checker) hasWrongCount(i int, basis words.Range) bool {
	w, things := &c.text.Words[i], countedWords(c.text, i)
	if w.Unit != nil || things.Empty() || isVagueCount(w) {
		return false
	}
	thing, rival := &c.text.Words[things.From], false
	for at := basis.From; at < basis.To && !rival; at++ {
		theirs := countedWords(c.source, at)
		rival = !theirs.Empty() && c.source.Words[theirs.From].Key == thing.Key && c.source.Words[at].Unit == nil
	}
	if !rival || thing.Is(words.Generic) {
		return false
	}
	n := 0
	for own := c.source.First(w.Key); own >= 0; own = c.source.Next(own) {
		theirs := countedWords(c.source, own)
		other := c.source.Words[own].Unit != nil || hasNoun(c.source, theirs)
		if n++; n > maxRivals || !other || sharedWeight(c.text, things, c.source, theirs) > 0 || c.source.Paraphrases(theirs, thing) {
			return false
		}
	}
	return n > 0
}

// countedWords returns the words that the number at i counts, such as "sable
// brushes". It is empty after anything but a count.
func countedWords(t *words.Text, i int) words.Range {
	r := words.Range{From: i + 1, To: i + 1}
	if w := &t.Words[i]; w.Kind != words.Number || w.IsYear() || w.Is(words.Ordinal) || t.InDate(i) {
		return r
	}
	for r.To < min(t.ClauseOf(i).To, i+4) && t.Words[r.To].Kind == words.Content && !t.Words[r.To].Is(words.Ideograph|words.Month) {
		r.To++
	}
	return r
}

// hasNoun tells "50 offices" from "50 last year", which leaves its noun out.
func hasNoun(t *words.Text, r words.Range) bool {
	for i := r.From; i < r.To; i++ {
		if t.Language == words.German && t.Words[i].Capital || t.Language != words.German && strings.HasSuffix(t.Spelling(i), "s") {
			return true
		}
	}
	return false
}
