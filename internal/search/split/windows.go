package split

import (
	"context"

	"github.com/ragtest/ragtest/internal/text/grapheme"
	"github.com/ragtest/ragtest/internal/text/span"
)

// Windows cuts the whole text into full spans, heedless of Levels, and appends
// to Spans. Whitespace is kept, unless a run of it would fill most of a span.
func (c *Splitter) Windows(ctx context.Context) error {
	c.limit = len(c.Text)
	start, done := 0, 0
	for next := c.skipSpace(0); next < c.limit; next = c.skipSpace(done) {
		if err := c.stopErr(ctx); err != nil {
			return err
		}
		end := c.window(start, next)
		if end <= next && start < done {
			start = c.shortOverlap(start, done, next)
			end = c.window(start, next)
		}
		if start < next && (end <= next || 2*(next-done) > end-start) {
			start, end = next, c.window(next, next)
		}
		if end <= next {
			var err error
			if done, err = c.splitCluster(next); err != nil {
				return err
			}
			start = done
			continue
		}
		c.Spans = append(c.Spans, span.Span{Start: start, End: end})
		if done = end; c.Overlap == 0 {
			start = end
		} else {
			start = c.windowOverlap(start, end, end-c.Ruler.Tail(c.Text[start:end], c.Overlap))
		}
	}
	return c.Ruler.Err()
}

// window returns the end of the span that begins at start, or at most floor if
// it cannot pass floor.
func (c *Splitter) window(start, floor int) int {
	end := grapheme.Floor(c.Text, floor, c.maxEnd(start))
	for tries := 0; end > floor && !c.Ruler.Fits(c.Text[start:end], c.Size); tries++ {
		end = grapheme.Floor(c.Text, floor, c.lowerEnd(floor, end, tries))
	}
	return end
}

// windowOverlap returns the first place at or after from where an overlap with
// the span from start to end can begin.
func (c *Splitter) windowOverlap(start, end, from int) int {
	for from = max(from, start+1); from < end; from++ {
		from = grapheme.Ceil(c.Text, start, from)
		if c.Ruler.Fits(c.Text[from:end], c.Overlap) {
			return from
		}
	}
	return end
}

// shortOverlap shortens the overlap from start to done, to leave room for the
// cluster at next.
func (c *Splitter) shortOverlap(start, done, next int) int {
	end := grapheme.Next(c.Text, next)
	return c.windowOverlap(start, done, end-c.Ruler.Tail(c.Text[start:end], c.Size))
}
