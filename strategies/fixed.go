package strategies

import (
	"context"

	"github.com/ragtest/ragtest/internal/search/split"
)

// Fixed cuts windows of equal size, heedless of words and sentences. It is the
// baseline that other chunkers should beat.
//
// A window keeps its whitespace, but skips a run that would fill most of it. It
// ends early rather than cut a grapheme cluster.
type Fixed struct {
	Size      int       // the most code points in a chunk; 0: the default
	Overlap   int       // how many of them repeat the chunk before; 0: none
	Tokenizer Tokenizer // if set, Size and Overlap count its tokens

	_ [0]func()
}

// Chunk implements [Chunker].
func (f Fixed) Chunk(ctx context.Context, doc Document) ([]Chunk, error) {
	return job{"Fixed", f.Size, f.Overlap, f.Tokenizer}.run(ctx, doc, func(c *split.Splitter) error { return c.Windows(ctx) })
}

// Token cuts windows of equal size in tokens, as [Fixed] does in code points.
// A chunk is within Size when it is encoded by itself.
type Token struct {
	Size      int       // the most tokens in a chunk; 0: the default
	Overlap   int       // how many of them repeat the chunk before; 0: none
	Tokenizer Tokenizer // nil: [CL100K]

	_ [0]func()
}

// Chunk implements [Chunker].
func (t Token) Chunk(ctx context.Context, doc Document) ([]Chunk, error) {
	if t.Tokenizer == nil {
		t.Tokenizer = CL100K()
	}
	return job{"Token", t.Size, t.Overlap, t.Tokenizer}.run(ctx, doc, func(c *split.Splitter) error { return c.Windows(ctx) })
}
