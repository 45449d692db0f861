package draft

import (
	"context"
	"regexp"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/load/dataset"
)

// The marks on a drafted pair.
const (
	tagModelLabelled = "model-labelled"
	tagTwoPassages   = "two-passages"
	metaModel        = "drafted_by"
)

// A try is one request for a question, and what came of it.
type try struct {
	facts        []fact
	unanswerable bool

	pair golden.Pair
	err  error
}

// attempt asks for a question, and checks all that does not depend on the other questions.
func (d *drafting) attempt(ctx context.Context, t *try) (golden.Pair, error) {
	job := askOne
	if t.unanswerable {
		job = askBeyond
	} else if len(t.facts) > 1 {
		job = askBoth
	}
	question, answer, err := d.writer.write(ctx, job, t.facts)
	if err == nil {
		err = checkQuestion(question, t.facts)
	}
	if err != nil {
		return golden.Pair{}, err
	}
	p := golden.Pair{
		ID: dataset.DeriveID(question), Question: question, Unanswerable: t.unanswerable,
		Tags: []string{tagModelLabelled}, Meta: map[string]string{metaModel: d.model},
	}
	if t.unanswerable {
		return p, d.checkUnanswerable(ctx, question, t.facts[0])
	}
	quotes, err := quotesFor(ctx, question, answer, t.facts)
	if err != nil {
		return golden.Pair{}, err
	}
	if len(quotes) > 1 {
		p.Tags = append(p.Tags, tagTwoPassages)
	}
	p.ExpectedAnswer = answer
	p.Evidence, err = d.corpus.evidence(quotes)
	return p, err
}

// twoParts matches an "and" that is no part of a name.
var twoParts = regexp.MustCompile(` (?:and|und|et|y) \p{Ll}|以及`)

// checkUnanswerable drops a question at any doubt, since a wrong label would fail a right answer.
func (d *drafting) checkUnanswerable(ctx context.Context, question string, f fact) (err error) {
	if twoParts.MatchString(question) {
		return asksTwoThings
	}
	passages, answered := d.corpus.mayAnswer(question, f)
	if !answered {
		answered, err = d.writer.answered(ctx, question, passages)
	}
	if err == nil && answered {
		return answeredElsewhere
	}
	return err
}
