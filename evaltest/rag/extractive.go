package rag

import (
	"context"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/terms"
	"github.com/ragtest/ragtest/strategies"
)

const noAnswer = "I don't know: no relevant text was retrieved."

// Extractive answers with no model, by quoting the retrieved sentence that best
// matches the question.
type Extractive struct {
	_ [0]func()
}

// Generate quotes from chunks, or says that it does not know.
func (Extractive) Generate(ctx context.Context, q Query, chunks []strategies.Chunk) (string, error) {
	asked := terms.All(q.Text)
	best, most := noAnswer, 0
	for _, c := range chunks {
		for s := range strings.SplitAfterSeq(c.Text, ". ") {
			has, score := terms.All(s), 0
			for _, t := range asked {
				if slices.Contains(has, t) {
					score += len(t)
				}
			}
			if score > most {
				best, most = strings.TrimSpace(s), score
			}
		}
	}
	return best, ctx.Err()
}
