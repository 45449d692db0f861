package rag_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

type scorerFunc func(query string, texts []string) ([]float64, error)

func (f scorerFunc) Score(_ context.Context, query string, texts []string) ([]float64, error) {
	return f(query, texts)
}

type scoreTable map[string]float64

func (s scoreTable) Score(_ context.Context, _ string, texts []string) (scores []float64, _ error) {
	for _, text := range texts {
		scores = append(scores, s[text])
	}
	return scores, nil
}

func numberedTexts(n int) (texts []string) {
	for i := range n {
		texts = append(texts, fmt.Sprint("otter ", i))
	}
	return texts
}

func TestRerankOrders(t *testing.T) {
	for name, c := range map[string]struct {
		scores   scoreTable
		depth, k int
		want     []string
	}{
		"by score":                     {scoreTable{"a": -2, "b": 0.5, "c": -1, "d": 3}, 0, 4, []string{"d", "b", "c", "a"}},
		"it looks further than k":      {scoreTable{"d": 1}, 0, 1, []string{"d"}},
		"but not further than Depth":   {scoreTable{"b": 1, "c": 9}, 2, 1, []string{"b"}},
		"the rest follow as they were": {scoreTable{"a": -2, "b": -1, "d": 9}, 2, 4, []string{"b", "a", "c", "d"}},
		"infinities are scores":        {scoreTable{"a": math.Inf(-1), "c": math.Inf(1)}, 0, 4, []string{"c", "b", "d", "a"}},
		"no limits":                    {scoreTable{"c": 1}, math.MaxInt, math.MaxInt, []string{"c", "a", "b", "d"}},
	} {
		inner := &fixedIndex{ranking: loose("a", "b", "c", "d")}
		found := search(t, rag.Rerank{Retriever: inner, Scorer: c.scores, Depth: c.depth}, nil, "q", c.k)
		assert.Equal(t, c.want, textsOf(found), name)
		assert.Equal(t, loose("a", "b", "c", "d"), inner.ranking, "%s: the inner index's slice", name)
	}
}

// partsOf makes consecutive chunks of one document.
func partsOf(doc string, texts ...string) []strategies.Chunk {
	chunks, start := loose(texts...), 0
	for i, text := range texts {
		chunks[i].Doc, chunks[i].Start, chunks[i].End = doc, start, start+len(text)
		start += len(text) + 1
	}
	return chunks
}

func TestRerankRaisesNeighbours(t *testing.T) {
	chunks := slices.Concat(partsOf("one", "a", "b", "c"), partsOf("two", "x"))
	inf := math.Inf(1)
	for name, c := range map[string]struct {
		scores scoreTable
		want   []string
	}{
		"the next, and no further":    {scoreTable{"a": 8, "x": 1}, []string{"a", "b", "x", "c"}},
		"the one before":              {scoreTable{"c": 8, "x": 3.9}, []string{"c", "b", "x", "a"}},
		"only halfway":                {scoreTable{"c": 8, "x": 4.1}, []string{"c", "x", "b", "a"}},
		"own scores settle a tie":     {scoreTable{"c": 8, "x": 4}, []string{"c", "x", "b", "a"}},
		"the better of two":           {scoreTable{"a": 8, "c": 2, "x": 3}, []string{"a", "b", "x", "c"}},
		"two do not add up":           {scoreTable{"a": 8, "c": 8, "x": 5}, []string{"a", "c", "x", "b"}},
		"a poor one costs nothing":    {scoreTable{"a": -9, "b": 2, "c": -9, "x": 1}, []string{"b", "x", "a", "c"}},
		"not from another document":   {scoreTable{"x": 8, "a": 1}, []string{"x", "a", "b", "c"}},
		"infinities are not averaged": {scoreTable{"a": -inf, "b": inf, "x": 1}, []string{"b", "x", "c", "a"}},
	} {
		for _, scale := range []struct{ unit, zero float64 }{{1, 0}, {1.0 / 1024, -5}, {100, 1000}} {
			scaled := scoreTable{}
			for _, text := range textsOf(chunks) {
				scaled[text] = c.scores[text]*scale.unit + scale.zero
			}
			r := rag.Rerank{Retriever: &fixedIndex{ranking: chunks}, Scorer: scaled}
			assert.Equal(t, c.want, textsOf(search(t, r, chunks, "q", 4)), "%s, %v", name, scale)
		}
	}
}

func TestRerankOrdersOtherChunksByScoreAlone(t *testing.T) {
	other, abc := partsOf("two", "x"), partsOf("one", "a", "between", "b")
	for name, c := range map[string]struct{ indexed, found []strategies.Chunk }{
		"apart":         {abc, []strategies.Chunk{abc[0], abc[2]}},
		"out of order":  {indexed: []strategies.Chunk{abc[2], abc[0]}},
		"no document":   {indexed: partsOf("", "a", "b")},
		"no offsets":    {indexed: []strategies.Chunk{{Doc: "one", Text: "a"}, {Doc: "one", Start: 2, Text: "b"}}},
		"two documents": {indexed: []strategies.Chunk{abc[0], {Doc: "three", Start: 2, End: 3, Text: "b"}}},
	} {
		if c.found == nil {
			c.found = c.indexed
		}
		r := rag.Rerank{Retriever: &fixedIndex{ranking: slices.Concat(c.found, other)}, Scorer: scoreTable{"a": 8, "x": 1}}
		assert.Equal(t, []string{"a", "x", "b"}, textsOf(search(t, r, slices.Concat(c.indexed, other), "q", 3)), name)
	}
}

