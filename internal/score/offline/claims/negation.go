package claims

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// findOpposite returns the place where the source says the opposite of the word at
// i, or -1. It goes by the occurrence whose surroundings fit the claim best.
func (c *checker) findOpposite(i int) int {
	w, clause := &c.text.Words[i], c.text.ClauseOf(i)
	if w.Kind == words.Negation || w.Kind == words.Function && !w.Is(words.Hedge|words.With) {
		return -1
	}
	places := c.source.Places(w.Key, maxOccurrences+1)
	if len(places) == 0 || len(places) > maxOccurrences {
		return -1
	}
	negated := isNegated(c.text, i)
	suspect := slices.ContainsFunc(places, func(at int32) bool {
		return c.source.Words[at].Opposed != w.Opposed || isNegated(c.source, int(at)) != negated
	})
	if !suspect && !hasRole(c.text.In(clause), words.Denial) {
		return -1
	}
	// Ranking the places costs more than seeing that none could be a fault.
	if !slices.ContainsFunc(places, func(at int32) bool { return c.opposes(i, int(at)) && c.sameStatement(i, int(at)) }) {
		return -1
	}
	best, bestFit := -1, -1
	for at := c.source.First(w.Key); at >= 0; at = c.source.Next(at) {
		// Doubled, so that agreeing, which adds 1, only breaks a tie.
		fit := 2 * (c.sentenceScores[c.source.Words[at].Sentence] + sharedWeight(c.text, clause, c.source, c.source.ClauseOf(at)))
		if sameNextContent(c.text, i, c.source, at) {
			fit += words.OneWord
		}
		opposed := c.opposes(i, at)
		if !opposed {
			fit++
		}
		if fit > bestFit {
			best, bestFit = -1, fit
			if opposed {
				best = at
			}
		}
	}
	if best < 0 || !c.sameStatement(i, best) || c.isPurpose(i, best) {
		return -1
	}
	return best
}

// isPurpose recognises "ask staff to open it" against "you cannot open it and
// must ask staff": the claim does not say who opens it.
func (c *checker) isPurpose(i, at int) bool {
	if i-2 < c.claim.From || isNegated(c.text, i) || !c.text.Words[i-1].Is(words.Infinitive) || !c.statesFact(i-2) {
		return false
	}
	before := c.source.Find(c.source.SentenceOf(at), c.text.Words[i-2].Key)
	return before >= 0 && !c.source.ClauseOf(at).Holds(before) && !isNegated(c.source, before)
}

func sameNextContent(a *words.Text, i int, b *words.Text, j int) bool {
	x, y := nextContent(a, i), nextContent(b, j)
	return x >= 0 && y >= 0 && a.Words[x].Key == b.Words[y].Key
}

// nextContent returns the next word of the clause that has weight, or -1.
func nextContent(t *words.Text, i int) int {
	for at := i + 1; at < t.ClauseOf(i).To; at++ {
		if t.Words[at].Weight() > 0 {
			return at
		}
	}
	return -1
}

// isNegated reports whether a negation governs the word at i. In German it may follow.
func isNegated(t *words.Text, i int) bool {
	return t.Words[i].Negated || t.Language == words.German && hasNegation(t.In(t.ClauseOf(i)))
}

func hasNegation(ws []words.Word) bool {
	return slices.ContainsFunc(ws, func(w words.Word) bool { return w.Kind == words.Negation })
}

// opposes reports whether two occurrences of a word have opposite senses.
func (c *checker) opposes(i, at int) bool {
	w, o := &c.text.Words[i], &c.source.Words[at]
	mine, theirs := occurrence{c.text, i}, occurrence{c.source, at}
	if w.Opposed != o.Opposed {
		if w.Kind == words.Function && !sameNextContent(c.text, i, c.source, at) {
			return false
		}
		if at > 1 && c.source.Words[at-1].Is(words.Link) && c.source.Words[at-2].Key == w.Key { // "hot or cold"
			return false
		}
		if theirs.otherClauseHas(w) && sharedWeight(c.text, mine.after(), c.source, theirs.after()) < c.text.Weight(mine.after()) {
			return false
		}
		// Both words may be there, as in "raises pay and cuts hours"; and with a
		// negation on one side only, or the two things swapped, they agree.
		return mine.denies(theirs) == theirs.denies(mine) && !mine.clauseHas(o) && (!theirs.clauseHas(w) || sameNextContent(c.text, i, c.source, at)) && !mine.isConverseOf(theirs)
	}
	if w.Kind == words.Function || mine.denies(theirs) == theirs.denies(mine) {
		return false
	}
	if theirs.denies(mine) {
		mine, theirs = theirs, mine
	}
	return mine.isFirstNegated(theirs) && !mine.negationIsOffset(theirs)
}

// An occurrence is one word of the claim or of the source.
type occurrence struct {
	*words.Text
	at int
}

func (s occurrence) clause() []words.Word { return s.In(s.ClauseOf(s.at)) }

// clauseHas reports whether the clause has the word in the same sense.
func (s occurrence) clauseHas(w *words.Word) bool { return hasSense(s.clause(), w) }

func hasSense(ws []words.Word, w *words.Word) bool {
	return slices.ContainsFunc(ws, func(x words.Word) bool { return x.Key == w.Key && x.Opposed == w.Opposed })
}

// findNearby returns the word with the key in the clause, or else in the sentence, or -1.
func (s occurrence) findNearby(key uint64) int {
	if at := s.Find(s.ClauseOf(s.at), key); at >= 0 {
		return at
	}
	return s.Find(s.SentenceOf(s.at), key)
}

