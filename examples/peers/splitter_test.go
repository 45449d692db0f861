// Package peers sets ragtest's chunkers beside langchaingo's splitters. It is a
// module of its own, so that langchaingo stays out of the library's go.mod.
//
//	cd examples/peers
//	RAGTEST_DATA=/path/to/data go test -bench .
package peers_test

import (
	"context"
	"fmt"
	"log"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/textsplitter"

	"github.com/ragtest/ragtest/strategies"
	"github.com/ragtest/ragtest/strategies/chunktest"
)

func Example() {
	splitter := textsplitter.NewRecursiveCharacter(textsplitter.WithChunkSize(16), textsplitter.WithChunkOverlap(0))
	chunker := strategies.FromSplitter(splitter.SplitText)

	chunks, err := chunker.Chunk(context.Background(), strategies.Document{Text: strings.Repeat("Mind the gap.\n\n", 3)})
	if err != nil {
		log.Fatal(err)
	}
	for _, c := range chunks {
		fmt.Println(c.Start, c.End, c.Text)
	}
	// Output:
	// 0 13 Mind the gap.
	// 15 28 Mind the gap.
	// 30 43 Mind the gap.
}

func recursive(size, overlap int) strategies.Chunker {
	return strategies.FromSplitter(textsplitter.NewRecursiveCharacter(
		textsplitter.WithChunkSize(size), textsplitter.WithChunkOverlap(overlap)).SplitText)
}

func TestOverlapsInRepeatedText(t *testing.T) {
	chunks, err := recursive(17, 5).Chunk(t.Context(), strategies.Document{Text: strings.Repeat("ferry ", 20) + "ferry"})
	require.NoError(t, err)
	require.Len(t, chunks, 10)
	for i, c := range chunks {
		assert.Equal(t, 12*i, c.Start, "three words a chunk, one of them repeated")
	}
}

func TestRewrittenPiecesKeepTheirText(t *testing.T) {
	splitter := textsplitter.NewMarkdownTextSplitter(textsplitter.WithChunkSize(40), textsplitter.WithChunkOverlap(0))
	doc := strategies.Document{Text: "# Fares\n\nPrices hold until spring.\n\nDogs ride free on weekdays.\n"}
	pieces, err := splitter.SplitText(doc.Text)
	require.NoError(t, err)
	chunks, err := strategies.FromSplitter(splitter.SplitText).Chunk(t.Context(), doc)
	require.NoError(t, err)

	require.Len(t, chunks, len(pieces))
	for i, c := range chunks {
		assert.Equal(t, pieces[i], c.Text)
		assert.Equal(t, strings.Contains(doc.Text, c.Text), c.End > 0, "%q", c.Text)
	}
	assert.Zero(t, chunks[len(chunks)-1].End, "it repeats the heading, so it is no slice of the document")
}

// Offsets that are merely some occurrence of each piece would leave gaps or fall out of order.
func TestOffsetsCoverPublicCorpora(t *testing.T) {
	for _, set := range []string{"chroma", "xquad-de", "xquad-zh"} {
		for _, s := range []struct{ size, overlap int }{{800, 0}, {400, 100}} {
			config := chunktest.Config{Docs: corpus(t, set), OnlyDocs: true}
			assert.NoError(t, chunktest.Check(t.Context(), recursive(s.size, s.overlap), config), "%s, %+v", set, s)
		}
	}
}
