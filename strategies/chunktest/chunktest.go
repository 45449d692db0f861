// Package chunktest checks that a chunker keeps the promises that the built-in
// ones keep, on texts that commonly break chunkers.
//
//	func TestMyChunker(t *testing.T) {
//		mine := strategies.FromSplitter(mySplit)
//		if err := chunktest.Check(t.Context(), mine, chunktest.Config{Size: 500}); err != nil {
//			t.Fatal(err)
//		}
//	}
//
// The texts include CRLF, long blank runs, repeated sentences, scripts with no
// spaces, emoji, combining marks, invalid UTF-8 and broken Markdown. Later
// versions may add more.
package chunktest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/strategies"
)

// Config says what the chunker under test promises.
type Config struct {
	Size      int                  // the most code points in a chunk; 0: no limit
	Tokenizer strategies.Tokenizer // if set, Size counts its tokens

	// Rewrites allows chunks with no offsets, for a chunker that changes the text,
	// say by prefixing headings. Its chunks must still hold all of the text, in order.
	Rewrites bool

	Docs     []strategies.Document // checked as well as the built-in texts
	OnlyDocs bool                  // leave out the built-in texts, as a fuzz target should
}

// Check runs c over awkward texts and returns an error that lists every
// violation, or nil. It checks that
//
//   - c neither fails nor panics, and gives the same chunks twice;
//   - each chunk has its document's ID and Meta, and is the slice its offsets name;
//   - chunks are in order, each adds text, and none is blank or larger than Size;
//   - nothing but whitespace is left out;
//   - no cut falls inside a code point, or a grapheme cluster that fits.
//
// The error has one line, and wraps one error, per text and broken rule. The
// wording may change.
func Check(ctx context.Context, c strategies.Chunker, config Config) error {
	switch {
	case c == nil:
		return errors.New("chunktest: the chunker is nil")
	case config.Size < 0:
		return fmt.Errorf("chunktest: Size is %d: want a positive size, or 0 for no limit", config.Size)
	case config.OnlyDocs && len(config.Docs) == 0:
		return errors.New("chunktest: OnlyDocs is set and Docs is empty, so there is nothing to check")
	}
	docs := config.Docs
	if !config.OnlyDocs {
		docs = append(awkwardDocs(config), docs...)
	}
	var errs []error
	for _, doc := range docs {
		if err := ctx.Err(); err != nil {
			return errors.Join(append(errs, err)...)
		}
		errs = append(errs, checkDoc(ctx, c, config, doc)...)
	}
	return errors.Join(errs...)
}

func checkDoc(ctx context.Context, c strategies.Chunker, config Config, doc strategies.Document) []error {
	in := inspection{Config: config, doc: doc}
	chunks, err := chunk(ctx, c, doc)
	if err != nil {
		return []error{fmt.Errorf("text %q: %w", doc.ID, err)}
	}
	in.checkChunks(chunks)
	errs := in.errors()
	if again, err := chunk(ctx, c, doc); err != nil {
		errs = append(errs, fmt.Errorf("text %q: on a second call: %w", doc.ID, err))
	} else if !slices.EqualFunc(chunks, again, func(a, b strategies.Chunk) bool { return reflect.DeepEqual(a, b) }) {
		errs = append(errs, fmt.Errorf("text %q: a second call gave different chunks", doc.ID))
	}
	return errs
}

// chunk shields the caller from a chunker that crashes, or that reuses or
// changes memory that it shares.
func chunk(ctx context.Context, c strategies.Chunker, doc strategies.Document) ([]strategies.Chunk, error) {
	doc.Meta = maps.Clone(doc.Meta)
	var err error
	chunks, crash := pool.Call(func() (chunks []strategies.Chunk, _ error) {
		chunks, err = c.Chunk(ctx, doc)
		return slices.Clone(chunks), nil
	})
	if crash != nil {
		return nil, fmt.Errorf("the chunker crashed: %q", crash.Error()) // quoted, to stay on one line
	}
	if err != nil {
		return nil, fmt.Errorf("the chunker failed: %w", err)
	}
	return chunks, nil
}
