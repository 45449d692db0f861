package claims

import (
	"math"
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// faultAt checks the word at i, and returns the source's sentence that it
// goes against. Basis is the sentence that supports its clause best. Polarity
// and word order are checked only if the claim is near the source's wording.
func (c *checker) faultAt(i int, basis words.Range, near bool) (Fault, words.Range) {
	if near {
		if at := c.flipped(i); at >= 0 {
			return Flipped, c.source.SentenceOf(at)
		}
	}
	if !c.states(i) {
		return None, basis
	}
	if !c.mayAdd {
		if fault := c.replaced(i, basis); fault != None {
			return fault, basis
		}
	}
	if near && !c.backed[i] && c.antonym(i, basis) {
		return Flipped, basis
	}
	if !near || !c.backed[i] || c.isHeading(i) || c.isModelNumber(i) {
		return None, basis
	}
	if c.crossed(i, basis) || c.miscounted(i, basis) || c.otherKind(i, basis) {
		return WrongSubject, basis
	}
	if at := c.belongsElsewhere(i, basis); at >= 0 {
		return WrongSubject, c.source.SentenceOf(at)
	}
	return None, basis
}

// belongsElsewhere returns a place in the source that gives the word at i to
// another subject, or that subject another word. It returns -1 if there is none.
func (c *checker) belongsElsewhere(i int, basis words.Range) int {
	w, at := &c.text.Words[i], -1
	amount := w.Kind == words.Number && !isVagueCount(w) && !c.text.InDate(i)
	if amount || w.Name || w.Family != 0 && !w.Is(words.Unit) {
		if at = c.misattached(i); at < 0 {
			at = c.otherTopic(i)
		}
	}
	switch {
	case at < 0 && amount:
		at = c.counterpart(i)
	case at < 0 && w.Capital:
		at = c.otherAgent(i)
	}
	if at >= 0 {
		return at
	}
	return max(c.borrowed(i), c.otherSubject(i), c.reversed(i, basis))
}

// replaced checks for a number, name or choice that the source does not have.
func (c *checker) replaced(i int, basis words.Range) Fault {
	w := &c.text.Words[i]
	if c.backed[i] && w.Kind != words.Number && w.Family == 0 {
		return None
	}
	asked := c.question.Backs(c.question.All(), c.text, i)
	switch {
	case w.Kind == words.Number:
		// Small counts in words are often the answer's own: "there are three ways".
		own := w.Is(words.Spelled) && w.Unit == nil && w.Value <= 10 || c.converts(i)
		if !c.backed[i] && (!asked && !own || c.inPlaceOf(i, basis) >= 0) {
			return WrongNumber
		}
		// One part of a date or a result may turn up anywhere by chance.
		if c.text.InDate(i) && !c.source.Backs(basis, c.text, i) && c.displaced(i, basis) >= 0 {
			return WrongNumber
		}
	case w.Family != 0:
		if c.otherChoice(i, basis) || w.Is(words.Month) && !c.backed[i] && !asked {
			return WrongChoice
		}
	case w.Name && !w.Is(words.Listed) && !asked && !c.isHeading(i) && w.Len() > 1 && !c.isAside(i) && !c.isJargon(i):
		return WrongName
	case w.Capital || w.Is(words.Ideograph):
		if c.inPlaceOf(i, basis) >= 0 {
			return WrongName
		}
	}
	return None
}

// isModelNumber reports whether the number at i is that of a name, such as "D7", which the source has too.
func (c *checker) isModelNumber(i int) bool {
	w := &c.text.Words[i]
	return w.Kind == words.Number && i > 0 && c.text.Words[i-1].End == w.Start && c.text.Words[i-1].Capital && c.text.Words[i-1].Kind == words.Content &&
		!c.hasOtherModel(i)
}

// hasOtherModel reports whether the source puts another number behind the same letters.
func (c *checker) hasOtherModel(i int) bool {
	for at, n := c.source.First(c.text.Words[i-1].Key), 0; at >= 0 && at+1 < len(c.source.Words) && n < mostOccurrences; at, n = c.source.Next(at), n+1 {
		if next := &c.source.Words[at+1]; next.Kind == words.Number && next.Key != c.text.Words[i].Key {
			return true
		}
	}
	return false
}

// isAside reports whether the word at i stands alone in brackets, as an abbreviation does.
func (c *checker) isAside(i int) bool {
	w := &c.text.Words[i]
	return strings.HasSuffix(c.text.Raw[:w.Start], "(") && strings.HasPrefix(c.text.Raw[w.End:], ")")
}

// isJargon reports whether the word at i is an abbreviation that only qualifies
// a word of the source, as in "a PDF invoice", or is a plural, which a name is not.
func (c *checker) isJargon(i int) bool {
	spelling := c.text.Spelling(i)
	singular := strings.TrimSuffix(spelling, "s")
	if singular != strings.ToUpper(singular) {
		return false
	}
	return singular != spelling || i > c.claim.From && i+1 < c.claim.To && c.text.Words[i-1].Is(words.Indefinite) && c.backed[i+1]
}

// converts reports whether the number at i is, in brackets, the temperature
// before it on the other scale.
func (c *checker) converts(i int) bool {
	if !strings.HasSuffix(c.text.Raw[:c.text.Words[i].Start], "(") {
		return false
	}
	for at := max(c.claim.From, i-4); at < i; at++ {
		a, b := c.text.Words[at].Value, c.text.Words[i].Value
		if c.text.Words[at].Kind == words.Number && math.Abs(float64(5*(max(a, b)-32))/9-min(a, b)) <= 1+min(a, b)/30 {
			return true
		}
	}
	return false
}

// isHeading reports whether the word at i is in a short line or label in Title Case.
func (c *checker) isHeading(i int) bool {
	clause := c.text.ClauseOf(i)
	for _, w := range c.text.In(clause) {
		if w.Kind == words.Content && !w.Capital {
			return false
		}
	}
	after := strings.TrimLeft(c.text.Raw[c.text.Words[clause.To-1].End:], "*_ ")
	return clause.From == c.claim.From && strings.HasPrefix(after, ":")
}

// otherChoice reports whether the basis has another member of the word's family instead.
func (c *checker) otherChoice(i int, basis words.Range) bool {
	w, clause := &c.text.Words[i], c.text.ClauseOf(i)
	if c.source.Backs(basis, c.text, i) || c.isUnitOfNumber(i) || w.Is(words.Unit) && w.Len() == 1 {
		return false
	}
	weight, fit := c.text.Weight(clause), shared(c.text, c.claim, c.source, basis)
	if 3*shared(c.text, clause, c.source, basis) < 2*(weight-w.Weight()) || fit < 2*words.Whole {
		return false
	}
	for own, n := c.source.First(w.Key), 0; own >= 0 && n < mostRivals; own, n = c.source.Next(own), n+1 {
		if shared(c.text, c.claim, c.source, c.source.SentenceOf(own)) >= max(fit, weight+words.Whole) {
			return false // the rest of the claim leads to the word's own sentence
		}
	}
	for at := basis.From; at < basis.To; at++ {
		if r := &c.source.Words[at]; r.Family == w.Family && !c.text.Backs(c.text.All(), c.source, at) && !followsNumber(c.source, at) {
			return true
		}
	}
	return false
}

func (c *checker) isUnitOfNumber(i int) bool {
	return c.text.Words[i].Is(words.Unit) && followsNumber(c.text, i) ||
		i+1 < len(c.text.Words) && c.text.Words[i+1].Unit == c.text.Words[i].Term
}

// isConverted reports whether the word at i is the unit of an amount that the source gives in another.
func (c *checker) isConverted(i int) bool {
	n := numberOf(c.text, i)
	if n < 0 {
		return false
	}
	at := c.source.FindNumber(c.source.All(), c.text, n)
	return at >= 0 && c.source.Words[at].Unit != nil
}

func followsNumber(t *words.Text, i int) bool { return numberOf(t, i) >= 0 }

// numberOf returns the number before the unit at i, or -1.
func numberOf(t *words.Text, i int) int {
	for at := i - 1; at >= max(0, i-2); at-- {
		if t.Words[at].Unit == t.Words[i].Term {
			return at
		}
	}
	return -1
}

// inPlaceOf returns the number or name of the basis whose place the word at i
// has taken, or -1.
func (c *checker) inPlaceOf(i int, basis words.Range) int {
	w := &c.text.Words[i]
	if 2*shared(c.text, c.claim, c.source, basis) < c.text.Weight(c.claim)-2*words.Whole {
		return -1
	}
	// A name may be several words long.
	run := words.Range{From: i, To: i + 1}
	for w.Kind != words.Number && run.To < c.claim.To && c.states(run.To) && !c.backed[run.To] &&
		(c.text.Words[run.To].Capital || c.text.Words[run.To].Is(words.Ideograph)) {
		run.To++
	}
	if w.Kind != words.Number && !looksLikeName(c.text, run) {
		return -1
	}
	for at := basis.From; at < basis.To; at++ {
		r := &c.source.Words[at]
		if r.Weight() == 0 || c.text.Has(r.Key) || (r.Kind == words.Number) != (w.Kind == words.Number) {
			continue
		}
		before := i > c.claim.From && at > basis.From && c.text.Words[i-1].Key == c.source.Words[at-1].Key
		after := run.To < c.claim.To && at+1 < basis.To && c.text.Words[run.To].Key == c.source.Words[at+1].Key
		switch {
		case w.Kind == words.Number:
			if after && (c.text.Words[run.To].Kind == words.Content || before) || before && c.text.Words[i-1].Weight() > 0 ||
				w.Unit != nil && r.Unit != nil && w.Unit.Family == r.Unit.Family || w.IsYear() && r.IsYear() {
				return at
			}
		case w.Is(words.Ideograph):
			if before || after {
				return at
			}
		case (before || after) && looksLikeName(c.source, words.Range{From: at, To: at + 1}):
			return at
		}
	}
	return -1
}
