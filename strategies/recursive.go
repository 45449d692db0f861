package strategies

import (
	"context"
	"slices"

	"github.com/ragtest/ragtest/internal/search/split"
	"github.com/ragtest/ragtest/internal/text/sentence"
)

// Recursive fills each chunk with whole paragraphs. It cuts a paragraph that is
// too large between lines, and failing that between sentences, clauses, words
// and at last characters. It suits most text, in any script.
type Recursive struct {
	Size      int       // the most code points in a chunk; 0: the default
	Overlap   int       // the most of them that repeat the chunk before; 0: none
	Tokenizer Tokenizer // if set, Size and Overlap count its tokens

	// Separators are literal strings to cut at, best first, ahead of the usual
	// boundaries. A separator stays with the text before it, unless it begins
	// with whitespace, as "\nfunc " does: then it opens the next chunk. "\n"
	// also matches CRLF, and "" means anywhere.
	Separators []string
}

var (
	proseLevels = []split.Level{split.Paragraphs, split.HardLines, sentence.Last, split.Lines, split.Clauses, split.Words, split.WordParts}
	wordLevels  = []split.Level{split.Words, split.WordParts}
)

// Chunk implements [Chunker].
func (r Recursive) Chunk(ctx context.Context, doc Document) ([]Chunk, error) {
	return job{"Recursive", r.Size, r.Overlap, r.Tokenizer}.run(ctx, doc, func(c *split.Splitter) error {
		var own []split.Level
		for _, sep := range r.Separators {
			own = append(own, split.Separator(sep))
		}
		c.Levels, c.OverlapLevels = slices.Concat(own, proseLevels), slices.Concat(own, wordLevels)
		return c.Split(ctx, whole(doc))
	})
}
