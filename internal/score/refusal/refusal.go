// Package refusal tells, with no judge, whether a reply answers its question, declines it, or does neither.
//
// Package answer finds the clauses of a reply and those that refuse. This package adds the stock
// phrases in ./cues, which a judge must still read as claims, and weighs the rest of the reply
// against the question. Time is linear in the length of both.
//
// A user's own wording, of nine letters or more, is a refusal to any question if an
// unanswerable pair accepts it. Such a pair's expected answer serves too if two of
// them share it, or if it is not English and has no figure. No reply is a wrong
// refusal if it is what its pair expects.
package refusal

import (
	"slices"
	"strings"
)

// Kind is what a reply does with its question.
type Kind int

// The kinds of reply.
const (
	Answered Kind = iota // it gives an answer, if only in part, or with a caveat
	Declined             // it says that it cannot answer, and states nothing else
	Hedged               // it declines the question, but goes on to state other things
	Empty                // it neither answers nor declines: blank, pleasantries, an error, or an echo of the question
)

// Refuses reports whether the reply declines the question, whatever else it states.
func (k Kind) Refuses() bool { return k == Declined || k == Hedged }

// Classify returns the kind of a reply. To hand over to a person, or only to ask what was
// meant, is to decline. To decline and then guess is to answer.
func Classify(question, reply string) Kind {
	text, flagged := unwrap(reply)
	q := readQuestion(question)
	if !q.has(literal|cause) && exceptionPattern.MatchString(text) {
		return Empty
	}
	parts := readParts(q, text)
	has := func(r role) bool { return slices.ContainsFunc(parts, func(p part) bool { return p.role == r }) }
	switch {
	case flagged && !has(statement):
		return Declined
	case !has(refusal) && !has(failure) && !flagged:
		if has(statement) || has(referral) && (q.has(procedure) || !q.asks) {
			return Answered
		}
		if has(referral) {
			return Declined
		}
		return Empty
	case answersAnyway(q, parts):
		return Answered
	case has(failure):
		return Empty
	case has(statement), strings.Contains(text, "://"): // a judge must see an address that may be invented
		return Hedged
	}
	return Declined
}
