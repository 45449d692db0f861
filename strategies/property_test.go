package strategies_test

import (
	"context"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
	"github.com/ragtest/ragtest/strategies/chunktest"
)

// settings are those that the chunkers have in common.
type settings struct {
	size, overlap int
	tokenizer     strategies.Tokenizer
}

var chunkerNames = []string{"fixed", "recursive", "separators", "sentence", "markdown", "semantic", "embedded", "token"}

// build returns the named chunker, and the settings that it really has.
func build(name string, s settings) (strategies.Chunker, settings) {
	switch name {
	case "fixed":
		return strategies.Fixed{Size: s.size, Overlap: s.overlap, Tokenizer: s.tokenizer}, s
	case "recursive":
		return strategies.Recursive{Size: s.size, Overlap: s.overlap, Tokenizer: s.tokenizer}, s
	case "separators":
		separators := []string{"\n## ", "\n\n", "e", "🇳", "\xe2", " "}
		return strategies.Recursive{Size: s.size, Overlap: s.overlap, Tokenizer: s.tokenizer, Separators: separators}, s
	case "sentence":
		return strategies.Sentence{Size: s.size, Overlap: s.overlap, Tokenizer: s.tokenizer}, s
	case "markdown":
		return strategies.Markdown{Size: s.size, Overlap: s.overlap, Tokenizer: s.tokenizer}, s
	case "semantic":
		return strategies.Semantic{Size: s.size, Tokenizer: s.tokenizer}, settings{s.size, 0, s.tokenizer}
	case "embedded":
		return strategies.Semantic{Size: s.size, Tokenizer: s.tokenizer, Embedder: wordEmbedder{"a", "e", "o"}}, settings{s.size, 0, s.tokenizer}
	case "token":
		c := strategies.Token{Size: s.size, Overlap: s.overlap, Tokenizer: s.tokenizer}
		if s.tokenizer == nil {
			s.tokenizer = strategies.CL100K()
		}
		return c, s
	}
	panic("no chunker " + name)
}

// wordEmbedder has one dimension per word, which counts its occurrences.
type wordEmbedder []string

func (words wordEmbedder) Embed(_ context.Context, texts []string) ([][]float32, error) {
	vectors := make([][]float32, len(texts))
	for i, text := range texts {
		for _, word := range words {
			vectors[i] = append(vectors[i], float32(strings.Count(text, word)))
		}
	}
	return vectors, nil
}

// tokenizerFunc is a user's own Tokenizer, which can only count.
type tokenizerFunc func(string) (int, error)

func (f tokenizerFunc) Count(text string) (int, error) { return f(text) }

// erratic adds a token of its own, and can count a text as fewer than its prefix.
var erratic = tokenizerFunc(func(text string) (int, error) { return 1 + len(text)/3 + len(text)%2, nil })

func (s settings) measure(t testing.TB, text string) int {
	if s.tokenizer == nil {
		return utf8.RuneCountInString(text)
	}
	n, err := s.tokenizer.Count(text)
	require.NoError(t, err)
	return n
}

// holds checks every invariant of the named chunker on text, and returns its chunks.
func holds(t testing.TB, name string, s settings, text string) []strategies.Chunk {
	t.Helper()
	c, s := build(name, s)
	doc := strategies.Document{ID: "doc", Text: text}
	fail := func(problem string) {
		t.Helper()
		t.Fatalf("%s, size %d, overlap %d, tokenizer %T, on %+.2000q:\n%s", name, s.size, s.overlap, s.tokenizer, text, problem)
	}
	config := chunktest.Config{Size: s.size, Tokenizer: s.tokenizer, Docs: []strategies.Document{doc}, OnlyDocs: true}
	if err := chunktest.Check(t.Context(), c, config); err != nil {
		fail(err.Error())
	}
	chunks := chunk(t, c, text)
	for i := 1; i < len(chunks); i++ {
		last, next := chunks[i-1], chunks[i]
		if next.Start <= last.Start || next.Start < last.End && s.measure(t, text[next.Start:last.End]) > s.overlap {
			fail(fmt.Sprintf("chunk %d, %+q, overlaps too much of %+q", i, next.Text, last.Text))
		}
	}
	return chunks
}

