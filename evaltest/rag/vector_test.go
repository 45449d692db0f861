package rag_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

type embedderFunc func([]string) ([][]float32, error)

func (f embedderFunc) Embed(_ context.Context, texts []string) ([][]float32, error) { return f(texts) }

type vectorTable map[string][]float32

func (v vectorTable) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	for _, text := range texts {
		vectors = append(vectors, v[text])
	}
	return vectors, nil
}

type asymmetricTable struct{ vectorTable }

func (a asymmetricTable) EmbedQuery(_ context.Context, text string) ([]float32, error) {
	return a.vectorTable["query: "+text], nil
}

func TestVectorRanksByCosine(t *testing.T) {
	table := vectorTable{
		"long": {90, 0, 90}, "near": {0.1, 0, 0.01}, "twin": {0.2, 0, 0.02}, "opposite": {-1, 0, 0}, "zero": {0, 0, 0},
		"q": {2, 0, 0}, "query: q": {0, 0, 1},
	}
	chunks := loose("opposite", "long", " ", "twin", "zero", "near")
	assert.Equal(t, []string{"twin", "near", "long", "zero", "opposite"}, textsOf(search(t, rag.Vector{Embedder: table}, chunks, "q", math.MaxInt)))
	assert.Equal(t, []string{"long"}, textsOf(search(t, rag.Vector{Embedder: asymmetricTable{table}}, chunks, "q", 1)))
	assert.Empty(t, search(t, rag.Vector{Embedder: table}, chunks, "zero", 5))
	assert.Empty(t, search(t, rag.Vector{Embedder: table}, chunks, " ", 5))
	assert.Equal(t, []float32{90, 0, 90}, table["long"], "the embedder's vectors are its own")
}

func TestVectorEmbedsEachTextOnce(t *testing.T) {
	var chunks []strategies.Chunk
	for i := range 6000 {
		chunks = append(chunks, strategies.Chunk{Doc: fmt.Sprint(i), Text: fmt.Sprint(i % 3000)})
	}
	var batches []int
	embedder := embedderFunc(func(texts []string) (vectors [][]float32, _ error) {
		batches = append(batches, len(texts))
		for _, text := range texts {
			if vectors = append(vectors, []float32{1, 0}); text == "2999" {
				vectors[len(vectors)-1][1] = 1
			}
		}
		return vectors, nil
	})
	assert.Equal(t, []string{"2999", "5999", "0"}, docsOf(search(t, rag.Vector{Embedder: embedder}, chunks, "2999", 3)))
	assert.Equal(t, []int{2048, 952, 1}, batches)
}

func TestVectorRefusesBadEmbeddings(t *testing.T) {
	for want, embedder := range map[string]strategies.Embedder{
		"Vector.Embedder is nil":        nil,
		"embedding chunks: offline":     embedderFunc(func([]string) ([][]float32, error) { return nil, errors.New("offline") }),
		"0 vectors for 2 texts":         embedderFunc(func([]string) ([][]float32, error) { return nil, nil }),
		`of "d1": the vector is empty`:  vectorTable{"a": {1}},
		"NaN":                           vectorTable{"a": {float32(math.NaN())}},
		"has 2 dimensions":              vectorTable{"a": {1}, "b": {1, 2}},
		"question: the vector has 3 di": vectorTable{"a": {1}, "b": {1}, "q": {1, 2, 3}},
	} {
		p := &rag.Pipeline{Docs: documents("a", "b"), Retriever: rag.Vector{Embedder: embedder}}
		_, err := p.Answer(t.Context(), rag.Query{Text: "q"})
		require.ErrorContains(t, err, want)
	}
}
