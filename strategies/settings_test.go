package strategies_test

import (
	"context"
	"errors"
	"math"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/strategies"
	"github.com/ragtest/ragtest/strategies/chunktest"
)

func TestZeroValuesWork(t *testing.T) {
	text := strings.Repeat("The boat sails at six. ", 400)
	for _, name := range sixChunkers {
		c, _ := build(name, settings{})
		require.NoError(t, chunktest.Check(t.Context(), c, chunktest.Config{Size: 2000, Docs: []strategies.Document{{Text: text}}, OnlyDocs: true}))
		assert.Less(t, len(chunk(t, c, text)), 40, name)
	}
}

func TestTheLargestSizeMeansNoLimit(t *testing.T) {
	for _, name := range chunkerNames {
		for _, tokenizer := range []strategies.Tokenizer{nil, strategies.CL100K(), erratic} {
			c, _ := build(name, settings{math.MaxInt, math.MaxInt - 1, tokenizer})
			assert.Equal(t, []string{"We go. It is."}, texts(chunk(t, c, "We go. It is.")), name)
		}
	}
}

func TestBadSettingsAreNamed(t *testing.T) {
	for want, c := range map[string]strategies.Chunker{
		"strategies.Fixed: Size is -1":                    strategies.Fixed{Size: -1},
		"strategies.Semantic: Size is -5":                 strategies.Semantic{Size: -5},
		"strategies.Sentence: Overlap is -1":              strategies.Sentence{Overlap: -1},
		"strategies.Markdown: Overlap is 9 and Size is 8": strategies.Markdown{Size: 8, Overlap: 9},
		"by default: the overlap must be less":            strategies.Token{Overlap: 9000},
		"strategies.FromSplitter: the function is nil":    strategies.FromSplitter(nil),
	} {
		_, err := c.Chunk(t.Context(), strategies.Document{}) // even with nothing to cut
		assert.ErrorContains(t, err, want)
	}
}

func TestACharacterOverTheSizeIsAnError(t *testing.T) {
	for _, name := range sixChunkers {
		c, _ := build(name, settings{size: 1, tokenizer: strategies.CL100K()})
		_, err := c.Chunk(t.Context(), strategies.Document{ID: "fish.txt", Text: "a鱻"})
		assert.ErrorContains(t, err, `"fish.txt": the character '鱻' at byte 1 alone takes more tokens than Size (1)`, name)
	}
}

func TestATokenizersErrorIsReturned(t *testing.T) {
	broken := errors.New("no vocabulary")
	for _, name := range sixChunkers {
		for good := range 40 {
			calls := 0
			c, _ := build(name, settings{8, 3, tokenizerFunc(func(text string) (int, error) {
				if calls++; calls > good {
					return 0, broken
				}
				return len(text), nil
			})})
			chunks, err := c.Chunk(t.Context(), strategies.Document{Text: strings.Repeat("We go. ", 50)})
			require.ErrorIs(t, err, broken, name)
			assert.Nil(t, chunks)
		}
	}
}

func TestCancellingStopsTheWork(t *testing.T) {
	for _, name := range sixChunkers {
		ctx, cancel := context.WithCancel(t.Context())
		c, _ := build(name, settings{size: 8, tokenizer: tokenizerFunc(func(text string) (int, error) {
			cancel()
			return len(text), nil
		})})
		_, err := c.Chunk(ctx, strategies.Document{Text: strings.Repeat("We go. ", 500)})
		assert.ErrorIs(t, err, context.Canceled, name)
		cancel()
	}
}

func TestChunkersAreSafeForConcurrentUse(t *testing.T) {
	doc := strategies.Document{Text: strings.Repeat("# Boats\n\nThe boat sails at six. It is back by nine.\n\n", 20)}
	for _, name := range chunkerNames {
		c, _ := build(name, settings{10, 2, strategies.CL100K()})
		var results [4][]strategies.Chunk
		var wg sync.WaitGroup
		for i := range results {
			wg.Go(func() { results[i], _ = c.Chunk(t.Context(), doc) })
		}
		wg.Wait()
		for _, got := range results {
			assert.Equal(t, texts(chunk(t, c, doc.Text)), texts(got), name)
		}
	}
}
