package rag

import (
	"context"

	"github.com/ragtest/ragtest/internal/search/bm25"
	"github.com/ragtest/ragtest/strategies"
)

// BM25 retrieves by the words that a chunk and its headings share with the
// question, in any language and with no setting. Words in the chunks around it
// count in part, so it expects each document's chunks together and in order.
//
// It finds getUserById from "user by id" and the reverse, and tells C from C# and
// C++. Such names leave the ranking alone for a question that touches none.
//
// A chunk that shares no word with the question or its history is never
// returned. Ties go to the earlier chunk, and a search with a larger k extends
// the same ranking.
type BM25 struct {
	_ [0]func()
}

type bm25Index struct {
	chunks []strategies.Chunk
	index  *bm25.Index
}

// Index builds an inverted index in memory. It keeps chunks, which must not
// change afterwards.
func (BM25) Index(ctx context.Context, chunks []strategies.Chunk) (Index, error) {
	index, err := bm25.New(ctx, chunks)
	if err != nil {
		return nil, err
	}
	return bm25Index{chunks: chunks, index: index}, nil
}

func (x bm25Index) Search(ctx context.Context, q Query, k int) ([]strategies.Chunk, error) {
	if err := checkSearch(ctx, k); err != nil {
		return nil, err
	}
	earlier, err := earlierTurns(q)
	if err != nil {
		return nil, err
	}
	var found []strategies.Chunk
	for _, i := range x.index.SearchAfter(earlier, q.Text, k, bm25.Default()) {
		found = append(found, x.chunks[i])
	}
	return found, nil
}
