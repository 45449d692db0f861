// Package claims checks a text, sentence by sentence, against a source.
//
// Each sentence is a claim. A word of it is supported if the source has it in
// some form, and a clause's basis is the source's sentence that shares most with
// it. A rival is a word of the source that would fit the claim better than the
// one it has. Weights count in [words.OneWord].
//
// As a rule i is the index of a word in the text, at is one in the source, and
// own is an index at which the source has the word at i.
package claims

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// Fault is a definite way in which a claim departs from its source.
type Fault uint8

// The faults.
const (
	NoFault      Fault = iota
	WrongNumber        // a number or date that the source lacks
	WrongName          // a name that the source lacks
	WrongChoice        // another weekday, unit, colour or the like
	WrongWord          // another thing in a sentence that is otherwise copied
	Opposite           // a negation added or dropped, or an opposite
	WrongSubject       // the source says this of something else
)

// Claim is one sentence that states something.
type Claim struct {
	words.Range
	Weight              int // of all its words
	UnsupportedWeight   int // of the words in neither the source nor the question
	NotInQuestionWeight int // of the words not in the question
	NewFactWeight       int // of the unsupported words, by how strongly each points to a new fact
	CopiedWeight        int // of the words that have the same neighbour in the source

	// The clause whose unsupported words most outweigh the rest, and its weights.
	WorstClause                                             words.Range
	WorstWeight, WorstUnsupportedWeight, WorstNewFactWeight int

	GivenEarlier []int // the words that only an earlier turn of the user supports

	Fault Fault
	At    int         // the word at fault
	Basis words.Range // the source's sentence that supports the claim best; may be empty
}

// Report is the outcome of [Check].
type Report struct {
	Claims      []Claim
	Unsupported []bool // by word

	AddsClause bool // its one unsupported word carries a clause of its own
}

// checker holds what the checks of one claim share.
type checker struct {
	text, source, question *words.Text
	earlier                *Earlier // nil without a history

	supported        []bool               // by word of text
	sentenceScores   []int                // by sentence of source: the weight it shares with the clause at hand
	scored           []int                // the sentences whose score is not 0
	copies           *copyIndex           // nil unless text and source are both long
	quantityPlaces   map[quantity][]int32 // of the numbers that the source has often
	claim            words.Range
	sharedWords      []sharedWord // of the claim; empty until needed
	additionsAllowed bool         // numbers and names that the source lacks are no fault
}

// Check compares text with source. Words of the question need no source, nor do some
// that the user gave earlier, which may be nil.
func Check(text, source, question *words.Text, earlier *Earlier) Report {
	return check(text, source, question, earlier, false)
}

func newChecker(text, source, question *words.Text) checker {
	c := checker{text: text, source: source, question: question}
	if min(len(text.Sentences), len(source.Sentences)) > manySentences {
		c.copies = &copyIndex{source: source}
	}
	return c
}

func check(text, source, question *words.Text, earlier *Earlier, additionsAllowed bool) Report {
	n := len(text.Words)
	flags := make([]bool, 2*n)
	c := newChecker(text, source, question)
	c.supported, c.earlier, c.additionsAllowed = flags[:n], earlier, additionsAllowed
	c.sentenceScores, c.scored, c.sharedWords = make([]int, len(source.Sentences)), make([]int, 0, 16), make([]sharedWord, 0, 16)
	report := Report{Claims: make([]Claim, 0, len(text.Sentences)), Unsupported: flags[n:]}
	copiedEnd := 0 // the end of the bytes known to be copied
	for _, sentence := range text.Sentences {
		if copiedEnd = c.extendCopy(sentence, copiedEnd); copiedEnd > 0 {
			weight := max(text.Weight(sentence), words.OneWord)
			report.Claims = append(report.Claims, Claim{Range: sentence, Weight: weight, NotInQuestionWeight: weight, CopiedWeight: weight})
			continue
		}
		if claim := c.weighClaim(report.Unsupported); claim.Weight > 0 {
			c.findFault(&claim, report.Unsupported)
			report.Claims = append(report.Claims, claim)
		}
	}
	// One new word in a text that is otherwise copied is unlikely to be a rewording.
	if at := slices.Index(report.Unsupported, true); at >= 0 && !slices.Contains(report.Unsupported[at+1:], true) {
		for i := range report.Claims {
			claim := &report.Claims[i]
			if claim.Holds(at) && claim.Fault == NoFault {
				c.startClaim(claim.Range)
				if basis := c.findBasis(text.ClauseOf(at)); c.isUnrelatedReplacement(at, basis) {
					claim.Fault, claim.At, claim.Basis = WrongWord, at, basis
				}
				report.AddsClause = c.isAddedClause(at)
			}
		}
	}
	return report
}

// startClaim makes a sentence the claim at hand.
func (c *checker) startClaim(sentence words.Range) {
	c.claim, c.sharedWords = sentence, c.sharedWords[:0]
}

