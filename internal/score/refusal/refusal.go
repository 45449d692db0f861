// Package refusal tells, with no judge, whether a reply answers its question, declines it, or does neither.
package refusal

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/text/terms"
)

// Kind is what a reply does with its question.
type Kind int

// The kinds of reply.
const (
	Answered Kind = iota // it gives an answer, if only in part, or with a caveat
	Declined             // it says that it cannot answer, and states nothing else
	Hedged               // it declines the question, but goes on to state other things
	Empty                // it neither answers nor declines: blank, only pleasantries, or an echo of the question
)

// Classify returns the kind of a reply.
func Classify(question, reply string) Kind {
	switch a := answer.Read(reply); {
	case a.Declines():
		return Declined
	case len(a.Claims) == 0, slices.Equal(foldedWords(question), foldedWords(a.Text)):
		return Empty
	case a.Refuses:
		return Hedged
	}
	return Answered
}

func foldedWords(text string) []string {
	var words []string
	for w := range terms.Words(text) {
		words = append(words, terms.Fold(w))
	}
	return words
}
