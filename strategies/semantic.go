package strategies

import (
	"context"
	"fmt"
	"strings"

	"github.com/ragtest/ragtest/internal/search/semantic"
	"github.com/ragtest/ragtest/internal/search/split"
	"github.com/ragtest/ragtest/internal/text/sentence"
	"github.com/ragtest/ragtest/internal/text/span"
)

// Semantic cuts between sentences where the topic changes, even if more would
// fit. A topic larger than Size is cut where its sentences are least alike.
// Likeness is judged against the rest of the document, so there is no threshold
// to tune.
type Semantic struct {
	Size      int       // the most code points in a chunk; 0: the default
	Embedder  Embedder  // embeds each sentence once; nil: compare the words they share
	Tokenizer Tokenizer // if set, Size counts its tokens

	_ [0]func()
}

// Chunk implements [Chunker].
func (s Semantic) Chunk(ctx context.Context, doc Document) ([]Chunk, error) {
	return job{"Semantic", s.Size, 0, s.Tokenizer}.run(ctx, doc, func(c *split.Splitter) error {
		c.Levels = []split.Level{split.HardLines, split.Clauses, split.Words, split.WordParts}
		for _, within := range sentence.Split(doc.Text) {
			if err := c.Split(ctx, within); err != nil {
				return err
			}
		}
		units := c.Spans
		if len(units) < 2 {
			return nil
		}
		similar, err := s.compare(ctx, doc.Text, units)
		if err != nil {
			return err
		}
		group := func(from, to int) span.Span { return span.Span{Start: units[from].Start, End: units[to-1].End} }
		fits := func(from, to int) bool { return c.Ruler.Fits(group(from, to).Of(doc.Text), c.Size) }

		c.Spans = nil
		from := 0
		for _, end := range similar.Groups(units, cutCosts(doc.Text, units), fits) {
			for from < end {
				to := end
				for to > from+1 && !fits(from, to) { // part of a run may take more tokens than all of it
					to--
				}
				c.Spans, from = append(c.Spans, group(from, to)), to
			}
		}
		return c.Ruler.Err()
	})
}

func (s Semantic) compare(ctx context.Context, text string, units []span.Span) (semantic.Similarities, error) {
	texts := make([]string, len(units))
	for i, unit := range units {
		texts[i] = unit.Of(text)
	}
	if s.Embedder == nil {
		return semantic.Lexical(texts), nil
	}
	similar, err := semantic.Embedded(ctx, texts, s.Embedder.Embed)
	if err != nil {
		return nil, fmt.Errorf("embedding its sentences: %w", err)
	}
	return similar, nil
}

// cutCosts prices a cut before each unit. The writer's own breaks are evidence
// of a new topic, and a heading or lead-in belongs with what follows it.
func cutCosts(text string, units []span.Span) []float32 {
	const (
		atParagraph = 0.5
		inParagraph = 1.5
		afterLeadIn = 20
	)
	costs := make([]float32, len(units))
	for i := 1; i < len(units); i++ {
		last := units[i-1].Of(text)
		switch {
		case strings.HasPrefix(last, "#") || strings.HasSuffix(last, ":"):
			costs[i] = afterLeadIn
		case strings.Count(text[units[i-1].End:units[i].Start], "\n") > 1:
			costs[i] = atParagraph
		default:
			costs[i] = inParagraph
		}
	}
	return costs
}
