package strategies_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden/snapshot"
	"github.com/ragtest/ragtest/strategies"
)

// A moved boundary changes users' prompts, and so voids their recordings and
// baselines. Update these snapshots only on purpose, never to follow a dependency.
func TestBoundariesArePinned(t *testing.T) {
	data, err := os.ReadFile("testdata/pinned.md")
	require.NoError(t, err)
	docs := []strategies.Document{{ID: "pinned.md", Text: string(data)}}
	for name, c := range map[string]strategies.Chunker{
		"fixed":             strategies.Fixed{Size: 200, Overlap: 20},
		"recursive":         strategies.Recursive{Size: 110},
		"recursive-overlap": strategies.Recursive{Size: 110, Overlap: 25},
		"recursive-o200k":   strategies.Recursive{Size: 40, Tokenizer: strategies.O200K()},
		"sentence":          strategies.Sentence{Size: 150},
		"markdown":          strategies.Markdown{Size: 110},
		"semantic":          strategies.Semantic{Size: 400},
		"token":             strategies.Token{Size: 64, Overlap: 8},
	} {
		t.Run(name, func(t *testing.T) { snapshot.Chunks(t, c, docs, "pinned/"+name+".golden") })
	}
}
