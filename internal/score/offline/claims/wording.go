package claims

import "github.com/ragtest/ragtest/internal/score/offline/words"

// novelty returns how strongly a word that nothing backs points to a new fact.
func (c *checker) novelty(i int, basis words.Range) int {
	w, weight := &c.text.Words[i], c.text.Specificity(i)
	switch {
	case c.source.Paraphrases(basis, w) || c.question.Paraphrases(c.question.All(), w):
		return weight / 3
	case c.source.Paraphrases(c.source.All(), w):
		return weight * 2 / 3
	}
	return weight
}

// copied reports whether the word at i stands beside the same word in the source.
func (c *checker) copied(i int) bool {
	for at, n := c.source.First(c.text.Words[i].Key), 0; at >= 0 && n < mostOccurrences; at, n = c.source.Next(at), n+1 {
		if c.sameBefore(i, at) || c.sameAfter(i, at) {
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

// displaced returns the word of the basis that the word at i has pushed out of
// a clause that is otherwise the same, or -1.
func (c *checker) displaced(i int, basis words.Range) int {
	clause := c.text.ClauseOf(i)
	kept := 0
	for j := clause.From; j < clause.To; j++ {
		if w := &c.text.Words[j]; j == i || !c.states(j) {
			continue
		} else if c.source.Find(basis, w.Key) >= 0 {
			kept += w.Weight()
		} else if !c.question.Has(w.Key) && !c.backed[j] {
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

// exchanged reports whether the word at i has displaced one that the thesaurus
// knows no link to. Verbs are left out: too many can stand for each other.
func (c *checker) exchanged(i int, basis words.Range) bool {
	w := &c.text.Words[i]
	if !describes(c.text, i) || c.source.Paraphrases(basis, w) {
		return false
	}
	at := c.displaced(i, basis)
	return at >= 0 && describes(c.source, at) && !w.Is(words.Generic) && !c.source.Words[at].Is(words.Generic)
}

// appended reports whether the word at i, with no kin in the source, is at
// least half of a clause such as "and delivery is free".
func (c *checker) appended(i int) bool {
	w, clause := &c.text.Words[i], c.text.ClauseOf(i)
	if w.Is(words.Generic|words.Holding) || w.Is(words.Denial) && nextContent(c.text, i) >= 0 { // "and avoid it" rewords a "not"
		return false
	}
	return clause.From > c.claim.From && c.text.Words[clause.From].Is(words.Joiner) && c.text.Words[clause.From].Is(words.Link|words.Pronoun) &&
		c.stated(clause) <= 2*w.Weight() &&
		!c.source.Paraphrases(c.source.All(), w) && !c.question.Paraphrases(c.question.All(), w)
}

// describes reports whether the word at i is likely a noun or an English adjective.
func describes(t *words.Text, i int) bool {
	w := &t.Words[i]
	return w.Describes() || t.Language == words.German && w.Capital && !w.Is(words.Listed) && i > t.SentenceOf(i).From
}

// antonym reports whether the basis says the same as the clause, but for a word
// that is the opposite of the one at i.
func (c *checker) antonym(i int, basis words.Range) bool {
	w, clause := &c.text.Words[i], c.text.ClauseOf(i)
	for at := basis.From; at < basis.To; at++ {
		if r := &c.source.Words[at]; w.Opposes(r.Term) && !c.text.Has(r.Key) && r.Negated == w.Negated {
			kept := shared(c.text, clause, c.source, basis)
			return kept > 0 && 4*kept >= 3*(c.stated(clause)-w.Weight()) && !(side{c.text, i}).mirrors(side{c.source, at})
		}
	}
	return false
}

// crossed recognises "keeps A and drops B" against "keeps B and drops A".
func (c *checker) crossed(i int, basis words.Range) bool {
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
		if next := nextContent(c.text, j); !c.states(j) || next < 0 || c.text.Words[next].Key != theirsA {
			continue
		}
		if theirsB, ok := follows(c.source, basis, b); ok && theirsB == mineA {
			return c.source.Words[c.source.Find(basis, a)].Clause != c.source.Words[c.source.Find(basis, b)].Clause
		}
	}
	return false
}
