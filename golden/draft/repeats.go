package draft

import (
	"slices"

	"github.com/ragtest/ragtest/golden"
)

// asked holds the questions of a set, to tell a repeat.
type asked []askedPair

type askedPair struct {
	id               string
	question, answer termSet
	evidence         []golden.Evidence
}

func askedOf(p golden.Pair) askedPair {
	return askedPair{p.ID, termsOf(p.Question), termsOf(p.ExpectedAnswer), p.Evidence}
}

// Pairs are the same from these overlaps of their questions and answers.
const (
	sameQuestionOverlap = 0.7
	sameAnswerOverlap   = 0.6
	// sameUnanswerableOverlap is higher, with no answer to go by.
	sameUnanswerableOverlap = 0.8
)

// add notes p, unless it repeats an earlier pair.
func (a *asked) add(p golden.Pair) bool {
	next := askedOf(p)
	if slices.ContainsFunc(*a, next.repeats) {
		return false
	}
	*a = append(*a, next)
	return true
}

func (p askedPair) repeats(earlier askedPair) bool {
	overlap := p.question.overlap(earlier.question)
	if p.id == earlier.id || overlap == 1 || overlap >= sameUnanswerableOverlap && (len(p.answer) == 0 || len(earlier.answer) == 0) {
		return true
	}
	sameQuotes := len(p.evidence) > 0 && slices.Equal(p.evidence, earlier.evidence)
	return (sameQuotes || overlap >= sameQuestionOverlap) && p.answer.overlap(earlier.answer) >= sameAnswerOverlap
}
