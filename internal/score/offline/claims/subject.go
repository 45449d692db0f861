package claims

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// otherSubject recognises "the ferry leaves at dawn" against "the ferry is slow;
// the bus leaves at dawn". It returns where the source goes on so, or -1.
func (c *checker) otherSubject(i int) int {
	clause := c.text.ClauseOf(i)
	if !isFirstContent(c.text, i) || c.text.Words[i].Kind == words.Number || clause.From != c.claim.From || c.text.Words[i].IsVerb() && len(c.text.Sentences) > 1 {
		return -1
	}
	for end := i + 1; end < min(clause.To-1, i+5); end++ {
		subject, rest := words.Range{From: i, To: end}, words.Range{From: end, To: clause.To}
		weight := c.text.Weight(rest)
		if weight < 2*words.OneWord || !c.supported[end-1] || !c.statesFact(end-1) || c.text.Words[end].Is(words.Article) && c.text.Language != words.German && !c.text.Words[end-1].Name {
			break
		}
		for _, place := range c.source.Places(c.text.Words[end].Key, maxOccurrences) {
			at := int(place)
			theirs := c.source.ClauseOf(at)
			if at > theirs.From && at-theirs.From <= 5 &&
				sharesAll(c.text, rest, c.source, words.Range{From: at, To: theirs.To}) && c.isOtherSubject(subject, at) &&
				c.source.Weight(words.Range{From: at, To: theirs.To}) <= 2*weight && c.subjectSaysOtherwise(subject, rest, at) {
				return at
			}
		}
	}
	return -1
}

// isFirstContent reports whether the word at i is the first of its clause to have weight.
func isFirstContent(t *words.Text, i int) bool {
	return t.Weight(words.Range{From: t.ClauseOf(i).From, To: i}) == 0
}

// isOtherSubject reports whether the words before a place in the source name a
// subject other than the claim's.
func (c *checker) isOtherSubject(subject words.Range, at int) bool {
	theirs := words.Range{From: c.source.ClauseOf(at).From, To: at}
	last := &c.source.Words[at-1]
	if last.Weight() == 0 || last.Kind == words.Number || c.text.Find(c.claim, last.Key) >= 0 || hasRole(c.source.In(theirs), words.Pronoun) ||
		c.source.Find(theirs, c.text.Words[subject.To-1].Key) >= 0 {
		return false
	}
	// "The device" may be another name for the subject; "the Pro plan" is not.
	if hasRole(c.source.In(theirs), words.Article) && !last.Name && c.text.Words[subject.To-1].Name {
		return false
	}
	mine := &c.text.Words[subject.To-1]
	if subject.From == c.claim.From && looksLikeName(c.text, subject) {
		return looksLikeName(c.source, words.Single(at-1)) || !hasRole(c.source.In(theirs), words.Article)
	}
	definite := hasRole(c.source.In(theirs), words.Article) || hasRole(c.text.Words[c.claim.From:subject.From], words.Article)
	return !definite || !mine.Is(words.Generic) && !last.Is(words.Generic) && hasName(c.source.In(theirs)) == hasName(c.text.In(subject))
}

// subjectSaysOtherwise reports whether the subject leads a clause of the source, and
// none of its sentences says the rest of the claim.
func (c *checker) subjectSaysOtherwise(subject, rest words.Range, rival int) bool {
	led, n := false, 0
	against := sharedWeight(c.text, rest, c.source, c.source.ClauseOf(rival))
	for at := c.source.First(c.text.Words[subject.To-1].Key); at >= 0; at = c.source.Next(at) {
		clause, scope := c.source.ClauseOf(at), c.source.SentenceOf(at)
		if scope.Holds(rival) {
			if c.source.Weight(clause) <= c.text.Weight(subject)+words.OneWord && !opensContrast(&c.source.Words[clause.From]) {
				return false // a list or an apposition
			}
			scope = clause
		}
		if n++; n > maxOccurrences || sharedWeight(c.text, rest, c.source, scope) >= against {
			return false
		}
		led = led || c.source.Weight(words.Range{From: clause.From, To: at}) < c.text.Weight(subject)
	}
	return led
}

// opensContrast reports whether a word, as "while" does, opens a clause that is no list item.
func opensContrast(w *words.Word) bool { return w.Is(words.Joiner) && !w.Is(words.Link|words.Pronoun) }

// reversedOrder recognises "B bought A" against "A bought B", and "from 9 to 5"
// against "from 5 to 9". It returns the place in the source, or -1.
func (c *checker) reversedOrder(i int, basis words.Range) int {
	w, clause := &c.text.Words[i], c.text.ClauseOf(i)
	if !w.Capital && w.Kind != words.Number {
		return -1
	}
	left := nameAround(c.text, i)
	for j := left.To + 1; j < min(clause.To, left.To+6); j++ {
		other := &c.text.Words[j]
		if !other.Name && other.Kind != words.Number || (other.Kind == words.Number) != (w.Kind == words.Number) || other.Key == w.Key {
			continue
		}
		between := c.text.Words[left.To:j]
		first, second := c.source.Find(basis, other.Key), c.source.Find(basis, w.Key)
		if first < 0 || second < first || isSymmetric(between) || w.Kind != words.Number && !w.Name && w.Is(words.Listed) {
			return -1
		}
		from, to := nameAround(c.source, first).To, nameAround(c.source, second).From
		if to-from < len(between) || !isDescription(c.source.Words[from+len(between):to]) || c.source.Find(words.Range{From: second, To: basis.To}, other.Key) >= 0 {
			return -1
		}
		for k := range between {
			if o := &c.source.Words[from+k]; o.Key != between[k].Key || o.Opposed != between[k].Opposed {
				return -1
			}
		}
		return first
	}
	return -1
}

// isDescription reports whether the words could be the "the shipyard" of "the shipyard Norrvik".
func isDescription(ws []words.Word) bool {
	return len(ws) <= 4 && !slices.ContainsFunc(ws, func(w words.Word) bool {
		return w.Clause != ws[0].Clause || !w.Is(words.Article) && (w.Kind != words.Content || w.Name)
	})
}

// isSymmetric reports whether what stands on each side of the words can swap, as with "and" or "married".
func isSymmetric(ws []words.Word) bool {
	return hasRole(ws, words.Mutual) || !slices.ContainsFunc(ws, func(w words.Word) bool { return !w.Is(words.Link | words.Article) })
}
