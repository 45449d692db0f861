package claims

import (
	"math"
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// faultAt checks the word at i, and returns the source's sentence that it
// contradicts. Negation and word order are checked only if the claim is close
// to the source's wording.
func (c *checker) faultAt(i int, basis words.Range, closeToSource bool) (Fault, words.Range) {
	if closeToSource {
		if at := c.findOpposite(i); at >= 0 {
			return Opposite, c.source.SentenceOf(at)
		}
	}
	if !c.statesFact(i) {
		return NoFault, basis
	}
	if !c.additionsAllowed {
		if fault := c.replacementFault(i, basis); fault != NoFault {
			return fault, basis
		}
	}
	if closeToSource && !c.supported[i] && c.basisHasAntonym(i, basis) {
		return Opposite, basis
	}
	if !closeToSource || !c.supported[i] || c.isHeading(i) || c.isModelNumber(i) || c.statesPurpose() {
		return NoFault, basis
	}
	if c.objectsAreSwapped(i, basis) || c.hasWrongCount(i, basis) || c.hasWrongModifier(i, basis) {
		return WrongSubject, basis
	}
	if at := c.belongsElsewhere(i, basis); at >= 0 {
		return WrongSubject, c.source.SentenceOf(at)
	}
	return NoFault, basis
}

// belongsElsewhere returns a place in the source that gives the word at i to
// another subject, or that subject another word. It returns -1 if there is none.
func (c *checker) belongsElsewhere(i int, basis words.Range) int {
	w, at := &c.text.Words[i], -1
	amount := w.Kind == words.Number && !isVagueCount(w) && !c.text.InDate(i)
	if amount || w.Name || w.Family != 0 && !w.Is(words.Unit) {
		if at = c.betterFittingRival(i); at < 0 {
			at = c.valueOfPeer(i)
		}
	}
	switch {
	case at < 0 && amount:
		at = c.counterpartNumber(i)
	case at < 0 && w.Capital:
		at = c.otherActor(i)
	}
	if at >= 0 {
		return at
	}
	return max(c.clauseOfPeer(i), c.otherSubject(i), c.reversedOrder(i, basis))
}

// replacementFault checks for a number, name or choice that the source does not have.
func (c *checker) replacementFault(i int, basis words.Range) Fault {
	w := &c.text.Words[i]
	if c.supported[i] && w.Kind != words.Number && w.Family == 0 {
		return NoFault
	}
	asked := c.question.Supports(c.question.All(), c.text, i) || !c.supported[i] && c.isGivenEarlier(i)
	switch {
	case w.Kind == words.Number:
		// Small counts in words are often the answer's own: "there are three ways".
		own := w.Is(words.Spelled) && w.Unit == nil && w.Value <= 10 || c.isConvertedTemperature(i)
		if !c.supported[i] && (!asked && !own || c.replacesNumberOrName(i, basis)) {
			return WrongNumber
		}
		// One part of a date or a result may turn up anywhere by chance.
		if c.text.InDate(i) && !c.source.Supports(basis, c.text, i) && c.displacedWord(i, basis) >= 0 {
			return WrongNumber
		}
	case w.Family != 0:
		if c.basisHasOtherChoice(i, basis) || w.Is(words.Month) && !c.supported[i] && !asked {
			return WrongChoice
		}
	case w.Name && !w.Is(words.Listed) && !asked && !c.isHeading(i) && w.Len() > 1 && !c.isAloneInBrackets(i) && !c.isCommonAbbreviation(i):
		return WrongName
	case w.Capital || w.Is(words.Ideograph):
		if c.replacesNumberOrName(i, basis) {
			return WrongName
		}
	}
	return NoFault
}

// isModelNumber reports whether the number at i is that of a name, such as "D7", which the source has too.
func (c *checker) isModelNumber(i int) bool {
	w := &c.text.Words[i]
	return w.Kind == words.Number && i > 0 && c.text.Words[i-1].End == w.Start && c.text.Words[i-1].Capital && c.text.Words[i-1].Kind == words.Content &&
		!c.hasOtherModel(i)
}

// hasOtherModel reports whether the source puts another number behind the same letters.
func (c *checker) hasOtherModel(i int) bool {
	for at, n := c.source.First(c.text.Words[i-1].Key), 0; at >= 0 && at+1 < len(c.source.Words) && n < maxOccurrences; at, n = c.source.Next(at), n+1 {
		if next := &c.source.Words[at+1]; next.Kind == words.Number && next.Key != c.text.Words[i].Key {
			return true
		}
	}
	return false
}

// isAloneInBrackets recognises an abbreviation such as "(WHO)".
func (c *checker) isAloneInBrackets(i int) bool {
	w := &c.text.Words[i]
	return strings.HasSuffix(c.text.Raw[:w.Start], "(") && strings.HasPrefix(c.text.Raw[w.End:], ")")
}

// isCommonAbbreviation reports whether the word at i is an abbreviation that only qualifies
// a word of the source, as in "a PDF invoice", or is a plural, which a name is not.
func (c *checker) isCommonAbbreviation(i int) bool {
	spelling := c.text.Spelling(i)
	singular := strings.TrimSuffix(spelling, "s")
	if singular != strings.ToUpper(singular) {
		return false
	}
	return singular != spelling || i > c.claim.From && i+1 < c.claim.To && c.text.Words[i-1].Is(words.Indefinite) && c.supported[i+1]
}

// isConvertedTemperature reports whether the number at i is, in brackets, the temperature
// before it on the other scale.
func (c *checker) isConvertedTemperature(i int) bool {
	if !strings.HasSuffix(c.text.Raw[:c.text.Words[i].Start], "(") {
		return false
	}
	for at := max(c.claim.From, i-4); at < i; at++ {
		a, b := c.text.Words[at].Value, c.text.Words[i].Value
		celsius, fahrenheit := min(a, b), max(a, b)
		rounding := 1 + celsius/30 // an oven at 180 C is at 350 F
		if c.text.Words[at].Kind == words.Number && math.Abs(float64(5*(fahrenheit-32))/9-celsius) <= rounding {
			return true
		}
	}
	return false
}

// statesPurpose reports whether the claim is a lead-in such as "To reset it:", which has no subject.
func (c *checker) statesPurpose() bool {
	first, last := &c.text.Words[c.claim.From], &c.text.Words[c.claim.To-1]
	return first.Is(words.Infinitive) && first.Clause == last.Clause && strings.HasPrefix(c.text.Raw[last.End:], ":")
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

// basisHasOtherChoice reports whether the basis has another member of the word's family instead.
func (c *checker) basisHasOtherChoice(i int, basis words.Range) bool {
	w, clause := &c.text.Words[i], c.text.ClauseOf(i)
	if c.source.Supports(basis, c.text, i) || c.isUnitOfNumber(i) || w.Is(words.Unit) && w.Len() == 1 {
		return false
	}
	weight, fit := c.text.Weight(clause), sharedWeight(c.text, c.claim, c.source, basis)
	if !covers(sharedWeight(c.text, clause, c.source, basis), weight-w.Weight(), majority) || fit < 2*words.OneWord {
		return false
	}
	for own := range c.source.Occurrences(w.Key, maxRivals) {
		if sharedWeight(c.text, c.claim, c.source, c.source.SentenceOf(own)) >= max(fit, weight+words.OneWord) {
			return false // the rest of the claim leads to the word's own sentence
		}
	}
	for at := basis.From; at < basis.To; at++ {
		if r := &c.source.Words[at]; r.Family == w.Family && !c.text.Supports(c.text.All(), c.source, at) && !followsNumber(c.source, at) {
			return true
		}
	}
	return false
}

func (c *checker) isUnitOfNumber(i int) bool {
	return c.text.Words[i].Is(words.Unit) && followsNumber(c.text, i) ||
		i+1 < len(c.text.Words) && c.text.Words[i+1].Unit == c.text.Words[i].Term
}

// isConvertedUnit reports whether the word at i is the unit of an amount that the source gives in another.
func (c *checker) isConvertedUnit(i int) bool {
	n := numberBeforeUnit(c.text, i)
	if n < 0 {
		return false
	}
	at := c.source.FindNumber(c.source.All(), c.text, n)
	return at >= 0 && c.source.Words[at].Unit != nil
}

func followsNumber(t *words.Text, i int) bool { return numberBeforeUnit(t, i) >= 0 }

// numberBeforeUnit returns the number before the unit at i, or -1.
func numberBeforeUnit(t *words.Text, i int) int {
	for at := i - 1; at >= max(0, i-2); at-- {
		if t.Words[at].Unit == t.Words[i].Term {
			return at
		}
	}
	return -1
}

// replacesNumberOrName reports whether the word at i has taken the place of a number or name of the basis.
func (c *checker) replacesNumberOrName(i int, basis words.Range) bool {
	w := &c.text.Words[i]
	if 2*sharedWeight(c.text, c.claim, c.source, basis) < c.text.Weight(c.claim)-2*words.OneWord {
		return false
	}
	// A name may be several words long.
	run := words.Single(i)
	for w.Kind != words.Number && run.To < c.claim.To && c.statesFact(run.To) && !c.supported[run.To] &&
		(c.text.Words[run.To].Capital || c.text.Words[run.To].Is(words.Ideograph)) {
		run.To++
	}
	if w.Kind != words.Number && !looksLikeName(c.text, run) {
		return false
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
				return true
			}
		case w.Is(words.Ideograph):
			if before || after {
				return true
			}
		case (before || after) && looksLikeName(c.source, words.Single(at)):
			return true
		}
	}
	return false
}
