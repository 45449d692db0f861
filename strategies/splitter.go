package strategies

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/search/split"
)

// FromSplitter makes a [Chunker] of a function that splits text, such as the
// SplitText method of langchaingo's splitters.
//
// Blank pieces are dropped, and the rest keep their text and order. A piece
// that occurs in the document gets its offsets, even if it overlaps the last or
// its text is repeated. One that the function rewrote has End 0.
func FromSplitter(split func(string) ([]string, error)) Chunker { return splitter(split) }

type splitter func(string) ([]string, error)

func (f splitter) Chunk(ctx context.Context, doc Document) ([]Chunk, error) {
	if f == nil {
		return nil, errors.New("strategies.FromSplitter: the function is nil")
	}
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	pieces, err := f(doc.Text)
	if err != nil {
		return nil, fmt.Errorf("strategies.FromSplitter: document %q: %w", doc.ID, err)
	}
	pieces = slices.DeleteFunc(slices.Clone(pieces), func(piece string) bool { return strings.TrimSpace(piece) == "" })
	var chunks []Chunk
	for i, s := range split.Align(doc.Text, pieces) {
		chunks = append(chunks, Chunk{Doc: doc.ID, Start: s.Start, End: s.End, Text: pieces[i], Meta: doc.Meta})
	}
	return chunks, nil
}
