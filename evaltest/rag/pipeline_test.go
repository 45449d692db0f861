package rag_test

import (
	"context"
	"errors"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

type chunkerFunc func(context.Context, strategies.Document) ([]strategies.Chunk, error)

func (f chunkerFunc) Chunk(ctx context.Context, doc strategies.Document) ([]strategies.Chunk, error) {
	return f(ctx, doc)
}

type retrieverFunc func([]strategies.Chunk) (rag.Index, error)

func (f retrieverFunc) Index(_ context.Context, chunks []strategies.Chunk) (rag.Index, error) {
	return f(chunks)
}

type answererFunc func([]strategies.Chunk) (string, error)

func (f answererFunc) Generate(_ context.Context, _ rag.Query, chunks []strategies.Chunk) (string, error) {
	return f(chunks)
}

// fixedIndex is its own retriever, and has one ranking whatever the question or k.
type fixedIndex struct {
	ranking []strategies.Chunk
	err     error
	closes  int
}

func (x *fixedIndex) Index(context.Context, []strategies.Chunk) (rag.Index, error) { return x, nil }
func (x *fixedIndex) Close() error                                                 { x.closes++; return x.err }
func (x *fixedIndex) Search(context.Context, rag.Query, int) ([]strategies.Chunk, error) {
	return x.ranking, x.err
}

// documents makes one document of each text, with the IDs d0, d1 and so on.
func documents(texts ...string) []strategies.Document {
	docs := make([]strategies.Document, len(texts))
	for i, text := range texts {
		docs[i] = strategies.Document{ID: fmt.Sprint("d", i), Text: text}
	}
	return docs
}

// loose makes chunks that belong to no document.
func loose(texts ...string) []strategies.Chunk {
	chunks := make([]strategies.Chunk, len(texts))
	for i, text := range texts {
		chunks[i].Text = text
	}
	return chunks
}

func textsOf(chunks []strategies.Chunk) (texts []string) {
	for _, c := range chunks {
		texts = append(texts, c.Text)
	}
	return texts
}

func docsOf(chunks []strategies.Chunk) (ids []string) {
	for _, c := range chunks {
		ids = append(ids, c.Doc)
	}
	return ids
}

var aboutOtters = rag.Query{Text: "What do otters eat?"}

func TestPipelineDefaults(t *testing.T) {
	p := &rag.Pipeline{Docs: documents(slices.Repeat([]string{"Herons wade. Otters eat fish."}, 8)...)}
	answer, err := p.Answer(t.Context(), aboutOtters)
	require.NoError(t, err)
	assert.Equal(t, "Otters eat fish.", answer.Text)
	assert.Equal(t, []string{"d0", "d1", "d2", "d3", "d4"}, docsOf(answer.Contexts))

	found, err := p.Search(t.Context(), aboutOtters, 100)
	require.NoError(t, err)
	assert.Len(t, found, 8)
	_, err = p.Search(t.Context(), aboutOtters, 0)
	assert.ErrorContains(t, err, "k is 0")
}

func TestPipelineNamesWhatIsWrong(t *testing.T) {
	docs := documents("Otters eat fish.")
	chunker := func(f func() error) chunkerFunc {
		return func(context.Context, strategies.Document) ([]strategies.Chunk, error) { return nil, f() }
	}
	for want, p := range map[string]*rag.Pipeline{
		"Pipeline is nil":                        nil,
		"Docs is empty":                          {},
		"no chunks":                              {Docs: documents("", " \n")},
		"TopK is -1":                             {Docs: docs, TopK: -1},
		`duplicate document ID`:                  {Docs: slices.Concat(docs, docs)},
		`chunking "d0": jammed`:                  {Docs: docs, Chunker: chunker(func() error { return errors.New("jammed") })},
		`panic at pipeline_test.go:\d+: snapped`: {Docs: docs, Chunker: chunker(func() error { panic("snapped") })},
		"pipeline_test.go":                       {Docs: docs, Chunker: chunker(func() error { return []error{}[len(docs)] })},
		"returned a nil Index":                   {Docs: docs, Retriever: retrieverFunc(func([]strategies.Chunk) (rag.Index, error) { return nil, nil })},
		"searching: offline":                     {Docs: docs, Retriever: &fixedIndex{err: errors.New("offline")}},
	} {
		for range 2 {
			_, err := p.Answer(t.Context(), aboutOtters)
			require.Error(t, err, want)
			assert.Regexp(t, want, err.Error())
		}
	}
}

func TestPipelineIndexesOnce(t *testing.T) {
	for _, failure := range []error{nil, errors.New("disk full")} {
		var builds atomic.Int32
		p := &rag.Pipeline{Docs: documents("Otters eat fish."), Retriever: retrieverFunc(func(chunks []strategies.Chunk) (rag.Index, error) {
			builds.Add(1)
			return &fixedIndex{ranking: chunks}, failure
		})}
		var wg sync.WaitGroup
		for range 32 {
			wg.Go(func() {
				_, err := p.Answer(t.Context(), aboutOtters)
				assert.ErrorIs(t, err, failure)
			})
		}
		wg.Wait()
		assert.EqualValues(t, 1, builds.Load())
	}
}

// waitingBehind starts a caller that blocks in the chunker until its context
// ends and then calls stop, and a second caller who waits for it.
func waitingBehind(t *testing.T, stop func() error) (p *rag.Pipeline, cancel func(), first, second chan error) {
	var calls atomic.Int32
	p = &rag.Pipeline{Docs: documents("Otters eat fish.")}
	p.Chunker = chunkerFunc(func(ctx context.Context, doc strategies.Document) ([]strategies.Chunk, error) {
		if calls.Add(1) == 1 {
			<-ctx.Done()
			return nil, stop()
		}
		return loose(doc.Text), nil
	})
	ask := func(ctx context.Context) chan error {
		done := make(chan error, 1)
		go func() {
			_, err := p.Answer(ctx, aboutOtters)
			done <- err
		}()
		synctest.Wait()
		return done
	}
	ctx, cancel := context.WithCancel(t.Context())
	return p, cancel, ask(ctx), ask(t.Context())
}

func TestPipelineOutlivesItsFirstCaller(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		p, cancel, first, second := waitingBehind(t, func() error { return errors.New("interrupted") })

		impatient, stop := context.WithTimeout(t.Context(), 1)
		defer stop()
		_, err := p.Chunks(impatient)
		assert.ErrorIs(t, err, context.DeadlineExceeded)

		cancel()
		assert.ErrorIs(t, <-first, context.Canceled)
		assert.NoError(t, <-second)
	})
	synctest.Test(t, func(t *testing.T) {
		_, cancel, _, second := waitingBehind(t, func() error { panic("snapped") })
		cancel()
		assert.ErrorContains(t, <-second, "snapped")
	})
	synctest.Test(t, func(t *testing.T) {
		_, cancel, _, second := waitingBehind(t, func() error { runtime.Goexit(); return nil })
		cancel()
		assert.ErrorContains(t, <-second, "the Chunker or Retriever: stopped its goroutine")
	})
}

