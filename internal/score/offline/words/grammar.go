package words

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/text/terms"
)

// These lists serve only samples with a history. They are not in the lexicon, whose checksum is in the judges' IDs.
var (
	prepositions = strings.Fields(`on in at to for from by with without during after before under over via outside within
		am im an auf bei für mit nach ohne vor zum zur aus 在`)
	firstPerson = strings.Fields("i my mine we our ich mein meine meinen meinem meiner wir unser unsere 我")
	you         = strings.Fields("you you're you've du sie 你 您")
	your        = strings.Fields("your yours dein deine deinen deinem deiner ihr ihre ihren ihrem ihrer")
)

// IsPreposition reports whether the word at i is one.
func (t *Text) IsPreposition(i int) bool { return slices.Contains(prepositions, t.Lower(i)) }

// FollowsDeterminer reports whether the word at i comes after "the", "a", "my" or the like.
func (t *Text) FollowsDeterminer(i int) bool {
	return i > 0 && (t.Words[i-1].Is(Article|Indefinite) || slices.Contains([]string{"my", "our", "your"}, t.Lower(i-1)))
}

// IsPlural reports whether the word at i looks like an English plural.
func (t *Text) IsPlural(i int) bool {
	word := t.Lower(i)
	return t.Words[i].Kind == Content && strings.HasSuffix(word, "s") && !strings.HasSuffix(word, "ss")
}

// Lower returns the word at i as it was written, but in lower case.
func (t *Text) Lower(i int) string { return strings.ToLower(t.Spelling(i)) }

// Addresses reports whether a range has "you", and whether it has "your".
func (t *Text) Addresses(r Range) (hasYou, hasYour bool) {
	for i := r.From; i < r.To; i++ {
		word := fold(t.Lower(i))
		hasYou, hasYour = hasYou || slices.Contains(you, word), hasYour || slices.Contains(your, word)
	}
	return hasYou, hasYour
}

// HasFirstPerson reports whether a text speaks of its writer.
func HasFirstPerson(text string) bool {
	for word := range terms.Words(text) {
		if slices.Contains(firstPerson, strings.ToLower(word)) {
			return true
		}
	}
	return false
}

// NounPhrases returns the runs of words in r that name things, such as "Pro plan" or "3 kg parcel".
func (t *Text) NounPhrases(r Range) []Range {
	var phrases []Range
	for i := r.From; i < r.To; i++ {
		w, last := &t.Words[i], len(phrases)-1
		// "The plan" is no verb, though "plan" mostly is.
		switch {
		case w.Weight() == 0, w.IsVerb() && !w.Name && !w.Is(Generic) && !t.FollowsDeterminer(i):
		case t.Language == German && !w.Capital && w.Kind != Number:
		case last >= 0 && phrases[last].To == i && w.Clause == t.Words[i-1].Clause:
			phrases[last].To++
		default:
			phrases = append(phrases, Single(i))
		}
	}
	return phrases
}

// AreKin reports whether two nouns are of a kind: they begin alike, as "weekday" and "weekend"
// do, or the thesaurus links them or gives them the same broader word.
func AreKin(a, b *Word) bool {
	if a.prefix != 0 && a.prefix == b.prefix {
		return true
	}
	if !a.IsNoun() || !b.IsNoun() {
		return false
	}
	x, y := a.thesaurus, b.thesaurus
	return x.relates(y) || y.relates(x) || slices.ContainsFunc(x.related, func(stem uint64) bool { return slices.Contains(y.related, stem) })
}
