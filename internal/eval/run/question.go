package run

import (
	"maps"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Question is what happened to one pair. See evaltest.QuestionResult.
type Question struct {
	Pair      golden.Pair
	Answer    rag.Answer
	Verdicts  []judge.Verdict
	Scores    metric.Scores
	Usage     modelcall.Usage
	Err       error
	Diagnosis Diagnosis

	// UserVerdicts marks scores that come from verdicts which no run has validated.
	UserVerdicts bool
}

// Label is the question's ID, safe to print.
func (q *Question) Label() string { return safetext.Clip(q.Pair.ID, 60) }

// Blocked reports whether one of its model calls could not be made at all.
func (q *Question) Blocked() bool { return modelcall.Blocks(q.Err) }

// Bad reports whether the question alone shows a warning sign or, with no
// judge, misses evidence.
func (q *Question) Bad() bool {
	if len(q.Verdicts) == 0 {
		recall, ok := q.Scores[metric.EvidenceRecall]
		return ok && !metric.EvidenceRecall.Meets(recall, 1)
	}
	for m, score := range q.Scores {
		if m.Warns(score) {
			return true
		}
	}
	return false
}

// query copies Meta, which every system of a Compare would otherwise share.
func (q *Question) query() rag.Query {
	return rag.Query{ID: q.Pair.ID, Text: q.Pair.Question, Meta: maps.Clone(q.Pair.Meta)}
}

// Sample is what the judge sees of the question.
func (q *Question) Sample() judge.Sample {
	s := judge.Sample{Question: q.Pair.Question, Expected: q.Pair.ExpectedAnswer, Generated: q.Answer.Text}
	for _, c := range q.Answer.Contexts {
		s.Contexts = append(s.Contexts, c.Text)
	}
	return s
}
