package claims

import "github.com/ragtest/ragtest/internal/score/offline/words"

// The checks in this file go by the source's own contrasts: where it sets "the
// rail division" beside "the road division", a claim must keep the two apart.

// counterpartNumber handles a number that the source gives to the counterpart of the
// claim's subject. It returns the number of the subject itself, or -1.
func (c *checker) counterpartNumber(i int) int {
	return c.rivalAtEveryOccurrence(i, func(own int) int { return c.nearbyRivalNumber(i, own) })
}

// nearbyRivalNumber returns a number, in or beside the sentence of own, that
// the claim's clause fits instead.
func (c *checker) nearbyRivalNumber(i, own int) int {
	clause, sentence := c.text.ClauseOf(i), int(c.source.Words[own].Sentence)
	if w := &c.text.Words[clause.From]; clause.From > c.claim.From && w.Is(words.Joiner) && w.Is(words.Pronoun) { // "which"
		clause.From = c.text.ClauseOf(clause.From - 1).From
	}
	from, to := c.source.Sentences[max(sentence-1, 0)].From, c.source.Sentences[min(sentence+1, len(c.source.Sentences)-1)].To
	for at, tried := from, 0; at < to && tried < maxRivals; at++ {
		r := &c.source.Words[at]
		if r.Clause == c.source.Words[own].Clause || !confusable(&c.text.Words[i], r) || c.text.Find(c.claim, r.Key) >= 0 {
			continue
		}
		if r.Unit == nil && !r.IsYear() && !shareTellingNeighbour(c.source, at, c.source, own) {
			continue
		}
		tried++
		mine, theirs := c.source.ClauseOf(own), c.source.ClauseOf(at)
		if c.followsFirstClause(clause, theirs, mine) && !c.followsFirstClause(clause, mine, theirs) {
			return at
		}
	}
	return -1
}

// followsFirstClause reports whether two clauses of the source differ in a word, and the
// claim's clause has that of the first.
func (c *checker) followsFirstClause(clause, first, second words.Range) bool {
	for x := first.From; x < first.To; x++ {
		key := c.source.Words[x].Key
		at := c.text.Find(clause, key)
		if at < 0 || !isDistinctive(&c.source.Words[x]) || c.source.Find(second, key) >= 0 || !c.playsSameRole(at, x) {
			continue
		}
		for y := second.From; y < second.To; y++ {
			other := &c.source.Words[y]
			if isDistinctive(other) && shareTellingNeighbour(c.source, x, c.source, y) && c.text.Find(clause, other.Key) < 0 && c.source.Find(first, other.Key) < 0 {
				return true
			}
		}
	}
	return false
}

// playsSameRole reports whether a word plays the same part in the claim as at a place
// in the source. "Tell the landlord" is not about what the landlord must do.
func (c *checker) playsSameRole(i, at int) bool {
	ahead := words.Range{From: i + 1, To: min(i+4, c.text.ClauseOf(i).To)}
	return shareTellingNeighbour(c.text, i, c.source, at) || isFirstContent(c.text, i) && c.text.Words[i].IsNoun() ||
		c.source.ClauseOf(at).Holds(at+1) && isDistinctive(&c.source.Words[at+1]) && isNounOrAdjective(c.source, at+1) && c.text.Find(ahead, c.source.Words[at+1].Key) >= 0
}

func isDistinctive(w *words.Word) bool {
	return w.Kind == words.Content && !w.Is(words.Unit|words.Ideograph)
}

// shareTellingNeighbour reports whether two words share a neighbour that is more than an article.
func shareTellingNeighbour(a *words.Text, i int, b *words.Text, j int) bool {
	for _, step := range [...]int{-1, 1} {
		if a.ClauseOf(i).Holds(i+step) && b.ClauseOf(j).Holds(j+step) {
			if w := &a.Words[i+step]; w.Key == b.Words[j+step].Key && !w.Is(words.Article|words.Indefinite|words.Joiner|words.Pronoun) {
				return true
			}
		}
	}
	return false
}

// hasWrongModifier recognises a clause about "the reed frog", whose noun is at i, that
// says only what the basis says of "the marsh frog".
func (c *checker) hasWrongModifier(i int, basis words.Range) bool {
	clause := c.text.ClauseOf(i)
	if i == clause.From || !c.supported[i-1] || !isNounModifier(&c.text.Words[i-1]) || !isDistinctive(&c.text.Words[i]) || !isNounOrAdjective(c.text, i) {
		return false
	}
	kind, noun := c.text.Words[i-1].Key, c.text.Words[i].Key
	at := c.source.Find(basis, noun)
	if at <= basis.From || at-basis.From > 4 || c.source.Find(basis, kind) >= 0 || !isNounModifier(&c.source.Words[at-1]) || c.text.Has(c.source.Words[at-1].Key) {
		return false
	}
	rest, found, n := words.Range{From: i + 1, To: clause.To}, false, 0
	fit := sharedWeight(c.text, rest, c.source, basis)
	for own := c.source.First(kind); own >= 0; own = c.source.Next(own) {
		if n++; n > maxRivals || sharedWeight(c.text, rest, c.source, c.source.SentenceOf(own))+2*words.OneWord > fit {
			return false
		}
		found = found || c.sameAfter(i-1, own)
	}
	return found && covers(fit, c.factWeight(rest), nearlyAll)
}

// isNounModifier leaves out adjectives, as "the new method" may be any method.
func isNounModifier(w *words.Word) bool { return isDistinctive(w) && (w.Name || w.IsNoun()) }