// otherClauseHas reports whether another clause of the sentence has the word in the same sense.
func (s occurrence) otherClauseHas(w *words.Word) bool {
	sentence, clause := s.SentenceOf(s.at), s.ClauseOf(s.at)
	return hasSense(s.Words[sentence.From:clause.From], w) || hasSense(s.Words[clause.To:sentence.To], w)
}

// isConverseOf recognises "A is before B" against "B is after A", and "A bought it"
// against "it was sold to A". A passive alone swaps the sides and not the sense.
func (s occurrence) isConverseOf(other occurrence) bool {
	return s.subjectIsRecipientIn(other) || other.subjectIsRecipientIn(s) || s.isPassive() == other.isPassive() && s.changesSides(other) && other.changesSides(s)
}

// changesSides reports whether something before the word stands after it on the other side.
func (s occurrence) changesSides(other occurrence) bool {
	return sharedWeight(s.Text, s.before(), other.Text, other.after()) > 0
}

// subjectIsRecipientIn reports whether a name before the word follows "to" or "from" on the other side.
func (s occurrence) subjectIsRecipientIn(other occurrence) bool {
	for at, end := other.at+1, other.after().To; at < end; at++ {
		if spelling := other.Spelling(at); spelling != "to" && spelling != "from" {
			continue
		}
		if next := nextContent(other.Text, at); next >= 0 && other.Words[next].Name && s.Find(s.before(), other.Words[next].Key) >= 0 {
			return true
		}
	}
	return false
}

func (s occurrence) isPassive() bool {
	return s.after().Holds(s.at+1) && s.Words[s.at+1].Is(words.Agent)
}

func (s occurrence) before() words.Range { return words.Range{From: s.ClauseOf(s.at).From, To: s.at} }
func (s occurrence) after() words.Range  { return words.Range{From: s.at + 1, To: s.ClauseOf(s.at).To} }

// denies reports whether the clause holds a negation, or a word such as
// "forbidden" that the other clause has no counterpart of.
func (s occurrence) denies(other occurrence) bool { return s.findDenial(other) >= 0 }

func (s occurrence) findDenial(other occurrence) int {
	clause, found := s.ClauseOf(s.at), -1
	for i := clause.From; i < clause.To; i++ {
		w := &s.Words[i]
		if w.Kind == words.Negation && (found < 0 || i < s.at) ||
			w.Is(words.Denial) && i != s.at && found < 0 && other.Find(other.SentenceOf(other.at), w.Key) < 0 {
			found = i
		}
	}
	return found
}

// isFirstNegated reports whether the word is the first shared one that the negation governs.
func (s occurrence) isFirstNegated(other occurrence) bool {
	denial := s.findDenial(other)
	if s.Words[denial].Kind != words.Negation && !s.Words[denial].Opposed {
		return false // "avoid" and its like excuse a negation but prove none
	}
	next := nextContent(s.Text, denial)
	if next < 0 || s.Language == words.German && other.Find(other.SentenceOf(other.at), s.Words[next].Key) < 0 {
		return s.at < denial && nextContent(s.Text, s.at) == next || nextContent(s.Text, s.at) == denial
	}
	if next != s.at && s.Words[next].Is(words.Listed) && other.Find(other.SentenceOf(other.at), s.Words[next].Key) < 0 {
		next = nextContent(s.Text, next)
	}
	return next == s.at
}

// negationIsOffset reports whether something offsets this side's negation: "not
// without approval" against "only with approval", or a negation close by.
func (s occurrence) negationIsOffset(other occurrence) bool {
	mine, theirs := s.In(s.SentenceOf(s.at)), other.In(other.SentenceOf(other.at))
	for i := range mine {
		w := &mine[i]
		if w.Is(words.Condition) && w.Start > s.Words[s.at].Start && other.Find(other.SentenceOf(other.at), w.Key) < 0 {
			return true
		}
	}
	for i := range theirs {
		o := &theirs[i]
		if o.Clause != other.Words[other.at].Clause {
			// "does not cover drops, spills or theft" negates past its commas.
			if o.Kind == words.Negation && (o.Start < other.Words[other.at].Start || other.isInNegatedList(o)) &&
				other.Weight(other.ClauseOf(other.at)) <= 3*words.OneWord && other.isListItem() {
				return true
			}
			continue
		}
		// "Up to" limits its number, and offsets nothing where that number is left out.
		if i+1 < len(theirs) && theirs[i+1].Kind == words.Number && s.Find(s.SentenceOf(s.at), theirs[i+1].Key) < 0 {
			continue
		}
		if at := s.findNearby(o.Key); at >= 0 && s.Words[at].Opposed != o.Opposed ||
			at < 0 && (o.Opposed && o.Start <= other.Words[max(other.at, nextContent(other.Text, other.at))].Start || o.Is(words.Condition) && !o.Is(words.Only|words.With)) {
			return true
		}
	}
	return false
}

// isInNegatedList reports whether the word is among the subjects in "oil, tar and ash are not".
func (s occurrence) isInNegatedList(negation *words.Word) bool {
	last := s.Clauses[negation.Clause]
	for i := s.ClauseOf(s.at).From; i < last.From; i++ {
		if w := &s.Words[i]; w.Weight() == 0 && !w.Is(words.Article) || !isFirstContent(s.Text, i) && !w.IsNoun() || s.Weight(s.ClauseOf(i)) > 2*words.OneWord {
			return false
		}
	}
	return s.Words[last.From].Is(words.Link) && s.Words[last.To-1].Start > negation.Start
}

// isListItem reports whether the clause has no verb of its own that we can see.
func (s occurrence) isListItem() bool {
	return !hasRole(s.clause(), words.Contrast|words.Copula|words.Pronoun)
}