// statesFact reports whether the word at i carries a fact.
func (c *checker) statesFact(i int) bool {
	w := &c.text.Words[i]
	return w.Weight() > 0 && !w.Is(words.Source)
}

// weighClaim finds the claim's words that nothing supports.
func (c *checker) weighClaim(unsupported []bool) Claim {
	claim := Claim{Range: c.claim}
	for from := c.claim.From; from < c.claim.To; {
		clause := c.text.ClauseOf(from)
		weight, unsupportedWeight := 0, 0
		for i := clause.From; i < clause.To; i++ {
			if !c.statesFact(i) {
				continue
			}
			w := &c.text.Words[i]
			weight += w.Weight()
			c.supported[i] = c.source.Supports(c.source.All(), c.text, i) || c.isConvertedUnit(i)
			if c.supported[i] && c.isCopied(i) {
				claim.CopiedWeight += w.Weight()
			}
			if c.question.Supports(c.question.All(), c.text, i) && len(c.source.Words) > 0 {
				continue
			}
			claim.NotInQuestionWeight += w.Weight()
			switch {
			case c.supported[i] || isVagueCount(w):
			case c.isGivenEarlier(i):
				claim.GivenEarlier = append(claim.GivenEarlier, i)
			default:
				unsupported[i] = true
				unsupportedWeight += w.Weight()
			}
		}
		claim.Weight += weight
		claim.UnsupportedWeight += unsupportedWeight
		if 2*unsupportedWeight-weight > 2*claim.WorstUnsupportedWeight-claim.WorstWeight || claim.WorstUnsupportedWeight == 0 {
			claim.WorstClause, claim.WorstUnsupportedWeight, claim.WorstWeight = clause, unsupportedWeight, weight
		}
		from = clause.To
	}
	return claim
}

// isVagueCount reports whether a number may be mere phrasing: "one way", "first".
func isVagueCount(w *words.Word) bool {
	return w.Kind == words.Number && w.Is(words.Spelled) && w.Unit == nil && (w.Value == 1 || w.Value <= 3 && w.Is(words.Ordinal))
}

// findFault looks for the claim's first fault.
func (c *checker) findFault(claim *Claim, unsupported []bool) {
	for from := c.claim.From; from < c.claim.To; {
		clause := c.text.ClauseOf(from)
		from = clause.To
		if c.additionsAllowed && !slices.Contains(c.supported[clause.From:clause.To], true) {
			continue
		}
		basis := c.findBasis(clause)
		if clause.From == c.claim.From {
			claim.Basis = basis
		}
		for i := clause.From; i < clause.To; i++ {
			if unsupported[i] && !c.additionsAllowed {
				weight := c.newFactWeight(i, basis)
				claim.NewFactWeight += weight
				if clause == claim.WorstClause {
					claim.WorstNewFactWeight += weight
				}
			}
			if claim.Fault != NoFault {
				continue
			}
			if fault, against := c.faultAt(i, basis, c.isCloseToSource(claim)); fault != NoFault {
				claim.Fault, claim.At, claim.Basis = fault, i, against
			}
		}
	}
}

// isCloseToSource reports whether a claim keeps close enough to the source for word
// order to prove a fault. A long text gives chance many tries, so there it takes more.
func (c *checker) isCloseToSource(claim *Claim) bool {
	const shortText, wordsPerUnsupported = 3, 8 // sentences, words
	return len(c.text.Sentences) <= shortText ||
		claim.UnsupportedWeight <= claim.Weight/wordsPerUnsupported && covers(claim.CopiedWeight, claim.Weight, majority)
}

// sharedWeight returns the weight of the words of a that b has too.
func sharedWeight(a *words.Text, ra words.Range, b *words.Text, rb words.Range) int {
	sum := 0
	for i := ra.From; i < ra.To; i++ {
		if w := &a.Words[i]; w.Weight() > 0 && b.Find(rb, w.Key) >= 0 {
			sum += w.Weight()
		}
	}
	return sum
}

// sharesAll reports whether b has every word of a that has weight.
func sharesAll(a *words.Text, ra words.Range, b *words.Text, rb words.Range) bool {
	for i := ra.From; i < ra.To; i++ {
		if w := &a.Words[i]; w.Weight() > 0 && b.Find(rb, w.Key) < 0 {
			return false
		}
	}
	return true
}

// The shares of a weight that the rules ask for.
const (
	nearlyAll = 0.75 // one word in four may be a rewording
	majority  = 2.0 / 3
)

// covers reports whether part is at least that share of whole.
func covers(part, whole int, share float64) bool { return float64(part) >= share*float64(whole) }

func hasRole(ws []words.Word, role words.Role) bool {
	return slices.ContainsFunc(ws, func(w words.Word) bool { return w.Is(role) })
}
