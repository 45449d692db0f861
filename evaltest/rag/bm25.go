package rag

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/ragtest/ragtest/internal/terms"
	"github.com/ragtest/ragtest/strategies"
)

// BM25 retrieves by the words that a chunk shares with the question.
type BM25 struct {
	_ [0]func()
}

type posting struct{ chunk, count int32 }

type bm25Index struct {
	chunks   []strategies.Chunk
	postings map[string][]posting
	lengths  []float64
	total    float64
}

// Index builds an inverted index in memory.
func (BM25) Index(ctx context.Context, chunks []strategies.Chunk) (Index, error) {
	x := &bm25Index{chunks: chunks, postings: map[string][]posting{}}
	for i, c := range chunks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		all := terms.All(c.Text)
		x.lengths, x.total = append(x.lengths, float64(len(all))), x.total+float64(len(all))
		for _, t := range all {
			if list := x.postings[t]; len(list) > 0 && list[len(list)-1].chunk == int32(i) {
				list[len(list)-1].count++
			} else {
				x.postings[t] = append(list, posting{int32(i), 1})
			}
		}
	}
	return x, nil
}

func (x *bm25Index) Search(ctx context.Context, q Query, k int) ([]strategies.Chunk, error) {
	if err := checkSearch(ctx, k); err != nil {
		return nil, err
	}
	n := float64(len(x.chunks))
	scores := make([]float64, len(x.chunks))
	var hits []int32
	for _, t := range terms.All(q.Text) {
		df := float64(len(x.postings[t]))
		idf := math.Log(1 + (n-df+0.5)/(df+0.5))
		for _, p := range x.postings[t] {
			if scores[p.chunk] == 0 {
				hits = append(hits, p.chunk)
			}
			tf := float64(p.count)
			scores[p.chunk] += idf * tf / (tf + 1.2*(0.25+0.75*x.lengths[p.chunk]*n/x.total))
		}
	}
	slices.SortFunc(hits, func(a, b int32) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), cmp.Compare(a, b)) })
	var found []strategies.Chunk
	for _, i := range hits[:min(k, len(hits))] {
		found = append(found, x.chunks[i])
	}
	return found, nil
}
