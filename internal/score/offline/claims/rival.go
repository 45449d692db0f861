package claims

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// How closely the source links two words.
const (
	unlinked       = iota
	inSameSentence // or in the one before, which it refers back to
	inSameClause
)

// linkStrength returns how closely the source links the word at a place to a key.
func (c *checker) linkStrength(at int, key uint64) int {
	w := &c.source.Words[at]
	best := unlinked
	places := c.source.Places(key, maxOccurrences)
	from, _ := slices.BinarySearch(places, int32(c.source.Sentences[max(w.Sentence-1, 0)].From))
	for _, o := range places[from:] {
		switch other := &c.source.Words[o]; {
		case other.Sentence > w.Sentence:
			return best
		case other.Clause == w.Clause:
			return inSameClause
		case other.Sentence == w.Sentence, other.Sentence == w.Sentence-1 && c.refersBack(at) && c.isAntecedent(int(o)):
			best = inSameSentence
		}
	}
	return best
}

// linkedWeight returns the weight of the claim's words in a range that the
// source links to a place.
func (c *checker) linkedWeight(r words.Range, at int) int {
	sum := 0
	for i := r.From; i < r.To; i++ {
		if w := &c.text.Words[i]; c.statesFact(i) && c.linkStrength(at, w.Key) != unlinked {
			sum += w.Weight()
		}
	}
	return sum
}

// factWeight returns the weight of the claim's words in a range.
func (c *checker) factWeight(r words.Range) int {
	sum := 0
	for i := r.From; i < r.To; i++ {
		if c.statesFact(i) && (c.supported[i] || !isVagueCount(&c.text.Words[i])) {
			sum += c.text.Words[i].Weight()
		}
	}
	return sum
}

// isAntecedent reports whether a pronoun in the next sentence could stand for a word.
func (c *checker) isAntecedent(at int) bool {
	return c.source.Words[at].Name || c.source.Weight(words.Range{From: c.source.SentenceOf(at).From, To: at}) < 2*words.OneWord
}

// refersBack reports whether the sentence opens with "it", "the company" or the like.
func (c *checker) refersBack(at int) bool {
	ws := c.source.In(c.source.SentenceOf(at))
	return hasRole(ws[:min(len(ws), 4)], words.Pronoun) || len(ws) > 1 && ws[0].Is(words.Article) && ws[1].Is(words.Generic)
}

// confusable reports whether one word could be mistaken for the other.
func confusable(a, b *words.Word) bool {
	switch {
	case a.Kind == words.Number:
		if b.Kind != words.Number || isVagueCount(b) || a.IsYear() != b.IsYear() || (a.Unit == nil) != (b.Unit == nil) {
			return false
		}
		// Bare numbers of very different size count different things.
		return a.Unit != nil && a.Unit.Family == b.Unit.Family || a.Unit == nil && max(a.Value, b.Value) < 50*min(a.Value, b.Value)
	case a.Family != 0 || b.Family != 0:
		return a.Family == b.Family
	}
	return b.Name || b.Capital && b.Kind == words.Content && !b.Is(words.Listed)
}

// betterFittingRival checks a number or name that the source has. It returns a
// rival that the rest of the claim points to more than to any occurrence of the
// word itself, or -1.
func (c *checker) betterFittingRival(i int) int {
	w, clause := &c.text.Words[i], c.text.ClauseOf(i)
	tried := 0
	// A rival's sentence lacks the word itself, so may score that much less.
	for _, s := range c.bestSentences(2 * w.Weight()) {
		sentence := c.source.Sentences[s]
		for at := sentence.From; at < sentence.To && tried < maxRivals; at++ {
			r := &c.source.Words[at]
			counted := w.Kind == words.Number && r.Kind == words.Number && sameUnit(w, r) && sameNextContent(c.text, i, c.source, at) && c.sameBefore(i, at)
			if !confusable(w, r) && !counted || c.text.Find(clause, r.Key) >= 0 || r.Kind == words.Number && c.source.Supports(words.Single(at), c.text, i) {
				continue
			}
			if r.Kind != words.Number && r.Family == 0 && !c.sameNamePosition(i, at) {
				continue
			}
			tried++
			if c.mostlyAbout(at, i) && c.rivalBeatsAll(i, at) {
				return at
			}
		}
	}
	return -1
}

// mostlyAbout reports whether the source links nearly all of the claim, the name
// or number at i aside, to a rival. "Ada opened the harbour office" is mostly about
// Bo if the source says "Bo opened the harbour office".
func (c *checker) mostlyAbout(rival, i int) bool {
	const slack = words.OneWord / 2
	rest := c.factWeight(c.claim) - c.text.Weight(nameAround(c.text, i))
	return covers(c.linkedWeight(c.claim, rival), rest-slack, nearlyAll)
}

// sameUnit compares keys, since a word that is read twice need not get the same term.
func sameUnit(a, b *words.Word) bool {
	return a.Unit == nil && b.Unit == nil || a.Unit != nil && b.Unit != nil && a.Unit.Key == b.Unit.Key
}

