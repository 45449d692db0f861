package tuning

import (
	"fmt"

	"github.com/ragtest/ragtest/strategies"
)

// builtInChunkers leaves out strategies.Token, whose windows are Fixed's in another unit.
// The sizes are few and far apart: near twins add more luck to the choice than quality.
func builtInChunkers() map[string]strategies.Chunker {
	chunkers := map[string]strategies.Chunker{}
	for _, size := range []int{200, 300, 500, 800, 1200, 2000} {
		chunkers[fmt.Sprintf("semantic %d", size)] = strategies.Semantic{Size: size}
		for _, overlap := range []int{0, size / 4} {
			suffix := fmt.Sprintf(" %d", size)
			if overlap > 0 {
				suffix += fmt.Sprintf(", overlap %d", overlap)
			}
			chunkers["fixed"+suffix] = strategies.Fixed{Size: size, Overlap: overlap}
			chunkers["recursive"+suffix] = strategies.Recursive{Size: size, Overlap: overlap}
			chunkers["sentence"+suffix] = strategies.Sentence{Size: size, Overlap: overlap}
			chunkers["markdown"+suffix] = strategies.Markdown{Size: size, Overlap: overlap}
		}
	}
	return chunkers
}

// The zero rag.Pipeline, among the built-in chunkers.
const (
	defaultChunker = "recursive 800"
	defaultTopK    = 5
)
