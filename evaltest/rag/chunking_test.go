package rag_test

import (
	"context"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/strategies"
)

func TestBuiltInChunkersWaitForNoTurn(t *testing.T) {
	synctest.Test(t, func(t *testing.T) { // waiting would be a deadlock, which fails the test
		ctx := pool.WithTurns(t.Context())
		_, _ = pool.InTurn(ctx, func(context.Context) (bool, error) {
			for _, c := range []strategies.Chunker{
				nil, strategies.Fixed{}, strategies.Token{}, strategies.Sentence{}, strategies.Markdown{}, strategies.Semantic{},
				strategies.Recursive{Tokenizer: strategies.CL100K()}, strategies.Semantic{Embedder: rag.Embedder{}},
			} {
				chunks, err := (&rag.Pipeline{Docs: documents("One sentence."), Chunker: c}).Chunks(ctx)
				assert.NoError(t, err)
				assert.Len(t, chunks, 1, "%T", c)
			}
			return true, nil
		})
	})
}
