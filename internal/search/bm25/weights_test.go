package bm25_test

import (
	"context"
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/search/bm25"
	"github.com/ragtest/ragtest/strategies"
)

// weighted is rag.BM25 with other weights.
type weighted struct {
	weights bm25.Weights
	chunks  []strategies.Chunk
	index   *bm25.Index
}

func (w weighted) Index(ctx context.Context, chunks []strategies.Chunk) (rag.Index, error) {
	index, err := bm25.New(ctx, chunks)
	return weighted{w.weights, chunks, index}, err
}

func (w weighted) Search(_ context.Context, q rag.Query, k int) ([]strategies.Chunk, error) {
	var found []strategies.Chunk
	for _, i := range w.index.Search(q.Text, k, w.weights) {
		found = append(found, w.chunks[i])
	}
	return found, nil
}

// BenchmarkWeights prints a table in docs/retrieval.md. Run it with -benchtime 1x.
func BenchmarkWeights(b *testing.B) {
	table := "| ranking | Chroma recall | XQuAD English | German | Chinese |\n|---|---|---|---|---|\n"
	for _, row := range []struct {
		name   string
		change func(*bm25.Weights)
	}{
		{"the default", func(*bm25.Weights) {}},
		{"without neighbours", func(w *bm25.Weights) { w.Next, w.Previous = 0, 0 }},
		{"without related words", func(w *bm25.Weights) { w.Related = 0 }},
		{"with question words at full weight", func(w *bm25.Weights) { w.Minor = 1 }},
		{"with all three changes", func(w *bm25.Weights) { *w = bm25.Weights{Minor: 1} }},
	} {
		weights := bm25.Default()
		row.change(&weights)
		table += fmt.Sprintf("| %s | %.1f |", row.name, recall(b, "chroma", 0, weights))
		for _, set := range []string{"xquad-en", "xquad-de", "xquad-zh"} {
			table += fmt.Sprintf(" %.1f |", recall(b, set, 500, weights))
		}
		table += "\n"
	}
	fmt.Print(table)
}

func recall(b *testing.B, set string, size int, weights bm25.Weights) float64 {
	suite := evaltest.Suite{
		Pairs: golden.Pairs(b, testkit.Data(b, set, "questions.jsonl")),
		Docs:  golden.Docs(b, testkit.Data(b, set, "corpus")),
	}
	p := suite.Pipeline(strategies.Recursive{Size: size})
	p.Retriever = weighted{weights: weights}
	result, err := suite.Evaluate(b.Context(), p)
	require.NoError(b, err)
	require.Zero(b, result.Summary().FailedQuestions)
	score, measured := result.Score(evaltest.EvidenceRecall)
	require.True(b, measured)
	return 100 * score
}