// maxRivals bounds the work for one word.
const maxRivals = 16

// sameNamePosition reports whether two names stand beside the same word, or have the
// same role as far as word order shows.
func (c *checker) sameNamePosition(i, at int) bool {
	mine, theirs := nameAround(c.text, i), nameAround(c.source, at)
	for j := mine.From; j < mine.To; j++ {
		if c.source.Find(theirs, c.text.Words[j].Key) >= 0 {
			// "Ada Roe" against "Bo Roe".
			return c.source.Find(theirs, c.text.Words[i].Key) < 0 && (j == i-1 && c.sameBefore(i, at) || j == i+1 && c.sameAfter(i, at))
		}
	}
	same := func(a, b int) bool {
		return c.claim.Holds(a) && c.source.SentenceOf(at).Holds(b) && c.text.Words[a].Key == c.source.Words[b].Key && !c.text.Words[a].Is(words.Article|words.Joiner)
	}
	byAgent := func(t *words.Text, r words.Range) bool { return r.From > 0 && t.Words[r.From-1].Is(words.Agent) }
	// "Tide is an album, released by Loam" is about Tide, as is "Tide came out".
	topic := c.source.Words[c.source.SentenceOf(at).From].Key == c.text.Words[mine.From].Key
	return same(mine.From-1, theirs.From-1) || same(mine.To, theirs.To) ||
		mine.From == c.claim.From && byAgent(c.source, theirs) && !topic || theirs.From == c.source.SentenceOf(at).From && byAgent(c.text, mine)
}

// rivalAtEveryOccurrence asks for a rival at each place where the source has the word at
// i. It returns the last, or -1 if any place has none: there the claim may be right.
func (c *checker) rivalAtEveryOccurrence(i int, rivalAt func(own int) int) int {
	w, rival := &c.text.Words[i], -1
	if c.text.IsDecade(i) && !c.source.Has(w.Key) {
		if own := c.source.FindNumber(c.source.All(), c.text, i); own >= 0 {
			return rivalAt(own)
		}
	}
	places := c.ownPlaces(w)
	if len(places) > maxRivals {
		return -1
	}
	for _, own := range places {
		if rival = rivalAt(int(own)); rival < 0 {
			return -1
		}
	}
	return rival
}

// rivalBeatsAll reports whether the claim fits the rival better than every
// occurrence of the word at i.
func (c *checker) rivalBeatsAll(i, rival int) bool {
	return c.rivalAtEveryOccurrence(i, func(own int) int {
		if c.rivalBeats(i, rival, own) {
			return rival
		}
		return -1
	}) >= 0
}

// rivalBeats reports whether the source links no word of the claim more closely
// to own than to the rival, and enough of them to the rival.
func (c *checker) rivalBeats(i, rival, own int) bool {
	clause, name := c.text.ClauseOf(i), words.Single(i)
	if c.text.Words[i].Name {
		name = nameAround(c.text, i)
	}
	forRival, onlyRival, notRival, total := 0, 0, 0, 0
	for j := c.claim.From; j < c.claim.To; j++ {
		w := &c.text.Words[j]
		if name.Holds(j) || !c.statesFact(j) || !clause.Holds(j) && c.hasConfusable(c.text.ClauseOf(j), i) {
			continue
		}
		toRival, toOwn := c.linkStrength(rival, w.Key), c.linkStrength(own, w.Key)
		if clause.Holds(j) {
			total += w.Weight()
			if toRival == unlinked && c.supported[j] && toOwn == unlinked {
				notRival += w.Weight() / 2 // as from a heading, which serves both
			} else if toRival == unlinked {
				notRival += w.Weight()
			}
		}
		switch {
		case toOwn > toRival:
			return false
		case toRival > toOwn:
			if clause.Holds(j) {
				forRival += w.Weight()
			}
			if toOwn == unlinked {
				onlyRival += w.Weight()
			}
		}
	}
	if c.text.Find(c.claim, c.source.Words[rival].Key) >= 0 && !c.rivalHasOwnClause(i, rival) {
		return false
	}
	if c.source.Words[rival].Sentence == c.source.Words[own].Sentence {
		return forRival > 0 && notRival == 0
	}
	return onlyRival > 0 && covers(total-notRival, total, nearlyAll)
}

// rivalHasOwnClause reports whether the rival stands in another clause of the claim that
// has words of its own, and is thus no neighbour in a list.
func (c *checker) rivalHasOwnClause(i, rival int) bool {
	at := c.text.Find(c.claim, c.source.Words[rival].Key)
	return c.text.Weight(c.text.ClauseOf(at)) >= 3*words.OneWord && c.text.Weight(c.text.ClauseOf(i)) >= 3*words.OneWord
}

// hasConfusable reports whether a clause has its own word like that at i.
func (c *checker) hasConfusable(clause words.Range, i int) bool {
	return slices.ContainsFunc(c.text.In(clause), func(w words.Word) bool { return confusable(&c.text.Words[i], &w) })
}
