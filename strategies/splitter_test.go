package strategies_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/strategies"
	"github.com/ragtest/ragtest/strategies/chunktest"
)

func returning(pieces ...string) strategies.Chunker {
	return strategies.FromSplitter(func(string) ([]string, error) { return pieces, nil })
}

func TestFromSplitterRecoversOffsets(t *testing.T) {
	const unknown = -1
	for _, c := range []struct {
		why, text string
		pieces    []string
		starts    []int
	}{
		{"repeats go in turn", "Go.\n\nGo.\n\nGo.", []string{"Go.", "Go.", "Go."}, []int{0, 5, 10}},
		{"periodic text does not imply overlap", "abababab", []string{"abab", "abab"}, []int{0, 4}},
		{"unless the pieces hold more than it does", "abababab", []string{"abab", "abab", "abab"}, []int{0, 2, 4}},
		{"control characters are text too", "\b\b\b\b", []string{"\b\b", "\b\b", "\b\b"}, []int{0, 1, 2}},
		{"a piece is not placed inside the last", "the boat\nboat", []string{"the boat", "boat"}, []int{0, 9}},
		{"separators may be dropped", "go---go---go", []string{"go", "go", "go"}, []int{0, 5, 10}},
		{"a tail may be all overlap", "abcdefg", []string{"abcd", "defg", "g"}, []int{0, 3, 6}},
		{"a piece may extend the last", "a b c", []string{"a", "a b", "b c"}, []int{0, 0, 2}},
		{"pieces may be out of order", "one two six", []string{"six", "one", "two"}, []int{8, 0, 4}},
		{"a rewritten piece costs only its own offsets", "one\ntwo  too\nsix", []string{"one", "two too", "six"}, []int{0, unknown, 13}},
		{"a long way may be skipped", "one" + strings.Repeat("-", 9000) + "two", []string{"one", "two"}, []int{0, 9003}},
		{"even after many rewritten pieces", "one" + strings.Repeat("-", 9000) + "two one",
			[]string{"A", "B", "C", "D", "E", "two", "one"}, []int{unknown, unknown, unknown, unknown, unknown, 9003, 9007}},
	} {
		chunks := chunk(t, returning(c.pieces...), c.text)
		require.Equal(t, c.pieces, texts(chunks), c.why)
		for i, start := range c.starts {
			want := [2]int{start, start + len(c.pieces[i])}
			if start == unknown {
				want = [2]int{}
			}
			assert.Equal(t, want, [2]int{chunks[i].Start, chunks[i].End}, "%s: piece %d", c.why, i)
		}
	}
}

func TestFromSplitterDropsBlanksAndKeepsErrors(t *testing.T) {
	pieces := []string{"", "a", " \n", "b"}
	assert.Equal(t, []string{"a", "b"}, texts(chunk(t, returning(pieces...), "a \nb")))
	assert.Equal(t, []string{"", "a", " \n", "b"}, pieces, "the function's slice is its own")

	blunt := errors.New("blunt")
	_, err := strategies.FromSplitter(func(string) ([]string, error) { return nil, blunt }).Chunk(t.Context(), strategies.Document{ID: "a.txt"})
	assert.ErrorIs(t, err, blunt)
	assert.ErrorContains(t, err, "a.txt")
}

// viaSplitter is c with its offsets thrown away and recovered.
func viaSplitter(t testing.TB, c strategies.Chunker) strategies.Chunker {
	return strategies.FromSplitter(func(text string) ([]string, error) { return texts(chunk(t, c, text)), nil })
}

func TestFromSplitterOnAwkwardTexts(t *testing.T) {
	for _, name := range []string{"fixed", "recursive", "sentence"} {
		for _, overlap := range []int{0, 10, 25} {
			t.Run(fmt.Sprint(name, overlap), func(t *testing.T) {
				c, _ := build(name, settings{size: 50, overlap: overlap})
				assert.NoError(t, chunktest.Check(t.Context(), viaSplitter(t, c), chunktest.Config{Size: 50}))
			})
		}
	}
}

func FuzzFromSplitter(f *testing.F) {
	r := rand.New(rand.NewPCG(7, 8))
	for range 100 {
		f.Add(randomText(r), uint8(r.IntN(30)), uint8(r.IntN(2)*r.IntN(30)))
	}
	f.Fuzz(func(t *testing.T, text string, size, overlap uint8) {
		c := strategies.Recursive{Size: 1 + int(size), Overlap: int(overlap) % (1 + int(size))}
		doc := strategies.Document{Text: text}
		chunks := chunk(t, viaSplitter(t, c), text)
		require.Equal(t, texts(chunk(t, c, text)), texts(chunks))
		for _, got := range chunks {
			require.Equal(t, got.Text, doc.Text[got.Start:got.End])
		}
	})
}
