package rag_test

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

func hybridOf(rankings ...[]string) rag.Hybrid {
	var h rag.Hybrid
	for _, r := range rankings {
		h.Retrievers = append(h.Retrievers, &fixedIndex{ranking: loose(r...)})
	}
	return h
}

func TestHybridFusesRanks(t *testing.T) {
	for name, c := range map[string]struct{ a, b, want []string }{
		"agreement beats one first place": {[]string{"a", "both"}, []string{"b", "c", "both"}, []string{"both", "a", "b", "c"}},
		"ties go to the first retriever":  {[]string{"y", "x"}, []string{"x", "y"}, []string{"y", "x"}},
		"one finds nothing":               {nil, []string{"x", "y"}, []string{"x", "y"}},
		"equal chunks stay two":           {[]string{"x", "x"}, []string{"x"}, []string{"x", "x"}},
	} {
		assert.Equal(t, c.want, textsOf(search(t, hybridOf(c.a, c.b), nil, "q", 10)), name)
	}
}

func TestHybridExtendsOneRanking(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	table := vectorTable{"otter": {1, 0}}
	var chunks []strategies.Chunk
	for i := range 300 {
		text := fmt.Sprint("otter ", i)
		chunks, table[text] = append(chunks, strategies.Chunk{Text: text}), []float32{random.Float32(), random.Float32()}
	}
	h := rag.Hybrid{Retrievers: []rag.Retriever{rag.BM25{}, rag.Vector{Embedder: table}}}
	all := search(t, h, chunks, "otter", math.MaxInt)
	require.ElementsMatch(t, chunks, all)
	for _, k := range []int{1, 5, 100, 101, 190, 299} {
		assert.Equal(t, all[:k], search(t, h, chunks, "otter", k), k)
	}
}

func TestHybridErrorsAndClosing(t *testing.T) {
	first, broken := &fixedIndex{}, &fixedIndex{err: errors.New("offline")}
	for want, retrievers := range map[string][]rag.Retriever{
		"want two or more":                      {first},
		"Retrievers[1] is nil":                  {first, nil},
		"Retrievers[1]: Vector.Embedder is nil": {first, rag.Vector{}},
		"Retrievers[1]: offline":                {first, broken},
	} {
		p := &rag.Pipeline{Docs: documents("text"), Retriever: rag.Hybrid{Retrievers: retrievers}}
		_, err := p.Answer(t.Context(), aboutOtters)
		assert.ErrorContains(t, err, want)
		p.Close()
	}
	assert.Equal(t, 2, first.closes, "once when its partner failed to index, once by Close")
	assert.Equal(t, 1, broken.closes)
}
