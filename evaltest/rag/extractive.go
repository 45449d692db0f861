package rag

import (
	"context"

	"github.com/ragtest/ragtest/internal/search/extractive"
	"github.com/ragtest/ragtest/strategies"
)

// Extractive answers with no model, by quoting the sentences or table rows that
// best match the question. The answer is always an exact slice of one chunk,
// or else says that it does not know.
type Extractive struct {
	_ [0]func()
}

// Generate implements [Answerer]. It takes chunks to be in order, best first.
func (Extractive) Generate(ctx context.Context, q Query, chunks []strategies.Chunk) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if len(chunks) == 0 {
		return "I don't know: no context was retrieved.", nil
	}
	if quote := extractive.Answer(q.Text, chunks); quote != "" {
		return quote, nil
	}
	return "I don't know: nothing in the context matches the question.", nil
}
