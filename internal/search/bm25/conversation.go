package bm25

import (
	"maps"
	"slices"

	"github.com/ragtest/ragtest/internal/search/conversation"
	"github.com/ragtest/ragtest/internal/text/terms"
)

const (
	// earlierWeight is what a term of the user's latest turn is worth beside one of the question.
	earlierWeight = 0.3
	// earlierLimit is the most that all earlier terms add, as a share of the
	// question's best score. Being under 1, they cannot outrank the question by themselves.
	earlierLimit = 0.9
)

// SearchAfter is [Index.Search] for a question that follows earlier turns, whose
// terms count too. A question that stands alone keeps its own best passage first.
func (x *Index) SearchAfter(earlier []conversation.Turn, question string, k int, w Weights) []int32 {
	if len(earlier) == 0 {
		return x.Search(question, k, w)
	}
	asked, names := conversation.Asked(question), x.namesIn(question)
	own := x.parse(asked, names, w)
	telling := x.parse(slices.DeleteFunc(asked, func(t terms.QuestionTerm) bool { return t.Minor }), names, w)
	added := x.parseEarlier(earlier, question, w)
	if len(telling) > 0 && len(added) > 0 {
		added = scaled(added, min(1, earlierLimit*x.best(telling, 1, w)[0].Score/x.best(added, 1, w)[0].Score))
	}
	found := passagesOf(x.best(append(own, added...), k, w))

	if len(telling) > 0 && conversation.StandsAlone(question) {
		// Words that happen to be in the documents, but not together, name no subject.
		if first := x.Search(question, 1, w)[0]; countHeld(telling, first) >= conversation.SubjectTerms {
			conversation.KeepFirst(found, first)
		}
	}
	return found
}

// parseEarlier returns the terms that the earlier turns add to a question.
func (x *Index) parseEarlier(earlier []conversation.Turn, question string, w Weights) []queryTerm {
	var added []queryTerm
	merged := askedNames{postings: map[string][]posting{}}
	for _, turn := range slices.Backward(earlier) { // the weightiest has the last word
		names := x.namesIn(turn.Text)
		maps.Copy(merged.postings, names.postings)
		added = append(added, scaled(names.added, earlierWeight*turn.Weight)...)
	}
	for _, t := range conversation.AddedTerms(question, earlier) {
		added = append(added, scaled(x.parse([]terms.QuestionTerm{{Term: t.Term}}, merged, w), earlierWeight*t.Weight)...)
	}
	return added
}

func scaled(queryTerms []queryTerm, by float32) []queryTerm {
	for i := range queryTerms {
		queryTerms[i].weight *= by
		queryTerms[i].relatedWeight *= by
	}
	return queryTerms
}

// countHeld returns how many of the terms a passage holds, or holds a related one of.
func countHeld(queryTerms []queryTerm, passage int32) int {
	holds := func(list []posting) bool {
		list = skipTo(list, passage)
		return len(list) > 0 && list[0].passage() == passage
	}
	n := 0
	for _, c := range queryTerms {
		if holds(c.own) || slices.ContainsFunc(c.related, func(r relatedPostings) bool { return holds(r.postings) }) {
			n++
		}
	}
	return n
}
