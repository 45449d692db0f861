package rag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/search/extractive"
	"github.com/ragtest/ragtest/strategies"
)

const defaultTopK = 5

// Pipeline chunks and indexes documents once, on first use, and then answers
// questions from the chunks it retrieves. It is safe for concurrent use. Do not
// copy it or change its fields after that first use.
//
// An error or panic while chunking or indexing is the error of every call. The
// exception is a caller whose context ends: the next one takes the work over.
type Pipeline struct {
	Docs      []strategies.Document // at least one, with distinct IDs
	Chunker   strategies.Chunker    // nil: strategies.Recursive{}
	Retriever Retriever             // nil: BM25{}
	Answerer  Answerer              // nil: Extractive{}
	TopK      int                   // chunks per answer; 0: 5

	mu       sync.Mutex
	building chan struct{} // non-nil while a caller builds; closed when it stops
	built    *built
	closed   bool

	listDocs sync.Once
	docs     extractive.Documents
}

// built is the lasting outcome of chunking and indexing.
type built struct {
	chunks []strategies.Chunk
	index  Index
	err    error
}

var (
	errNil    = errors.New("rag: the Pipeline is nil")
	errClosed = errors.New("rag: the Pipeline is closed")
)

// Answer retrieves the TopK best chunks for q and writes an answer from them.
// If only the writing fails, the chunks come back with the error.
func (p *Pipeline) Answer(ctx context.Context, q Query) (Answer, error) {
	if p == nil {
		return Answer{}, errNil
	}
	contexts, err := p.Search(ctx, q, cmp.Or(p.TopK, defaultTopK))
	if err != nil {
		return Answer{}, err
	}
	// The answerer gets a copy, so that it cannot reorder what is scored.
	text, err := p.generate(ctx, q, slices.Clone(contexts))
	if err != nil {
		return Answer{Contexts: contexts}, fmt.Errorf("rag: answering: %w", err)
	}
	return Answer{Text: text, Contexts: contexts}, nil
}

func (p *Pipeline) generate(ctx context.Context, q Query, chunks []strategies.Chunk) (string, error) {
	switch p.Answerer.(type) {
	case nil, Extractive, *Extractive:
		p.listDocs.Do(func() { p.docs = extractive.NewDocuments(p.Docs) })
		return quoteBest(ctx, q, chunks, p.docs)
	}
	return p.Answerer.Generate(ctx, q, chunks)
}

// Search returns at most k chunks for q, best first, whatever TopK is.
func (p *Pipeline) Search(ctx context.Context, q Query, k int) ([]strategies.Chunk, error) {
	b, err := p.ready(ctx)
	if err != nil {
		return nil, err
	}
	if err := checkSearch(ctx, k); err != nil {
		return nil, err
	}
	found, err := b.index.Search(ctx, q, k)
	if err != nil {
		return nil, fmt.Errorf("rag: searching: %w", err)
	}
	return slices.Clone(found[:min(k, len(found))]), nil
}

// Chunks returns every chunk, in document order. Like Answer and Search, it
// first chunks and indexes the documents if that is still to do.
func (p *Pipeline) Chunks(ctx context.Context) ([]strategies.Chunk, error) {
	b, err := p.ready(ctx)
	if err != nil {
		return nil, err
	}
	return slices.Clone(b.chunks), nil
}

// Close releases the index, and closes it if it is an [io.Closer]. It waits for
// indexing that is under way. After it, Close does nothing and other calls fail.
func (p *Pipeline) Close() error {
	p.mu.Lock()
	p.closed = true
	building := p.building
	p.mu.Unlock()
	if building != nil {
		<-building
	}

	p.mu.Lock()
	b := p.built
	p.built = nil
	p.mu.Unlock()
	if b == nil {
		return nil
	}
	return closeIndex(b.index)
}

func closeIndex(index Index) error {
	if c, ok := index.(io.Closer); ok {
		return c.Close()
	}
	return nil
}

// ready returns the index, after building it or waiting for the caller who is.
func (p *Pipeline) ready(ctx context.Context) (*built, error) {
	if p == nil {
		return nil, errNil
	}
	for {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		p.mu.Lock()
		b, building, closed := p.built, p.building, p.closed
		if b == nil && building == nil && !closed {
			p.building = make(chan struct{})
		}
		p.mu.Unlock()

		switch {
		case closed:
			return nil, errClosed
		case b != nil:
			return b, b.err
		case building == nil:
			p.buildAndPublish(ctx)
		default:
			select {
			case <-building:
			case <-ctx.Done():
			}
		}
	}
}

// buildAndPublish wakes the waiting callers however the build ends.
func (p *Pipeline) buildAndPublish(ctx context.Context) {
	b, crash := pool.Call(func() (*built, error) { return p.build(ctx), nil })
	if crash != nil {
		b = &built{err: fmt.Errorf("rag: the Chunker or Retriever: %w", crash)}
	} else if b.err != nil && ctx.Err() != nil {
		b = nil // the next caller starts again
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.built = b
	close(p.building)
	p.building = nil
}
