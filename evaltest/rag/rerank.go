package rag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/ragtest/ragtest/internal/search/conversation"
	"github.com/ragtest/ragtest/strategies"
)

const defaultRerankDepth = 20

// Scorer tells how well each text answers a query: one score for each, in order,
// on any scale where higher is better. It must be safe for concurrent use.
type Scorer interface {
	Score(ctx context.Context, query string, texts []string) ([]float64, error)
}

// Rerank puts the first chunks from a retriever in the order of a slower and
// better [Scorer]. Ties keep the retriever's order. So do the chunks past Depth,
// which follow unscored: a search with a larger k extends the same ranking.
//
// Text names its subject once and goes on without it, so a chunk's score rises
// halfway to that of a better one scored right before or after it in its document.
// Only chunks with a Doc and offsets have such neighbours.
//
// With a history, the chunks are scored a second time, for the user's last turn
// and the question together. That score counts for less.
type Rerank struct {
	Retriever Retriever // nil: BM25{}
	Scorer    Scorer    // required
	Depth     int       // chunks to score for each question; 0: 20

	_ [0]func()
}

type rerankIndex struct {
	inner  Index
	scorer Scorer
	depth  int

	previous map[chunkPlace]chunkPlace
}

type chunkPlace struct {
	doc        string
	start, end int
}

func placeOf(c strategies.Chunk) chunkPlace { return chunkPlace{c.Doc, c.Start, c.End} }

// Index builds the retriever's index. Closing the result closes that.
func (r Rerank) Index(ctx context.Context, chunks []strategies.Chunk) (Index, error) {
	if r.Scorer == nil {
		return nil, errors.New("Rerank.Scorer is nil")
	}
	if r.Depth < 0 {
		return nil, fmt.Errorf("Rerank.Depth is %d; want 1 or more, or 0 for %d", r.Depth, defaultRerankDepth)
	}
	inner, err := indexWith(ctx, cmp.Or[Retriever](r.Retriever, BM25{}), chunks)
	if err != nil {
		return nil, fmt.Errorf("Rerank.Retriever: %w", err)
	}
	return &rerankIndex{inner: inner, scorer: r.Scorer, depth: cmp.Or(r.Depth, defaultRerankDepth), previous: previousChunks(chunks)}, nil
}

// previousChunks maps each chunk to the one before it in its document.
func previousChunks(chunks []strategies.Chunk) map[chunkPlace]chunkPlace {
	previous := map[chunkPlace]chunkPlace{}
	for i := 1; i < len(chunks); i++ {
		a, b := chunks[i-1], chunks[i]
		if a.Doc != "" && a.Doc == b.Doc && a.Start < b.Start && a.End > 0 && b.End > 0 {
			previous[placeOf(b)] = placeOf(a)
		}
	}
	return previous
}

func (x *rerankIndex) Search(ctx context.Context, q Query, k int) ([]strategies.Chunk, error) {
	if err := checkSearch(ctx, k); err != nil {
		return nil, err
	}
	found, err := x.inner.Search(ctx, q, max(k, x.depth))
	if err != nil {
		return nil, fmt.Errorf("Rerank.Retriever: %w", err)
	}
	if len(found) == 0 {
		return nil, nil
	}
	head := found[:min(x.depth, len(found))]
	earlier, err := earlierTurns(q)
	if err != nil {
		return nil, err
	}
	alone, scores, err := x.scoreAfter(ctx, earlier, q.Text, head)
	if err != nil {
		return nil, fmt.Errorf("Rerank.Scorer: %w", err)
	}
	order := make([]int, len(found))
	for i := range order {
		order[i] = i
	}
	raised := x.withNeighbours(head, scores)
	slices.SortStableFunc(order[:len(head)], func(i, j int) int {
		return cmp.Or(cmp.Compare(raised[j], raised[i]), cmp.Compare(scores[j], scores[i]))
	})
	if len(earlier) > 0 && conversation.StandsAlone(q.Text) {
		conversation.KeepFirst(order, slices.Index(alone, slices.Max(alone)))
	}
	reranked := make([]strategies.Chunk, min(k, len(found)))
	for place := range reranked {
		reranked[place] = found[order[place]]
	}
	return reranked, nil
}

// scoreAfter returns the scores for the question alone, and those with the
// scores added in that it gets after the first of the earlier turns.
func (x *rerankIndex) scoreAfter(ctx context.Context, earlier []conversation.Turn, question string, chunks []strategies.Chunk) (alone, both []float64, err error) {
	if alone, err = x.score(ctx, question, chunks); err != nil || len(earlier) == 0 {
		return alone, alone, err
	}
	alone = slices.Clone(alone) // the scorer may use its slice again
	after, err := x.score(ctx, earlier[0].Text+"\n"+question, chunks)
	if err != nil {
		return nil, nil, err
	}
	both = slices.Clone(alone)
	for i := range both {
		if !math.IsInf(both[i], 0) {
			both[i] += float64(historyWeight * after[i])
		}
	}
	return alone, both, nil
}

func (x *rerankIndex) score(ctx context.Context, query string, chunks []strategies.Chunk) ([]float64, error) {
	texts := make([]string, len(chunks))
	for i, c := range chunks {
		texts[i] = c.Text
	}
	scores, err := x.scorer.Score(ctx, query, texts)
	if err != nil {
		return nil, err
	}
	if len(scores) != len(chunks) {
		return nil, fmt.Errorf("%T returned %d scores for %d texts", x.scorer, len(scores), len(chunks))
	}
	if i := slices.IndexFunc(scores, math.IsNaN); i >= 0 {
		return nil, fmt.Errorf("%T returned NaN for the chunk at byte %d of %q", x.scorer, chunks[i].Start, chunks[i].Doc)
	}
	return scores, nil
}

// withNeighbours raises each score halfway to that of its better neighbour. A
// mean gives the same order whatever the scale's unit and zero.
func (x *rerankIndex) withNeighbours(chunks []strategies.Chunk, scores []float64) []float64 {
	at := make(map[chunkPlace]int, len(chunks))
	for i, c := range chunks {
		at[placeOf(c)] = i
	}
	raised := slices.Clone(scores)
	for i, c := range chunks {
		before, follows := x.previous[placeOf(c)]
		j, scored := at[before]
		if !follows || !scored || math.IsInf(scores[i], 0) || math.IsInf(scores[j], 0) {
			continue
		}
		mean := scores[i]/2 + scores[j]/2
		raised[i], raised[j] = max(raised[i], mean), max(raised[j], mean)
	}
	return raised
}

func (x *rerankIndex) Close() error { return closeIndex(x.inner) }
