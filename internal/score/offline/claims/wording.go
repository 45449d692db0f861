package claims

import "github.com/ragtest/ragtest/internal/score/offline/words"

// newFactWeight returns how strongly an unsupported word points to a new fact:
// least if its basis has a paraphrase of it, and most if the source has none.
func (c *checker) newFactWeight(i int, basis words.Range) int {
	w, weight := &c.text.Words[i], c.text.Specificity(i)
	switch {
	case c.source.Paraphrases(basis, w) || c.question.Paraphrases(c.question.All(), w):
		return weight / 3
	case c.source.Paraphrases(c.source.All(), w):
		return weight * 2 / 3
	}
	return weight
}

// isCopied reports whether the word at i stands beside the same word in the source.
func (c *checker) isCopied(i int) bool {
	for _, at := range c.source.Places(c.text.Words[i].Key, maxOccurrences) {
		if c.sameBefore(i, int(at)) || c.sameAfter(i, int(at)) {
			return true
		}
	}
	return false
}

func (c *checker) sameBefore(i, at int) bool {
	return i > 0 && at > 0 && c.text.Words[i-1].Key == c.source.Words[at-1].Key
}

func (c *checker) sameAfter(i, at int) bool {
	return i+1 < len(c.text.Words) && at+1 < len(c.source.Words) && c.text.Words[i+1].Key == c.source.Words[at+1].Key
}

// displacedWord returns the word of the basis that the word at i has pushed out of
// a clause that is otherwise the same, or -1.
func (c *checker) displacedWord(i int, basis words.Range) int {
	clause := c.text.ClauseOf(i)
	kept := 0
	for j := clause.From; j < clause.To; j++ {
		if w := &c.text.Words[j]; j == i || !c.statesFact(j) {
			continue
		} else if c.source.Find(basis, w.Key) >= 0 {
			kept += w.Weight()
		} else if !c.question.Has(w.Key) && !c.supported[j] {
			return -1
		}
	}
	if kept == 0 {
		return -1
	}
	for at := basis.From; at < basis.To; at++ {
		r, theirs := &c.source.Words[at], c.source.ClauseOf(at)
		if r.Kind != c.text.Words[i].Kind || c.text.Find(c.claim, r.Key) >= 0 {
			continue
		}
		before, after := c.sameBefore(i, at), c.sameAfter(i, at)
		if before && (after || i+1 == clause.To && at+1 == theirs.To) || after && i == clause.From && at == theirs.From {
			return at
		}
	}
	return -1
}

// isUnrelatedReplacement reports whether the word at i has displaced one that the thesaurus
// knows no link to. Verbs are left out: too many can stand for each other.
func (c *checker) isUnrelatedReplacement(i int, basis words.Range) bool {
	w := &c.text.Words[i]
	if !isNounOrAdjective(c.text, i) || c.source.Paraphrases(basis, w) {
		return false
	}
	at := c.displacedWord(i, basis)
	return at >= 0 && isNounOrAdjective(c.source, at) && !w.Is(words.Generic) && !c.source.Words[at].Is(words.Generic)
}

// isAddedClause reports whether the word at i, with no paraphrase in the source, is at
// least half of a clause such as "and delivery is free".
func (c *checker) isAddedClause(i int) bool {
	w, clause := &c.text.Words[i], c.text.ClauseOf(i)
	if w.Is(words.Generic|words.Holding) || w.Is(words.Denial) && nextContent(c.text, i) >= 0 { // "and avoid it" rewords a "not"
		return false
	}
	return clause.From > c.claim.From && c.text.Words[clause.From].Is(words.Joiner) && c.text.Words[clause.From].Is(words.Link|words.Pronoun) &&
		c.factWeight(clause) <= 2*w.Weight() &&
		!c.source.Paraphrases(c.source.All(), w) && !c.question.Paraphrases(c.question.All(), w)
}

// isNounOrAdjective reports whether the word at i is likely a noun or an English adjective.
func isNounOrAdjective(t *words.Text, i int) bool {
	w := &t.Words[i]
	return w.IsNounOrAdjective() || t.Language == words.German && w.Capital && !w.Is(words.Listed) && i > t.SentenceOf(i).From
}

// basisHasAntonym reports whether the basis says the same as the clause, but for a word
// that is the opposite of the one at i.
func (c *checker) basisHasAntonym(i int, basis words.Range) bool {
	w, clause := &c.text.Words[i], c.text.ClauseOf(i)
	for at := basis.From; at < basis.To; at++ {
		if r := &c.source.Words[at]; w.Opposes(r.Term) && !c.text.Has(r.Key) && r.Negated == w.Negated {
			kept := sharedWeight(c.text, clause, c.source, basis)
			return kept > 0 && covers(kept, c.factWeight(clause)-w.Weight(), nearlyAll) && !(occurrence{c.text, i}).isConverseOf(occurrence{c.source, at})
		}
	}
	return false
}

// objectsAreSwapped recognises "keeps A and drops B" against "keeps B and drops A".
func (c *checker) objectsAreSwapped(i int, basis words.Range) bool {
	follows := func(t *words.Text, r words.Range, key uint64) (uint64, bool) {
		at := t.Find(r, key)
		if at < 0 || t.Find(words.Range{From: at + 1, To: r.To}, key) >= 0 || nextContent(t, at) < 0 {
			return 0, false
		}
		return t.Words[nextContent(t, at)].Key, true
	}
	if c.text.ClauseOf(i).To == c.claim.To {
		return false
	}
	a := c.text.Words[i].Key
	mineA, ok := follows(c.text, c.claim, a)
	theirsA, found := follows(c.source, basis, a)
	if !ok || !found || mineA == theirsA {
		return false
	}
	for j := c.text.ClauseOf(i).To; j < c.claim.To; j++ {
		b := c.text.Words[j].Key
		if next := nextContent(c.text, j); !c.statesFact(j) || next < 0 || c.text.Words[next].Key != theirsA {
			continue
		}
		if theirsB, ok := follows(c.source, basis, b); ok && theirsB == mineA {
			return c.source.Words[c.source.Find(basis, a)].Clause != c.source.Words[c.source.Find(basis, b)].Clause
		}
	}
	return false
}
