package chunktest_test

import (
	"context"
	"errors"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/strategies"
	"github.com/ragtest/ragtest/strategies/chunktest"
)

type (
	chunk  = strategies.Chunk
	chunks = []strategies.Chunk
)

// spoiled is a sound chunker with a fault applied to each result of three chunks or more.
type spoiled func(chunks) chunks

func (spoil spoiled) Chunk(ctx context.Context, doc strategies.Document) (chunks, error) {
	cs, err := strategies.Recursive{Size: 40}.Chunk(ctx, doc)
	if len(cs) >= 3 {
		cs = spoil(cs)
	}
	return cs, err
}

func second(change func(*chunk)) spoiled {
	return func(cs chunks) chunks { change(&cs[1]); return cs }
}

func windows[T byte | rune](split func(string) []T, join func([]T) string) strategies.Chunker {
	return strategies.FromSplitter(func(text string) (pieces []string, _ error) {
		for window := range slices.Chunk(split(text), 40) {
			pieces = append(pieces, join(window))
		}
		return pieces, nil
	})
}

func TestEachFaultIsFound(t *testing.T) {
	calls := 0
	for want, c := range map[string]strategies.Chunker{
		"over size":                            strategies.Recursive{Size: 41},
		"blank chunk":                          spoiled(func(cs chunks) chunks { return append(cs, chunk{Doc: cs[0].Doc, Meta: cs[0].Meta}) }),
		"wrong Doc":                            second(func(c *chunk) { c.Doc = "" }),
		"wrong Meta":                           second(func(c *chunk) { c.Meta = nil }),
		"wrong offsets":                        second(func(c *chunk) { c.Start++ }),
		"offsets out of range":                 second(func(c *chunk) { c.End = 1 << 30 }),
		"no offsets":                           second(func(c *chunk) { c.Start, c.End = 0, 0 }),
		"text lost":                            spoiled(func(cs chunks) chunks { return cs[:len(cs)-1] }),
		"out of order":                         spoiled(func(cs chunks) chunks { cs[0], cs[1] = cs[1], cs[0]; return cs }),
		"nothing but overlap":                  spoiled(func(cs chunks) chunks { return append(cs, cs[len(cs)-1]) }),
		"different chunks":                     second(func(c *chunk) { calls++; c.Headings = make([]string, calls) }),
		`crashed: "panic at chunktest_test.go`: second(func(*chunk) { panic("blunt") }),
		"stopped its goroutine":                second(func(*chunk) { runtime.Goexit() }),
		"failed":                               strategies.FromSplitter(func(string) ([]string, error) { return nil, errors.New("blunt") }),

		"cut inside a code point":       windows(func(s string) []byte { return []byte(s) }, func(b []byte) string { return string(b) }),
		"cut inside a grapheme cluster": windows(func(s string) []rune { return []rune(s) }, func(r []rune) string { return string(r) }),
	} {
		assert.ErrorContains(t, chunktest.Check(t.Context(), c, chunktest.Config{Size: 40}), want)
	}
	assert.NoError(t, chunktest.Check(t.Context(), second(func(*chunk) {}), chunktest.Config{Size: 40}))
}

func TestEveryViolationIsListed(t *testing.T) {
	doc := strategies.Document{ID: "mine", Text: "aaa bbb - ccc ddd e fff"}
	words := strategies.FromSplitter(func(text string) ([]string, error) {
		return strings.Fields(strings.ReplaceAll(text, "-", "")), nil
	})
	err := chunktest.Check(t.Context(), words, chunktest.Config{Size: 2, Docs: []strategies.Document{doc}, OnlyDocs: true})
	assert.EqualError(t, err, `text "mine": over size: chunk 0 measures 3, and Size is 2: "aaa"; also chunk 1-3, 5
text "mine": text lost: byte 7 begins " - ", which is in no chunk`)
}

func TestRewritesStillMayNotLoseText(t *testing.T) {
	config := chunktest.Config{Rewrites: true}
	rewrite := func(c *chunk) { c.Text, c.Start, c.End = "Title: "+c.Text, 0, 0 }
	require.NoError(t, chunktest.Check(t.Context(), second(rewrite), config))

	lossy := spoiled(func(cs chunks) chunks { rewrite(&cs[0]); return slices.Delete(cs, 1, 2) })
	assert.ErrorContains(t, chunktest.Check(t.Context(), lossy, config), "text lost")
}

func TestSizeInTokens(t *testing.T) {
	config := chunktest.Config{Size: 10, Tokenizer: strategies.CL100K()}
	require.NoError(t, chunktest.Check(t.Context(), strategies.Token{Size: 10}, config))
	assert.ErrorContains(t, chunktest.Check(t.Context(), strategies.Token{Size: 11}, config), "measures 11")
}

func TestCheckingNothingIsAnError(t *testing.T) {
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	assert.ErrorIs(t, chunktest.Check(cancelled, strategies.Fixed{}, chunktest.Config{}), context.Canceled)
	assert.ErrorContains(t, chunktest.Check(t.Context(), nil, chunktest.Config{}), "nil")
	assert.ErrorContains(t, chunktest.Check(t.Context(), strategies.Fixed{}, chunktest.Config{Size: -1}), "Size is -1")
	assert.ErrorContains(t, chunktest.Check(t.Context(), strategies.Fixed{}, chunktest.Config{OnlyDocs: true}), "nothing to check")
}