func TestPipelineKeepsItsChunksFromItsParts(t *testing.T) {
	docs := documents("first", "second", "third")
	docs[0].Meta = map[string]string{"lang": "en"}
	p := &rag.Pipeline{
		Docs: docs,
		TopK: 2,
		Chunker: chunkerFunc(func(_ context.Context, doc strategies.Document) ([]strategies.Chunk, error) {
			return loose(doc.Text), nil
		}),
		Retriever: retrieverFunc(func(chunks []strategies.Chunk) (rag.Index, error) {
			slices.Reverse(chunks)
			return &fixedIndex{ranking: chunks}, nil
		}),
		Answerer: answererFunc(func(chunks []strategies.Chunk) (string, error) {
			clear(chunks)
			return "", errors.New("refused")
		}),
	}
	for range 2 {
		answer, err := p.Answer(t.Context(), aboutOtters)
		assert.ErrorContains(t, err, "answering: refused")
		assert.Equal(t, []string{"d2", "d1"}, docsOf(answer.Contexts))
		clear(answer.Contexts)

		chunks, err := p.Chunks(t.Context())
		require.NoError(t, err)
		assert.Equal(t, []string{"d0", "d1", "d2"}, docsOf(chunks))
		assert.Equal(t, docs[0].Meta, chunks[0].Meta)
		clear(chunks)
	}
}

func TestPipelineClose(t *testing.T) {
	assert.NoError(t, new(rag.Pipeline).Close())

	index := &fixedIndex{err: errors.New("still mounted")}
	p := &rag.Pipeline{Docs: documents("text"), Retriever: index}
	_, err := p.Chunks(t.Context())
	require.NoError(t, err)
	assert.ErrorIs(t, p.Close(), index.err)
	assert.NoError(t, p.Close())
	assert.Equal(t, 1, index.closes)
	_, err = p.Answer(t.Context(), aboutOtters)
	assert.ErrorContains(t, err, "closed")
}

func TestPipelineCloseWaitsForIndexing(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		index, release := &fixedIndex{}, make(chan struct{})
		p := &rag.Pipeline{Docs: documents("text"), Retriever: retrieverFunc(func([]strategies.Chunk) (rag.Index, error) {
			<-release
			return index, nil
		})}
		go p.Chunks(t.Context()) //nolint:errcheck // it loses the race with Close
		synctest.Wait()
		closed := make(chan error)
		go func() { closed <- p.Close() }()
		synctest.Wait()
		close(release)
		assert.NoError(t, <-closed)
		assert.Equal(t, 1, index.closes)
	})
}
