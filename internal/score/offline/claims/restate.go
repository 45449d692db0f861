package claims

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// restates reports whether the clauses around two occurrences of a word say the
// same thing, polarity aside. Loose likeness would turn every "not" into a fault.
func (c *checker) restates(i, at int) bool {
	clause, theirs := c.text.ClauseOf(i), c.source.ClauseOf(at)
	if !c.sameMood(clause, theirs) || c.deniesOfAnother(at) {
		return false
	}
	implied := c.implied(clause, at)
	inClaim, weight := c.tied(c.claim, at)+implied, c.stated(c.claim)
	inClause, stated := c.tied(clause, at)+implied, c.stated(clause)
	if 4*inClause < 3*stated {
		return false
	}
	ofTheirs, allTheirs := shared(c.source, theirs, c.text, c.claim), c.source.Weight(theirs)
	inSentence := c.source.Weight(c.source.SentenceOf(at))
	denies, next := negated(c.text, i), nextContent(c.source, at)
	last := nextContent(c.text, i) < 0 && c.text.Words[i].Kind == words.Content
	switch {
	case inClause == stated && ofTheirs == inSentence:
		return true
	case inClaim < min(2*words.Whole, inSentence):
		return false
	case inClaim == weight && denies && stated == c.text.Words[i].Weight() && next > at+1 && !c.source.Words[at+1].Is(words.Article|words.Indefinite):
		// "And it was not built" denies "it was built in the spring of 1950".
		return true
	case 3*ofTheirs < allTheirs:
		return false
	}
	// A clause may stand in a sentence about other things only if it is all there.
	joined := denies && c.text.Words[clause.From].Is(words.Link)
	if 3*inClaim < 2*weight && (inClause < stated || ofTheirs < 2*words.Whole || 3*ofTheirs < 2*allTheirs && !joined) {
		return false
	}
	// What the source goes on to say of the word, the claim must say too.
	if next < 0 || c.text.Find(c.claim, c.source.Words[next].Key) >= 0 {
		return true
	}
	// But "does not cover damage" also denies "covers water damage".
	return inClaim == weight && denies && sameNext(c.text, i, c.source, next) || last && (inClaim == weight || inClause == stated && joined)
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
		2*shared(c.source, condition, c.text, c.claim) > c.source.Weight(condition)
}

// deniesOfAnother reports whether the source, at a place, denies something of a
// subject that the claim does not mention: "it is for owners; tenants are not eligible".
func (c *checker) deniesOfAnother(at int) bool {
	theirs := c.source.ClauseOf(at)
	subject := words.Range{From: theirs.From, To: at}
	return c.source.Words[at].Negated && theirs.From > c.source.SentenceOf(at).From && c.source.Words[theirs.From].IsNoun() && !c.source.Words[theirs.From].Negated &&
		shared(c.source, subject, c.text, c.claim) == 0
}

// implied returns the weight of a clause's words that the source has no need to
// repeat at a place: a name that it calls "it", and "need" where it says "must".
func (c *checker) implied(clause words.Range, at int) int {
	sum, first := 0, clause.From
	if c.text.Words[first].Is(words.Article) && first+1 < clause.To {
		first++
	}
	if name := nameAround(c.text, first); c.backed[name.From] && looksLikeName(c.text, name) && c.tied(name, at) == 0 && isAnaphor(c.source, subjectClause(c.source, at)) {
		sum += c.stated(name)
	}
	if !hasRole(c.source.In(c.source.SentenceOf(at)), words.Obliging) {
		return sum
	}
	for i := clause.From + 1; i < clause.To; i++ {
		if c.text.Words[i].Is(words.Obliging) && c.text.Words[i-1].Kind == words.Negation && c.states(i) && c.tie(at, c.text.Words[i].Key) < bySentence {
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

// isAnaphor reports whether a clause opens with "it is" or "the thing is".
func isAnaphor(t *words.Text, clause words.Range) bool {
	ws := t.In(clause)
	return len(ws) > 2 && (ws[0].Is(words.Pronoun) && (ws[1].Weight() == 0 || ws[0].Is(words.Subject)) ||
		ws[0].Is(words.Article) && !ws[1].Name && (ws[2].Weight() == 0 || ws[1].Is(words.Generic)))
}
