package strategies

import (
	"cmp"
	"context"
	"fmt"

	"github.com/ragtest/ragtest/internal/search/split"
	"github.com/ragtest/ragtest/internal/text/span"
)

// The sizes that a zero Size stands for.
const (
	defaultSize   = 800 // code points
	defaultTokens = 200
)

// job is what the built-in chunkers share: their name and common settings.
type job struct {
	name          string
	size, overlap int
	tokenizer     Tokenizer
}

// run checks the settings, lets cut drive a splitter over doc, and returns the
// splitter's spans as chunks.
func (j job) run(ctx context.Context, doc Document, cut func(*split.Splitter) error) ([]Chunk, error) {
	size, err := j.checkedSize()
	if err != nil {
		return nil, err
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	c := split.Splitter{Text: doc.Text, Ruler: rulerFor(j.tokenizer, doc.Text), Size: size, Overlap: j.overlap}
	c.Spans = make([]span.Span, 0, min(len(doc.Text)/size*3/2+1, 1<<16))
	if err := cut(&c); err != nil {
		return nil, fmt.Errorf("strategies.%s: document %q: %w", j.name, doc.ID, err)
	}
	if len(c.Spans) == 0 {
		return nil, nil
	}
	chunks := make([]Chunk, len(c.Spans))
	for i, s := range c.Spans {
		chunk := &chunks[i]
		chunk.Doc, chunk.Start, chunk.End, chunk.Text, chunk.Meta = doc.ID, s.Start, s.End, s.Of(doc.Text), doc.Meta
	}
	return chunks, nil
}

func (j job) checkedSize() (int, error) {
	size := cmp.Or(j.size, defaultSize)
	if j.tokenizer != nil {
		size = cmp.Or(j.size, defaultTokens)
	}
	switch {
	case j.size < 0:
		return 0, fmt.Errorf("strategies.%s: Size is %d: want a positive size, or 0 for the default", j.name, j.size)
	case j.overlap < 0:
		return 0, fmt.Errorf("strategies.%s: Overlap is %d: want a positive overlap, or 0 for none", j.name, j.overlap)
	case j.overlap >= size && j.size == 0:
		return 0, fmt.Errorf("strategies.%s: Overlap is %d and Size is %d by default: the overlap must be less than the size", j.name, j.overlap, size)
	case j.overlap >= size:
		return 0, fmt.Errorf("strategies.%s: Overlap is %d and Size is %d: the overlap must be less than the size", j.name, j.overlap, size)
	}
	return size, nil
}

func whole(doc Document) span.Span { return span.Span{End: len(doc.Text)} }
