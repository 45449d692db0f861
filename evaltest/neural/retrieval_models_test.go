//go:build models

package neural_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/neural"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/search/bm25"
	"github.com/ragtest/ragtest/strategies"
)

// plainBM25 is rag.BM25 without neighbours, related words or question words.
type plainBM25 struct {
	chunks []strategies.Chunk
	index  *bm25.Index
}

func (plainBM25) Index(ctx context.Context, chunks []strategies.Chunk) (rag.Index, error) {
	index, err := bm25.New(ctx, chunks)
	return plainBM25{chunks, index}, err
}

func (x plainBM25) Search(_ context.Context, q rag.Query, k int) (found []strategies.Chunk, _ error) {
	for _, i := range x.index.Search(q.Text, k, bm25.Weights{Minor: 1}) {
		found = append(found, x.chunks[i])
	}
	return found, nil
}

// TestMeasureRetrieval logs the table in docs/retrieval.md. Its first run takes minutes.
func TestMeasureRetrieval(t *testing.T) {
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, testkit.Data(t, "chroma", "questions.jsonl")),
		Docs:  golden.Docs(t, testkit.Data(t, "chroma", "corpus")),
	}
	measure := func(name string, chunker strategies.Chunker, retriever rag.Retriever) (recall float64) {
		p := &rag.Pipeline{Docs: suite.Docs, Chunker: chunker, Retriever: retriever}
		defer p.Close()
		result, err := suite.Evaluate(t.Context(), p)
		require.NoError(t, err)
		require.Zero(t, result.Summary().FailedQuestions)
		percent := func(metric evaltest.Metric) float64 {
			score, ok := result.Score(metric)
			require.True(t, ok, metric)
			return 100 * score
		}
		recall = percent(evaltest.EvidenceRecall)
		t.Logf("| %s | %.1f | %.1f | %.1f |", name, recall, percent(evaltest.EvidencePrecision), percent(evaltest.EvidenceIoU))
		return recall
	}

	vector := rag.Vector{Embedder: neural.Embedder{}}
	hybrid := rag.Hybrid{Retrievers: []rag.Retriever{rag.BM25{}, vector}}
	reranked := rag.Rerank{Scorer: neural.Reranker{}}
	semantic := strategies.Semantic{Embedder: neural.Embedder{}}

	measure("BM25", strategies.Recursive{}, rag.BM25{})
	measure("BM25, reranked", strategies.Recursive{}, reranked)
	before := measure("plain BM25", strategies.Recursive{}, plainBM25{})
	after := measure("plain BM25, reranked", strategies.Recursive{}, rag.Rerank{Retriever: plainBM25{}, Scorer: neural.Reranker{}})
	measure("Vector", strategies.Recursive{}, vector)
	measure("Hybrid", strategies.Recursive{}, hybrid)
	measure("BM25 on Semantic chunks", semantic, rag.BM25{})

	// Reranking rag.BM25 itself loses recall on this set, as the manual says.
	assert.GreaterOrEqual(t, after-before, 2.0, "points of recall that reranking adds to plain BM25")
}
