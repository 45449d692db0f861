// Package split divides text into spans of bounded size. It slides a window over
// the text and searches only that window for a boundary, so most bytes are
// merely counted.
package split

import (
	"context"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/grapheme"
	"github.com/ragtest/ragtest/internal/text/span"
)

// Cutter cuts one text. Its spans are in order, within Size and never blank.
// They leave out only whitespace, and part no grapheme cluster that fits.
type Cutter struct {
	Text          string
	Ruler         Ruler
	Size, Overlap int

	// Levels are the boundaries that Split may cut at, best first. It cuts no
	// unit that fits in a span of its own, except to make room for an overlap.
	Levels []Level
	// Whole is the number of leading Levels whose units outrank the overlap.
	Whole int
	// Restarts are the boundaries at which an overlap may begin, best first.
	Restarts []Level
	// Solid are ranges, in order, whose last part alone is no use as an overlap.
	Solid []span.Span

	Spans []span.Span // the result so far

	limit int // the end of the range being cut
}

// Split cuts a range of the text at the best boundaries and appends to Spans.
func (c *Cutter) Split(ctx context.Context, within span.Span) error {
	next := grapheme.TrimStart(c.Text, within.Start, within.End)
	c.limit = grapheme.TrimEnd(c.Text, next, within.End)
	var last piece
	for next < c.limit {
		if err := c.check(ctx); err != nil {
			return err
		}
		p := c.overlapping(last, next)
		if p.End <= next {
			p = c.from(next, next)
		}
		end := p.End
		if end > next {
			c.Spans, last = append(c.Spans, p.Span), p
		} else {
			var err error
			if end, err = c.shatter(next); err != nil {
				return err
			}
			last = piece{}
		}
		next = grapheme.TrimStart(c.Text, end, c.limit)
	}
	return c.Ruler.Err()
}

// piece is a span and the index in Levels of the boundary that ends it.
type piece struct {
	span.Span
	level int
}

// from returns the best piece that begins at start and ends after floor, or one
// that does not pass floor if there is none.
func (c *Cutter) from(start, floor int) piece {
	reach := c.reach(start)
	hi := c.stretch(reach)
	for tries := 0; hi > floor; tries++ {
		p := c.choose(start, floor, hi)
		if p.End <= floor || c.Ruler.Fits(p.Of(c.Text), c.Size) {
			return p
		}
		hi = min(reach, c.retreat(floor, p.End, tries))
	}
	return piece{}
}

// choose picks the end of a piece in (floor, hi].
func (c *Cutter) choose(start, floor, hi int) piece {
	p := piece{Span: span.Span{Start: start, End: c.limit}}
	if hi >= c.limit {
		return p
	}
	p.End = 0
	done := floor
	// A unit that fills the window has its separator just outside it.
	beyond := c.skipSpace(hi)
	for level, last := range c.Levels {
		if floor < beyond {
			if at := last(c.Text, floor, beyond); at > 0 {
				if end := c.settle(floor, min(at, hi)); end > floor {
					p.End, floor = end, c.skipSpace(end)
				}
			}
		}
		// A short piece is worth having only if it spares the next unit a cut.
		if p.End > 0 && (3*p.Len() >= hi-start || floor >= hi || c.unitFits(level, floor, beyond)) {
			p.level = level
			return c.shedHeading(c.balance(p, floor), done, beyond)
		}
	}
	p.End, p.level = max(p.End, c.settle(floor, hi)), len(c.Levels)
	return p
}

// unitFits reports whether the unit at start, which is known to run past
// beyond, fits in a piece of its own.
func (c *Cutter) unitFits(level, start, beyond int) bool {
	hi := c.skipSpace(c.stretch(c.reach(start)))
	return hi >= c.limit || c.lastOf(level+1, beyond, hi) > 0
}

// lastOf returns the last boundary in (lo, hi] of the best of the first n levels that has one.
func (c *Cutter) lastOf(n, lo, hi int) int {
	if lo < hi {
		for _, last := range c.Levels[:n] {
			if at := last(c.Text, lo, hi); at > 0 {
				return at
			}
		}
	}
	return 0
}

// shatter cuts the grapheme cluster at start, which is too large for a piece,
// between its code points. It returns the cluster's end.
func (c *Cutter) shatter(start int) (int, error) {
	end := min(grapheme.Next(c.Text, start), c.limit)
	if c.Ruler.Fits(c.Text[start:end], c.Size) {
		c.Spans = append(c.Spans, span.Span{Start: start, End: end})
		return end, nil
	}
	for start < end {
		r, w := utf8.DecodeRuneInString(c.Text[start:])
		to := start + max(w, c.Ruler.Head(c.Text[start:end], c.Size))
		for tries := 0; !c.Ruler.Fits(c.Text[start:to], c.Size); tries++ {
			if to == start+w {
				return 0, fmt.Errorf("the character %q at byte %d alone takes more tokens than Size (%d)", r, start, c.Size)
			}
			to = max(start+w, c.retreat(start, to, tries))
		}
		if strings.TrimSpace(c.Text[start:to]) != "" {
			c.Spans = append(c.Spans, span.Span{Start: start, End: to})
		}
		start = to
	}
	return end, nil
}

// retreat returns a lower limit after a piece that ends at end proved too
// large: one code point lower at first, and then in strides.
func (c *Cutter) retreat(floor, end, tries int) int {
	if tries >= 8 {
		end -= (end - floor) / 8
	}
	return grapheme.RuneStart(c.Text, end-1)
}

// reach returns the furthest end of a piece that begins at start.
func (c *Cutter) reach(start int) int {
	return start + c.Ruler.Head(c.Text[start:c.limit], c.Size)
}

// stretch adds a margin to a reach in tokens, since a unit that only just fits
// may take one more token when what follows it is counted too.
func (c *Cutter) stretch(reach int) int {
	if _, exact := c.Ruler.(Runes); exact {
		return reach
	}
	return grapheme.RuneStart(c.Text, min(reach+2*utf8.UTFMax, c.limit))
}

// settle moves a cut back to the end of a cluster that is not whitespace.
func (c *Cutter) settle(floor, at int) int {
	return grapheme.TrimEnd(c.Text, floor, grapheme.Floor(c.Text, floor, at))
}

func (c *Cutter) skipSpace(i int) int { return grapheme.TrimStart(c.Text, i, c.limit) }

// check reports why cutting should stop, if it should.
func (c *Cutter) check(ctx context.Context) error {
	if len(c.Spans)%64 != 0 {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.Ruler.Err()
}
