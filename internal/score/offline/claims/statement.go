package claims

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// sameStatement reports whether the clauses around two occurrences of a word say the
// same thing, polarity aside. Loose likeness would turn every "not" into a fault.
func (c *checker) sameStatement(i, at int) bool {
	clause, theirs := c.text.ClauseOf(i), c.source.ClauseOf(at)
	if !c.sameMood(clause, theirs) || c.deniesOfOtherSubject(at) {
		return false
	}
	implied := c.impliedWeight(clause, at)
	inClaim, weight := c.linkedWeight(c.claim, at)+implied, c.factWeight(c.claim)
	inClause, stated := c.linkedWeight(clause, at)+implied, c.factWeight(clause)
	if !covers(inClause, stated, nearlyAll) {
		return false
	}
	ofTheirs, allTheirs := sharedWeight(c.source, theirs, c.text, c.claim), c.source.Weight(theirs)
	inSentence := c.source.Weight(c.source.SentenceOf(at))
	denies, next := isNegated(c.text, i), nextContent(c.source, at)
	last := nextContent(c.text, i) < 0 && c.text.Words[i].Kind == words.Content
	switch {
	case inClause == stated && ofTheirs == inSentence:
		return true
	case inClaim < min(2*words.OneWord, inSentence):
		return false
	case inClaim == weight && denies && stated == c.text.Words[i].Weight() && next > at+1 && !c.source.Words[at+1].Is(words.Article|words.Indefinite):
		// "And it was not built" denies "it was built in the spring of 1950".
		return true
	case 3*ofTheirs < allTheirs: // the claim has under a third of the source's clause
		return false
	}
	// A clause may stand in a sentence about other things only if it is all there.
	joined := denies && c.text.Words[clause.From].Is(words.Link)
	if !covers(inClaim, weight, majority) && (inClause < stated || ofTheirs < 2*words.OneWord || !covers(ofTheirs, allTheirs, majority) && !joined) {
		return false
	}
	// What the source goes on to say of the word, the claim must say too.
	if next < 0 || c.text.Find(c.claim, c.source.Words[next].Key) >= 0 {
		return true
	}
	// But "does not cover damage" also denies "covers water damage".
	return inClaim == weight && denies && sameNextContent(c.text, i, c.source, next) || last && (inClaim == weight || inClause == stated && joined)
}

// sameMood reports whether two clauses are both statements, or both conditions.
func (c *checker) sameMood(clause, theirs words.Range) bool {
	if c.text.Words[clause.From].Is(words.Supposing) != c.source.Words[theirs.From].Is(words.Supposing) || hasRole(c.text.In(clause), words.Perhaps) {
		return false
	}
	// What holds only on a condition does not contradict a plain statement, unless that denies it outright.
	sentence := c.source.SentenceOf(theirs.From)
	if hasNegation(c.text.In(clause)) && !hasNegation(c.source.In(theirs)) && clause == c.claim &&
		!slices.ContainsFunc(c.text.In(clause), func(w words.Word) bool { return w.Weight() > 0 && !hasSense(c.source.In(sentence), &w) }) {
		return true
	}
	condition := c.source.ClauseOf(sentence.From)
	return !c.source.Words[condition.From].Is(words.Supposing) || hasRole(c.text.In(c.claim), words.Supposing) ||
		2*sharedWeight(c.source, condition, c.text, c.claim) > c.source.Weight(condition)
}

// deniesOfOtherSubject reports whether the source, at a place, denies something of a
// subject that the claim does not mention: "it is for owners; tenants are not eligible".
func (c *checker) deniesOfOtherSubject(at int) bool {
	theirs := c.source.ClauseOf(at)
	subject := words.Range{From: theirs.From, To: at}
	return c.source.Words[at].Negated && theirs.From > c.source.SentenceOf(at).From && c.source.Words[theirs.From].IsNoun() && !c.source.Words[theirs.From].Negated &&
		sharedWeight(c.source, subject, c.text, c.claim) == 0
}

// impliedWeight returns the weight of a clause's words that the source has no need to
// repeat at a place: a name that it calls "it", and "need" where it says "must".
func (c *checker) impliedWeight(clause words.Range, at int) int {
	sum, first := 0, clause.From
	if c.text.Words[first].Is(words.Article) && first+1 < clause.To {
		first++
	}
	if name := nameAround(c.text, first); c.supported[name.From] && looksLikeName(c.text, name) && c.linkedWeight(name, at) == 0 && opensWithReference(c.source, subjectClause(c.source, at)) {
		sum += c.factWeight(name)
	}
	if !hasRole(c.source.In(c.source.SentenceOf(at)), words.Obliging) {
		return sum
	}
	for i := clause.From + 1; i < clause.To; i++ {
		if c.text.Words[i].Is(words.Obliging) && c.text.Words[i-1].Kind == words.Negation && c.statesFact(i) && c.linkStrength(at, c.text.Words[i].Key) == unlinked {
			sum += c.text.Words[i].Weight()
		}
	}
	return sum
}

// subjectClause returns the clause of the word at i or, past "and was", the one before.
func subjectClause(t *words.Text, i int) words.Range {
	clause := t.ClauseOf(i)
	if ws := t.In(clause); clause.From > t.SentenceOf(i).From && len(ws) > 1 && ws[0].Is(words.Link) && ws[1].Is(words.Copula|words.Auxiliary) {
		return t.ClauseOf(clause.From - 1)
	}
	return clause
}

// opensWithReference reports whether a clause opens with "it is" or "the thing is".
func opensWithReference(t *words.Text, clause words.Range) bool {
	ws := t.In(clause)
	return len(ws) > 2 && (ws[0].Is(words.Pronoun) && (ws[1].Weight() == 0 || ws[0].Is(words.Subject)) ||
		ws[0].Is(words.Article) && !ws[1].Name && (ws[2].Weight() == 0 || ws[1].Is(words.Generic)))
}
