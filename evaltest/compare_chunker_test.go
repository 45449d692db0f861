package evaltest_test

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// overlapDetector is a chunker, splitter, tokenizer and embedder that notes
// whether two calls were ever under way at once.
type overlapDetector struct {
	active     atomic.Int32
	overlapped atomic.Bool
}

func (d *overlapDetector) call() {
	if d.active.Add(1) > 1 {
		d.overlapped.Store(true)
	}
	time.Sleep(2 * time.Millisecond) // room for another call to start
	d.active.Add(-1)
}

func (d *overlapDetector) Chunk(_ context.Context, doc strategies.Document) ([]strategies.Chunk, error) {
	d.call()
	return []strategies.Chunk{{Text: doc.Text}}, nil
}

func (d *overlapDetector) split(text string) ([]string, error) {
	d.call()
	return []string{text}, nil
}

func (d *overlapDetector) Count(text string) (int, error) {
	d.call()
	return len(strings.Fields(text)), nil
}

func (d *overlapDetector) Embed(_ context.Context, texts []string) ([][]float32, error) {
	d.call()
	vectors := make([][]float32, len(texts))
	for i := range vectors {
		vectors[i] = []float32{1, float32(i)}
	}
	return vectors, nil
}

var twoDocSuite = evaltest.Suite{
	Docs: []strategies.Document{
		{ID: "times", Text: "The ferry leaves at noon. It is back by six."},
		{ID: "fares", Text: "Bicycles travel free. Dogs pay half."},
	},
	Pairs: []golden.Pair{
		{Question: "When does the ferry leave?", Evidence: []golden.Evidence{{Text: "The ferry leaves at noon."}}},
		{Question: "Do bicycles travel free?", Evidence: []golden.Evidence{{Text: "Bicycles travel free."}}},
	},
}

func TestCompareNeverOverlapsCallsOfAUsersChunker(t *testing.T) {
	for name, chunker := range map[string]func(*overlapDetector) strategies.Chunker{
		"one chunker":   func(d *overlapDetector) strategies.Chunker { return d },
		"one splitter":  func(d *overlapDetector) strategies.Chunker { return strategies.FromSplitter(d.split) },
		"one tokenizer": func(d *overlapDetector) strategies.Chunker { return strategies.Recursive{Tokenizer: d} },
		"one embedder":  func(d *overlapDetector) strategies.Chunker { return strategies.Semantic{Embedder: d} },
	} {
		t.Run(name, func(t *testing.T) {
			var d overlapDetector
			systems := map[string]evaltest.System{}
			for _, name := range []string{"a", "b", "c", "d"} {
				systems[name] = twoDocSuite.Pipeline(chunker(&d))
			}
			twoDocSuite.Compare(t, systems)
			assert.False(t, d.overlapped.Load())
		})
	}
}

type querySystem func(context.Context, rag.Query) (rag.Answer, error)

func (f querySystem) Answer(ctx context.Context, q rag.Query) (rag.Answer, error) { return f(ctx, q) }

func TestThePipelinesInsideOneSystemTakeTurnsToChunk(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var d overlapDetector
		_, err := twoDocSuite.Evaluate(t.Context(), querySystem(func(ctx context.Context, q rag.Query) (rag.Answer, error) {
			return twoDocSuite.Pipeline(&d).Answer(ctx, q)
		}))
		require.NoError(t, err)
		assert.False(t, d.overlapped.Load())
	})
}
