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

// Questions repeat each other from this overlap, or from the lower one if their answers agree.
const (
	sameQuestionOverlap = 0.8
	sameAnswerOverlap   = 0.5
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
	if p.id == earlier.id || overlap >= sameQuestionOverlap {
		return true
	}
	sameQuotes := len(p.evidence) > 0 && slices.Equal(p.evidence, earlier.evidence)
	return (sameQuotes || overlap >= sameAnswerOverlap) && p.answer.overlap(earlier.answer) >= sameQuestionOverlap
}
