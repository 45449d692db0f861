package strategies

import (
	"context"

	"github.com/ragtest/ragtest/internal/search/split"
	"github.com/ragtest/ragtest/internal/text/sentence"
)

// Sentence fills each chunk with as many whole sentences as fit. It knows
// abbreviations, initials, decimals, hard-wrapped lines and scripts that have no
// spaces. Only a sentence larger than Size is cut, between clauses or words.
type Sentence struct {
	Size      int       // the most code points in a chunk; 0: the default
	Overlap   int       // the most of them that repeat the chunk before, in whole sentences if any fits; 0: none
	Tokenizer Tokenizer // if set, Size and Overlap count its tokens

	_ [0]func()
}

// Chunk implements [Chunker].
func (s Sentence) Chunk(ctx context.Context, doc Document) ([]Chunk, error) {
	return job{"Sentence", s.Size, s.Overlap, s.Tokenizer}.run(ctx, doc, func(c *split.Splitter) error {
		var ends []int
		for _, s := range sentence.Split(doc.Text) {
			ends = append(ends, s.End)
		}
		sentences := split.At(ends)
		c.Levels = []split.Level{sentences, split.HardLines, split.Clauses, split.Words, split.WordParts}
		c.WholeLevels, c.OverlapLevels = 1, []split.Level{sentences, split.Words, split.WordParts}
		return c.Split(ctx, whole(doc))
	})
}
