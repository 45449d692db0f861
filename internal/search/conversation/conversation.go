// Package conversation says how much the earlier turns count toward a question,
// and whether the question needs them.
package conversation

import (
	"slices"

	"github.com/ragtest/ragtest/internal/text/terms"
)

// Turn is an earlier message, and what it counts beside the user's latest.
type Turn struct {
	Text   string
	Weight float32
}

// Term is a telling word of the earlier turns.
type Term struct {
	Term   string
	Weight float32
}

// maxTerms bounds the work for turns that are really documents.
const maxTerms = 128

// Asked is [terms.Question] for a question in a conversation, where words such
// as "please" and "about" are minor too.
func Asked(question string) []terms.QuestionTerm {
	asked := terms.Question(question)
	for i := range asked {
		asked[i].Minor = asked[i].Minor || fillers()[asked[i].Term]
	}
	return asked
}

// TellingTerms returns the terms of a turn that are not minor.
func TellingTerms(text string) []string {
	var telling []string
	for _, t := range Asked(text) {
		if !t.Minor {
			telling = append(telling, t.Term)
		}
	}
	return telling
}

// AddedTerms returns the telling terms of earlier that the question lacks, each
// with the weight of the first turn that holds it. The weightiest turn must come first.
func AddedTerms(question string, earlier []Turn) []Term {
	seen := map[string]bool{}
	for _, term := range TellingTerms(question) {
		seen[term] = true
	}
	var added []Term
	for _, turn := range earlier {
		for _, term := range TellingTerms(turn.Text) {
			if !seen[term] && len(added) < maxTerms {
				added, seen[term] = append(added, Term{term, turn.Weight}), true
			}
		}
	}
	return added
}

// SubjectTerms is how many telling terms a question needs to name its own
// subject. "What is the cost?" has one, and "What does shipping cost?" two.
const SubjectTerms = 2

// StandsAlone reports whether a question names its own subject, and has no word
// that points at an earlier turn.
func StandsAlone(question string) bool {
	return len(TellingTerms(question)) >= SubjectTerms && !pointsBack(question)
}

// KeepFirst moves first to the front of a ranking, whose length stays the same.
func KeepFirst[T comparable](ranking []T, first T) {
	at := slices.Index(ranking, first)
	if at < 0 {
		at = len(ranking) - 1
	}
	copy(ranking[1:], ranking[:at])
	ranking[0] = first
}
