package rag

import (
	"context"

	"github.com/ragtest/ragtest/internal/search/extractive"
	"github.com/ragtest/ragtest/strategies"
)

// Extractive answers with no model, by quoting the sentences or table rows that
// best match the question. The answer is always an exact slice of one chunk,
// or else says that it does not know. For a follow-up question, it prefers the
// matches that are about the subject of the earlier turns.
//
// It never quotes a page's front matter, or an MDX import outside a code block.
// In a [Pipeline] it finds them in the whole document; elsewhere, it goes by the
// chunk's own text and Meta.
type Extractive struct {
	_ [0]func()
}

// Generate implements [Answerer]. It takes chunks to be in order, best first.
func (Extractive) Generate(ctx context.Context, q Query, chunks []strategies.Chunk) (string, error) {
	return quoteBest(ctx, q, chunks, nil)
}

func quoteBest(ctx context.Context, q Query, chunks []strategies.Chunk, docs extractive.Documents) (string, error) {
	if err := ctx.Err(); err != nil {
		return "", err
	}
	if len(chunks) == 0 {
		return "I don't know: no context was retrieved.", nil
	}
	earlier, err := earlierTurns(q)
	if err != nil {
		return "", err
	}
	if quote := extractive.Answer(q.Text, earlier, chunks, docs); quote != "" {
		return quote, nil
	}
	return "I don't know: nothing in the context matches the question.", nil
}
