package strategies

import (
	"context"
	"slices"

	"github.com/ragtest/ragtest/internal/search/split"
	"github.com/ragtest/ragtest/internal/text/markdown"
	"github.com/ragtest/ragtest/internal/text/sentence"
)

// Markdown starts a chunk at each heading and fills [Chunk.Headings], which end
// with the chunk's own heading if it has one. A heading stays with the start of
// its prose. Code blocks, tables and list items that fit are kept whole; larger
// ones are cut between lines, and prose is cut as by [Recursive].
type Markdown struct {
	Size      int       // the most code points in a chunk; 0: the default
	Overlap   int       // the most of them that repeat the chunk before, within a section; 0: none
	Tokenizer Tokenizer // if set, Size and Overlap count its tokens

	_ [0]func()
}

// Chunk implements [Chunker].
func (m Markdown) Chunk(ctx context.Context, doc Document) ([]Chunk, error) {
	var o *markdown.Outline
	chunks, err := job{"Markdown", m.Size, m.Overlap, m.Tokenizer}.run(ctx, doc, func(c *split.Splitter) error {
		o = markdown.Of(doc.Text)
		var section markdown.Section
		inBody := func(level split.Level) split.Level {
			return func(text string, lo, hi int) int { return level(text, min(max(lo, section.Body), hi), hi) }
		}
		c.Levels = []split.Level{
			split.At(o.Blocks), split.At(o.Inner), inBody(split.Paragraphs), split.At(o.Rows),
			inBody(split.HardLines), inBody(sentence.Last), split.Lines, split.Clauses, split.Words, split.WordParts,
		}
		c.WholeLevels, c.OverlapLevels, c.Unbroken = 2, wordLevels, o.Unbroken
		for _, section = range o.Sections {
			if err := c.Split(ctx, section.Span); err != nil {
				return err
			}
		}
		return nil
	})
	for i := range chunks {
		chunks[i].Headings = slices.Clone(o.HeadingsBefore(chunks[i].End))
	}
	return chunks, err
}