func TestRerankKeepsTiesInOrder(t *testing.T) {
	texts, scores := numberedTexts(100), scoreTable{}
	var high, low []string
	for i, text := range texts {
		if i%3 == 0 {
			scores[text], high = 1, append(high, text)
		} else {
			low = append(low, text)
		}
	}
	r := rag.Rerank{Retriever: &fixedIndex{ranking: loose(texts...)}, Scorer: scores, Depth: 100}
	assert.Equal(t, slices.Concat(high, low), textsOf(search(t, r, nil, "q", 100)))
}

func TestRerankScoresTwentyFromBM25WhateverK(t *testing.T) {
	chunks := loose(numberedTexts(50)...)
	plain := textsOf(search(t, rag.BM25{}, chunks, "otter", 50))
	reverse := scorerFunc(func(query string, texts []string) (scores []float64, _ error) {
		assert.Equal(t, "otter", query)
		assert.Equal(t, plain[:20], texts)
		for i := range texts {
			scores = append(scores, float64(i))
		}
		return scores, nil
	})
	want := slices.Clone(plain)
	slices.Reverse(want[:20])
	for _, k := range []int{1, 20, 21, 50} {
		assert.Equal(t, want[:k], textsOf(search(t, rag.Rerank{Scorer: reverse}, chunks, "otter", k)), k)
	}
}

func TestRerankScoresNothingWhenNothingIsFound(t *testing.T) {
	never := scorerFunc(func(string, []string) ([]float64, error) { return nil, errors.New("called") })
	assert.Empty(t, search(t, rag.Rerank{Scorer: never}, loose("otter"), "badger", 5))
}

func TestRerankNestsWithHybrid(t *testing.T) {
	scores := scoreTable{"c": 2, "b": 1}
	outside := rag.Rerank{Retriever: hybridOf([]string{"a", "b"}, []string{"a", "c"}), Scorer: scores}
	assert.Equal(t, []string{"c", "b", "a"}, textsOf(search(t, outside, nil, "q", 5)))

	inside := rag.Hybrid{Retrievers: []rag.Retriever{
		rag.Rerank{Retriever: &fixedIndex{ranking: loose("a", "b", "c")}, Scorer: scores},
		&fixedIndex{ranking: loose("d")},
	}}
	assert.Equal(t, []string{"c", "d", "b", "a"}, textsOf(search(t, inside, nil, "q", 5)))
}

func TestRerankErrors(t *testing.T) {
	returns := func(err error, scores ...float64) rag.Scorer {
		return scorerFunc(func(string, []string) ([]float64, error) { return scores, err })
	}
	answer := func(r rag.Rerank) error {
		_, err := (&rag.Pipeline{Docs: documents("otter", "otter"), Retriever: r}).Answer(t.Context(), rag.Query{Text: "otter"})
		return err
	}
	for want, r := range map[string]rag.Rerank{
		"Rerank.Scorer is nil":                     {},
		"Rerank.Depth is -1":                       {Scorer: scoreTable{}, Depth: -1},
		"Rerank.Retriever: Vector.Embedder is nil": {Scorer: scoreTable{}, Retriever: rag.Vector{}},
		"returned 1 scores for 2 texts":            {Scorer: returns(nil, 1)},
		"returned 3 scores for 2 texts":            {Scorer: returns(nil, 1, 2, 3)},
		"returned NaN for the chunk at byte 0":     {Scorer: returns(nil, 1, math.NaN())},
	} {
		assert.ErrorContains(t, answer(r), want)
	}
	offline := errors.New("offline")
	assert.ErrorIs(t, answer(rag.Rerank{Scorer: returns(offline)}), offline)
	assert.ErrorIs(t, answer(rag.Rerank{Scorer: scoreTable{}, Retriever: &fixedIndex{err: offline}}), offline)
}

func TestRerankChecksKAndClosesItsIndex(t *testing.T) {
	inner := &fixedIndex{ranking: loose("a")}
	r := rag.Rerank{Retriever: inner, Scorer: scoreTable{}}
	index, err := r.Index(t.Context(), nil)
	require.NoError(t, err)
	_, err = index.Search(t.Context(), aboutOtters, 0)
	assert.ErrorContains(t, err, "k is 0")

	p := &rag.Pipeline{Docs: documents("text"), Retriever: r}
	_, err = p.Answer(t.Context(), aboutOtters)
	require.NoError(t, err)
	require.NoError(t, p.Close())
	assert.Equal(t, 1, inner.closes)
}
