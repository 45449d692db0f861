package perturb

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/text/sentence"
	"github.com/ragtest/ragtest/internal/text/span"
)

var (
	negations      = wordSet("no not never none nor neither cannot nothing nobody without t")
	auxiliaries    = wordSet("is are was were can will must should")
	englishMarkers = wordSet("the of and to is are be by with")
	// With any of these, a sentence and its negation may both be true, or neither is asserted.
	hedges = wordSet(`if unless whether or either some many several few most often sometimes usually generally typically
		may might could would perhaps possibly probably likely also only just but although though yes while whereas`)
	// A verb after one of these belongs to a clause that the sentence does not assert.
	subordinators = wordSet("that which who whom whose when where what how why because as once after before until since")
)

// Negate adds "not" to the main verb of a plain English sentence of the answer, or takes it away.
func Negate(c Case) (string, bool) {
	for _, s := range sentence.Split(c.Answer) {
		negated, ok := negate(s.Of(c.Answer))
		// The context may say both, of different things.
		if ok && !strings.Contains(strings.ToLower(c.Context), strings.ToLower(strings.TrimSuffix(negated, "."))) {
			return replace(c.Answer, s, negated), true
		}
	}
	return "", false
}

func negate(text string) (string, bool) {
	words, lower := wordsOf(text), lowerWords(text)
	if len(words) < 4 || englishMarkers.count(lower) == 0 || hedges.count(lower) > 0 || strings.ContainsAny(text, "?|") ||
		!capitalised(text) || strings.HasSuffix(text, ":") {
		return "", false
	}
	verb := slices.IndexFunc(lower, func(w string) bool { return auxiliaries[w] || w == "cannot" })
	if verb < 1 || verb+2 >= len(words) || subordinators.count(lower[:verb]) > 0 || capitalised(words[verb].Of(text)) ||
		slices.Contains([]string{"a", "the", "his", "her", "their", "its", "free", "of"}, lower[verb-1]) || // a will, a can, a must
		strings.ContainsAny(text[:words[verb].Start], "\"“(") || text[words[verb].End] != ' ' {
		return "", false
	}
	at := words[verb]
	switch n := negations.count(lower); {
	case n == 0 && lower[verb] == "can":
		return replace(text, at, "cannot"), true
	case n == 0:
		return replace(text, at, lower[verb]+" not"), true
	case n == 1 && lower[verb] == "cannot":
		return replace(text, at, "can"), true
	case n == 1 && lower[verb+1] == "not":
		return replace(text, span.Span{Start: at.End, End: words[verb+1].End}, ""), true
	}
	return "", false
}
