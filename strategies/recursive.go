package strategies

import (
	"context"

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
		c.Levels, c.OverlapLevels = proseLevels, wordLevels
		if len(r.Separators) > 0 {
			c.Levels, c.OverlapLevels = r.before(proseLevels), r.before(wordLevels)
		}
		return c.Split(ctx, whole(doc))
	})
}

// before returns the levels of the separators, followed by others.
func (r Recursive) before(others []split.Level) []split.Level {
	var levels []split.Level
	for _, sep := range r.Separators {
		levels = append(levels, split.Separator(sep))
	}
	return append(levels, others...)
}
