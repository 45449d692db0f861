package rag

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/search/conversation"
	"github.com/ragtest/ragtest/internal/search/rank"
	"github.com/ragtest/ragtest/internal/search/semantic"
	"github.com/ragtest/ragtest/strategies"
)

// embedBatch is the most texts in one call to an Embedder.
const embedBatch = 2048

// Vector retrieves by the cosine similarity of embeddings, comparing the
// question with every chunk. Ties go to the earlier chunk. Up to four earlier
// turns are embedded as questions too, and count for less.
type Vector struct {
	// Embedder is required, and must be safe for concurrent use. If it also has
	//
	//	EmbedQuery(context.Context, string) ([]float32, error)
	//
	// questions are embedded with that.
	Embedder strategies.Embedder

	_ [0]func()
}

type queryEmbedder interface {
	EmbedQuery(context.Context, string) ([]float32, error)
}

type vectorIndex struct {
	embedder strategies.Embedder
	chunks   []strategies.Chunk
	rows     []int32     // each chunk's place in vectors
	vectors  [][]float32 // of unit length, or all zero
}

// Index embeds each distinct text once. Blank chunks are left out.
func (v Vector) Index(ctx context.Context, chunks []strategies.Chunk) (Index, error) {
	if v.Embedder == nil {
		return nil, errors.New("Vector.Embedder is nil")
	}
	x := &vectorIndex{embedder: v.Embedder}
	var texts []string
	rowOf := map[string]int32{}
	for _, c := range chunks {
		if !hasText(c) {
			continue
		}
		row, seen := rowOf[c.Text]
		if !seen {
			row = int32(len(texts))
			rowOf[c.Text], texts = row, append(texts, c.Text)
		}
		x.chunks, x.rows = append(x.chunks, c), append(x.rows, row)
	}
	for batch := range slices.Chunk(texts, embedBatch) {
		vectors, err := embed(ctx, v.Embedder, batch)
		if err != nil {
			return nil, fmt.Errorf("embedding chunks: %w", err)
		}
		for _, vector := range vectors {
			if vector, err = x.unit(vector); err != nil {
				c := x.chunks[slices.Index(x.rows, int32(len(x.vectors)))]
				return nil, fmt.Errorf("embedding the chunk at byte %d of %q: %w", c.Start, c.Doc, err)
			}
			x.vectors = append(x.vectors, vector)
		}
	}
	return x, nil
}

func (x *vectorIndex) Search(ctx context.Context, q Query, k int) ([]strategies.Chunk, error) {
	if err := checkSearch(ctx, k); err != nil {
		return nil, err
	}
	if len(x.chunks) == 0 || strings.TrimSpace(q.Text) == "" {
		return nil, nil
	}
	query, err := x.embedQuery(ctx, q.Text)
	if err != nil {
		return nil, fmt.Errorf("embedding the question: %w", err)
	}
	if dot(query, query) == 0 { // it has no direction, so nothing is near it
		return nil, nil
	}
	earlier, err := earlierTurns(q)
	if err != nil {
		return nil, err
	}
	inContext, err := x.addHistory(ctx, query, earlier)
	if err != nil {
		return nil, err
	}
	order := x.nearest(inContext, k)
	if len(earlier) > 0 && conversation.StandsAlone(q.Text) {
		conversation.KeepFirst(order, x.nearest(query, 1)[0])
	}
	found := make([]strategies.Chunk, len(order))
	for i, item := range order {
		found[i] = x.chunks[item]
	}
	return found, nil
}

// nearest returns the positions of the k chunks nearest to query.
func (x *vectorIndex) nearest(query []float32, k int) []int32 {
	items, scores := make([]int32, len(x.rows)), make([]float32, len(x.rows))
	for i, row := range x.rows {
		items[i], scores[i] = int32(i), dot(query, x.vectors[row])
	}
	var order []int32
	for _, hit := range rank.Best(k, items, scores) {
		order = append(order, hit.Item)
	}
	return order
}

// addHistory returns the question's vector plus those of the earlier turns,
// which together weigh [historyWeight].
func (x *vectorIndex) addHistory(ctx context.Context, query []float32, earlier []conversation.Turn) ([]float32, error) {
	var total float32
	for _, turn := range earlier {
		total += turn.Weight
	}
	sum := slices.Clone(query)
	for _, turn := range earlier {
		vector, err := x.embedQuery(ctx, turn.Text)
		if err != nil {
			return nil, fmt.Errorf("embedding an earlier turn: %w", err)
		}
		for i, v := range vector {
			sum[i] += float32(historyWeight * turn.Weight / total * v)
		}
	}
	return sum, nil
}

func (x *vectorIndex) embedQuery(ctx context.Context, text string) ([]float32, error) {
	if e, ok := x.embedder.(queryEmbedder); ok {
		vector, err := e.EmbedQuery(ctx, text)
		if err != nil {
			return nil, err
		}
		return x.unit(vector)
	}
	vectors, err := embed(ctx, x.embedder, []string{text})
	if err != nil {
		return nil, err
	}
	return x.unit(vectors[0])
}

func embed(ctx context.Context, e strategies.Embedder, texts []string) ([][]float32, error) {
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	vectors, err := e.Embed(ctx, texts)
	if err != nil {
		return nil, err
	}
	if len(vectors) != len(texts) {
		return nil, fmt.Errorf("%T returned %d vectors for %d texts", e, len(vectors), len(texts))
	}
	return vectors, nil
}

// unit checks a vector against those indexed, and returns a copy of length 1.
func (x *vectorIndex) unit(vector []float32) ([]float32, error) {
	if len(vector) > 0 && len(x.vectors) > 0 && len(vector) != len(x.vectors[0]) {
		return nil, fmt.Errorf("the vector has %d dimensions and the first chunk's has %d", len(vector), len(x.vectors[0]))
	}
	return semantic.Normalize(slices.Clone(vector))
}

// dot sums in float64, where each product is exact, so that processors with and
// without fused multiply-add rank alike. Two sums halve the wait for additions.
func dot(a, b []float32) float32 {
	var even, odd float64
	for ; len(a) >= 2 && len(b) >= 2; a, b = a[2:], b[2:] {
		even += float64(a[0]) * float64(b[0])
		odd += float64(a[1]) * float64(b[1])
	}
	if len(a) > 0 {
		even += float64(a[0]) * float64(b[0])
	}
	return float32(even + odd)
}