func chunk(t testing.TB, c strategies.Chunker, text string) []strategies.Chunk {
	t.Helper()
	chunks, err := c.Chunk(t.Context(), strategies.Document{ID: "doc", Text: text})
	require.NoError(t, err)
	return chunks
}

func texts(chunks []strategies.Chunk) []string {
	var all []string
	for _, c := range chunks {
		all = append(all, c.Text)
	}
	return all
}

func TestChunkersPassChunktest(t *testing.T) {
	for _, name := range chunkerNames {
		for _, s := range []settings{
			{1, 0, nil}, {2, 1, nil}, {7, 0, nil}, {30, 29, nil}, {200, 40, nil},
			{5, 2, strategies.CL100K()}, {24, 0, strategies.CL100K()}, {12, 4, erratic},
		} {
			if name == "token" && s.tokenizer == nil && (s.size < 4 || s.size > 7) {
				continue
			}
			c, s := build(name, s)
			err := chunktest.Check(t.Context(), c, chunktest.Config{Size: s.size, Tokenizer: s.tokenizer})
			require.NoError(t, err, "%s with %+v", name, s)
		}
	}
}

// fragments are what random texts are made of: every kind of boundary and cluster.
var fragments = []string{
	"a", "e", "ferry", "Pier", " ", " ", " ", "  ", "\n", "\n\n", "\r\n", "\r", "\t", "\u00a0", "\u3000", "\u0085",
	". ", ".", "!", "?", ", ", "…", "\"", ")", "Dr. ", "e.g. ", "4.75", "1. ", "[1]", "。", "」", "，", "渡轮", "鱻", "。 ",
	"\u0301", "\u200d", "\ufe0f", "\u0600", "👩", "🏽", "🇳", "🇴", "क", "्", "ि", "।", "น้ำ", "ก", "\u1112", "\u1161", "\u11bc",
	"\xff", "\xe2\x82", "\xf0", "\x80", "\x00", "\x7f", "\ufeff", "\ufffd", "<|endoftext|>",
	"\n# ", "\n## ", "\n```\n", "\n- ", "\n> ", "\n    ", "\n---\n", "\n===\n", "|", "\n|-|-|\n", "\n<div>", "\n<!--", "-->",
}

func randomText(r *rand.Rand) string {
	// A small alphabet makes runs and repeats likely.
	alphabet := make([]string, 2+r.IntN(16))
	for i := range alphabet {
		alphabet[i] = fragments[r.IntN(len(fragments))]
	}
	var b strings.Builder
	for range r.IntN(80) {
		b.WriteString(alphabet[r.IntN(len(alphabet))])
	}
	return b.String()
}

// holdsFor maps arbitrary numbers to valid settings, and checks the invariants.
func holdsFor(t testing.TB, text string, which, size, overlap uint8) {
	t.Helper()
	name := chunkerNames[int(which)%len(chunkerNames)]
	s := settings{size: 1 + int(size)%64}
	s.tokenizer = []strategies.Tokenizer{nil, nil, strategies.CL100K(), erratic}[int(which)/len(chunkerNames)%4]
	if s.tokenizer != nil || name == "token" {
		s.size += 3 // one code point can take four tokens
	}
	if overlap%2 == 1 {
		s.overlap = int(overlap/2) % s.size
	}
	holds(t, name, s, text)
}

func TestInvariantsHoldOnRandomText(t *testing.T) {
	testkit.SkipUnderRace(t)
	r := rand.New(rand.NewPCG(1, 2))
	for range 6000 {
		holdsFor(t, randomText(r), uint8(r.Uint32()), uint8(r.IntN(1+r.IntN(64))), uint8(r.Uint32()))
	}
}

func FuzzChunkers(f *testing.F) {
	r := rand.New(rand.NewPCG(3, 4))
	for which := range uint8(32) {
		f.Add(randomText(r), which, uint8(r.Uint32()), uint8(r.Uint32()))
	}
	f.Fuzz(func(t *testing.T, text string, which, size, overlap uint8) { holdsFor(t, text, which, size, overlap) })
}
