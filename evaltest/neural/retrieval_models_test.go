//go:build models

package neural_test

import (
	"context"
	"fmt"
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

func publicSuite(t *testing.T, name string) evaltest.Suite {
	t.Helper()
	return evaltest.Suite{
		Pairs: golden.Pairs(t, testkit.Data(t, name, "questions.jsonl")),
		Docs:  golden.Docs(t, testkit.Data(t, name, "corpus")),
	}
}

type evidencePercents struct{ recall, precision, iou float64 }

func measureEvidence(t *testing.T, suite evaltest.Suite, chunker strategies.Chunker, retriever rag.Retriever, k int) evidencePercents {
	t.Helper()
	p := &rag.Pipeline{Docs: suite.Docs, Chunker: chunker, Retriever: retriever, TopK: k}
	defer p.Close()
	result, err := suite.Evaluate(t.Context(), p)
	require.NoError(t, err)
	require.Zero(t, result.Summary().FailedQuestions)
	percent := func(metric evaltest.Metric) float64 {
		score, ok := result.Score(metric)
		require.True(t, ok, metric)
		return 100 * score
	}
	return evidencePercents{percent(evaltest.EvidenceRecall), percent(evaltest.EvidencePrecision), percent(evaltest.EvidenceIoU)}
}

// TestMeasureRetrieval logs the tables in docs/retrieval.md. Its first run takes minutes.
func TestMeasureRetrieval(t *testing.T) {
	chroma := publicSuite(t, "chroma")
	reranked := rag.Rerank{Scorer: neural.Reranker{}}

	t.Run("retrievers", func(t *testing.T) {
		row := func(name string, chunker strategies.Chunker, retriever rag.Retriever) (recall float64) {
			m := measureEvidence(t, chroma, chunker, retriever, 5)
			t.Logf("| %s | %.1f | %.1f | %.1f |", name, m.recall, m.precision, m.iou)
			return m.recall
		}
		vector := rag.Vector{Embedder: neural.Embedder{}}
		row("BM25", strategies.Recursive{}, rag.BM25{})
		row("BM25, reranked", strategies.Recursive{}, reranked)
		before := row("plain BM25", strategies.Recursive{}, plainBM25{})
		after := row("plain BM25, reranked", strategies.Recursive{}, rag.Rerank{Retriever: plainBM25{}, Scorer: neural.Reranker{}})
		row("Vector", strategies.Recursive{}, vector)
		row("Hybrid", strategies.Recursive{}, rag.Hybrid{Retrievers: []rag.Retriever{rag.BM25{}, vector}})
		row("BM25 on Semantic chunks", strategies.Semantic{Embedder: neural.Embedder{}}, rag.BM25{})
		assert.GreaterOrEqual(t, after-before, 2.0, "points of recall that reranking adds to plain BM25")
	})

	t.Run("reranking", func(t *testing.T) {
		row := func(name string, suite evaltest.Suite, size int) (gainAtFive float64) {
			line := fmt.Sprintf("| %s | %d |", name, size)
			for _, k := range []int{1, 3, 5, 10} {
				before := measureEvidence(t, suite, strategies.Recursive{Size: size}, rag.BM25{}, k).recall
				after := measureEvidence(t, suite, strategies.Recursive{Size: size}, reranked, k).recall
				line += fmt.Sprintf(" %.1f → %.1f |", before, after)
				if k == 5 {
					gainAtFive = after - before
				}
			}
			t.Log(line)
			return gainAtFive
		}
		xquad := publicSuite(t, "xquad-en")
		var sample []golden.Pair
		for i := 0; i < len(xquad.Pairs); i += 6 {
			sample = append(sample, xquad.Pairs[i])
		}
		xquad.Pairs = sample

		assert.InDelta(t, -2.2, row("Chroma", chroma, 800), 0.5, "the manual says that reranking loses recall at the default size")
		assert.GreaterOrEqual(t, row("Chroma", chroma, 500), 2.0, "points of recall that reranking adds to rag.BM25 at size 500")
		row("Chroma", chroma, 300)
		row("XQuAD English, every sixth question", xquad, 500)
	})
}
