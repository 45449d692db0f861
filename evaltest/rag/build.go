package rag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ragtest/ragtest/strategies"
)

func (p *Pipeline) build(ctx context.Context) *built {
	if err := p.check(); err != nil {
		return &built{err: err}
	}
	chunks, err := chunkAll(ctx, cmp.Or[strategies.Chunker](p.Chunker, strategies.Recursive{}), p.Docs)
	if err != nil {
		return &built{err: err}
	}
	index, err := indexWith(ctx, cmp.Or[Retriever](p.Retriever, BM25{}), chunks)
	if err != nil {
		return &built{err: fmt.Errorf("rag: indexing: %w", err)}
	}
	return &built{chunks: chunks, index: index}
}

func (p *Pipeline) check() error {
	if p.TopK < 0 {
		return fmt.Errorf("rag: Pipeline.TopK is %d; want 1 or more, or 0 for %d", p.TopK, defaultTopK)
	}
	if len(p.Docs) == 0 {
		return errors.New("rag: Pipeline.Docs is empty: there are no documents to retrieve from")
	}
	first := make(map[string]int, len(p.Docs))
	for i, doc := range p.Docs {
		if j, seen := first[doc.ID]; seen {
			return fmt.Errorf("rag: duplicate document ID %q in Docs[%d] and Docs[%d]; give each its own", doc.ID, j, i)
		}
		first[doc.ID] = i
	}
	return nil
}

// indexWith gives the retriever a copy of chunks that it may keep or reorder.
func indexWith(ctx context.Context, r Retriever, chunks []strategies.Chunk) (Index, error) {
	if _, onlyReads := r.(BM25); !onlyReads {
		chunks = slices.Clone(chunks)
	}
	index, err := r.Index(ctx, chunks)
	if err != nil {
		return nil, err
	}
	if index == nil {
		return nil, fmt.Errorf("%T returned a nil Index and no error", r)
	}
	return index, nil
}

func checkSearch(ctx context.Context, k int) error {
	if k < 1 {
		return fmt.Errorf("rag: k is %d; want 1 or more", k)
	}
	return ctx.Err()
}
