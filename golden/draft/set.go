package draft

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// Set says what golden set to draft, and with which model.
type Set struct {
	// API is the endpoint. evaltest.OpenAI gives one that records, retries and
	// keeps to RAGTEST_BUDGET.
	API openai.ClientConfig

	// Model is the chat model. Empty means RAGTEST_MODEL, or else the same
	// default as for judge.LLM.
	Model string

	// Questions is how many to draft that the documents answer, and Unanswerable
	// how many more that they do not. Zero means 50 and none. Together they may
	// be 2,000.
	Questions, Unanswerable int

	// Examples are real users' questions, for their style. The first ten are shown to the model.
	Examples []string
}

const (
	defaultQuestions = 50
	maxQuestions     = 2000
)

func (s Set) answerable() int { return cmp.Or(s.Questions, defaultQuestions) }

func (s Set) check() error {
	switch {
	case s.Questions < 0 || s.Unanswerable < 0:
		return fmt.Errorf("draft.Set has %d Questions and %d Unanswerable: neither can be negative", s.Questions, s.Unanswerable)
	case s.answerable() > maxQuestions-s.Unanswerable:
		return fmt.Errorf("draft.Set has %d Questions and %d Unanswerable: the limit is %d in all", s.answerable(), s.Unanswerable, maxQuestions)
	}
	return nil
}

// From drafts pairs from docs, and shows its progress on standard error. The same
// documents and replies give the same pairs.
//
// If it cannot make as many as were asked for, it returns those that it has, and
// an error that says why the rest were dropped. It does the same if ctx ends, or a
// call meets a spent budget, a missing recording or a bad key; the error then wraps the cause.
func (s Set) From(ctx context.Context, docs []strategies.Document) ([]golden.Pair, error) {
	if err := s.check(); err != nil {
		return nil, err
	}
	d, err := newDrafting(ctx, s, docs, nil, nil)
	if err != nil {
		return nil, err
	}
	if err := d.run(ctx, s.answerable(), s.Unanswerable); err != nil {
		return d.pairs, fmt.Errorf("the draft was stopped: %w\n%s", err, d.summary())
	}
	if d.short() {
		return d.pairs, errors.New("the draft is short: " + d.summary())
	}
	return d.pairs, nil
}
