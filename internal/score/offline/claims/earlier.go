package claims

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// Earlier is what the user said before the question. An answer may use its words to
// say what it speaks of, but may not state it as a fact about the world.
type Earlier struct {
	Own     *words.Text // statements of the user's own case: "My order is 48213."
	Asked   *words.Text // open questions and requests: "How much is a 3 kg parcel?"
	Assumed *words.Text // what may be false: "I heard that returns are free."
}

// isGivenEarlier reports whether the word at i needs no source because the user gave it.
func (c *checker) isGivenEarlier(i int) bool {
	e := c.earlier
	if e == nil || len(c.source.Words) == 0 {
		return false
	}
	has := func(t *words.Text) bool { return t.Supports(t.All(), c.text, i) }
	own, asked := has(e.Own), has(e.Asked)
	if !own && !asked && (!has(e.Assumed) || c.text.Words[i].Unit != nil) {
		return false
	}
	clause := c.text.ClauseOf(i)
	you, your := c.text.Addresses(clause)
	switch {
	case c.onlyMentions(clause), own && (your || c.isAskedBack()):
		return true
	case c.repeatsEarlier(i, clause):
		return own && you
	}
	return (own || asked || c.isAssumedSubject(i)) && !c.isNews(i, clause)
}

// isNews reports whether the word at i is what its clause tells, as in "Tickets are sold in Lisbon"
// after "I am from Lisbon". That comes last, in a clause that has no number of the source to tell.
func (c *checker) isNews(i int, clause words.Range) bool {
	phrases := c.text.NounPhrases(clause)
	if len(phrases) < 2 || !phrases[len(phrases)-1].Holds(i) || c.isInAddress(i) {
		return false
	}
	for j := clause.From; j < clause.To; j++ {
		if (c.text.Words[j].Kind == words.Number || phrases[len(phrases)-1].Holds(j)) && c.sourceHas(j) {
			return false
		}
	}
	return true
}

// isInAddress reports whether the word at i is part of an email address.
func (c *checker) isInAddress(i int) bool {
	const longest = 64 // bytes on each side
	raw, w := c.text.Raw, &c.text.Words[i]
	before := raw[max(0, w.Start-longest):w.Start]
	after, _, _ := strings.Cut(raw[w.Start:min(len(raw), w.End+longest)], " ")
	return strings.Contains(before[strings.LastIndexByte(before, ' ')+1:]+after, "@")
}

func (c *checker) sourceHas(i int) bool {
	return c.statesFact(i) && c.source.Supports(c.source.All(), c.text, i)
}

// onlyMentions recognises a clause that sets the scene and asserts nothing: "For order 48213," or "Anna,".
func (c *checker) onlyMentions(clause words.Range) bool {
	ws := c.text.In(clause)
	if clause == c.claim || slices.ContainsFunc(ws, func(w words.Word) bool { return w.Is(words.Copula | words.Auxiliary) }) {
		return false
	}
	return clause.From == c.claim.From && c.text.IsPreposition(clause.From) ||
		!ws[0].Is(words.Joiner) && !slices.ContainsFunc(ws, func(w words.Word) bool { return w.Weight() > 0 && !w.Capital })
}

// isAskedBack recognises the bare "48213" that answers "What was my order number?".
func (c *checker) isAskedBack() bool {
	own := c.earlier.Own
	if c.text.Weight(c.claim) > 2*words.OneWord || c.question.Weight(c.question.All()) == 0 {
		return false
	}
	return words.HasFirstPerson(c.question.Raw) && sharesAll(c.question, c.question.All(), own, own.All())
}

// repeatsEarlier reports whether a clause says again what the user said: one of the user's
// sentences has the word at i, and every word of the clause that the source has.
func (c *checker) repeatsEarlier(i int, clause words.Range) bool {
	var backed []uint64
	for j := clause.From; j < clause.To; j++ {
		if c.sourceHas(j) {
			backed = append(backed, c.text.Words[j].Key)
		}
	}
	for _, t := range []*words.Text{c.earlier.Own, c.earlier.Asked, c.earlier.Assumed} {
		key := c.text.Words[i].Key
		if !t.Has(key) && t.Supports(t.All(), c.text, i) {
			return true // in another form, whose sentence is not known
		}
		for at := range t.Occurrences(key, maxOccurrences) {
			if !slices.ContainsFunc(backed, func(key uint64) bool { return t.Find(t.SentenceOf(at), key) < 0 }) {
				return true
			}
		}
	}
	return false
}

// isAssumedSubject reports whether the word at i is what an assumption is about, and not what it assumes.
func (c *checker) isAssumedSubject(i int) bool {
	t := c.earlier.Assumed
	for at := range t.Occurrences(c.text.Words[i].Key, maxOccurrences) {
		if phrases := t.NounPhrases(t.SentenceOf(at)); len(phrases) > 0 && phrases[0].Holds(at) {
			return true
		}
	}
	return false
}
