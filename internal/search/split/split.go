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

// Splitter cuts one text. Its spans are in order, within Size and never blank.
// They leave out only whitespace, and cut no grapheme cluster that fits.
type Splitter struct {
	Text          string
	Ruler         Ruler
	Size, Overlap int

	// Levels are the boundaries that Split may cut at, best first. It cuts no
	// unit that fits in a span of its own, except to make room for an overlap.
	Levels []Level
	// WholeLevels is the number of leading Levels whose units are kept whole even
	// at the cost of the overlap.
	WholeLevels int
	// OverlapLevels are the boundaries at which an overlap may begin, best first.
	OverlapLevels []Level
	// Unbroken are ranges, in order, whose last part alone is no use as an overlap.
	Unbroken []span.Span

	Spans []span.Span // the result so far

	limit int // the end of the range being cut
}

// Split cuts a range of the text at the best boundaries and appends to Spans.
func (c *Splitter) Split(ctx context.Context, within span.Span) error {
	next := grapheme.TrimStart(c.Text, within.Start, within.End)
	c.limit = grapheme.TrimEnd(c.Text, next, within.End)
	var last piece
	for next < c.limit {
		if err := c.stopErr(ctx); err != nil {
			return err
		}
		p := c.overlapping(last, next)
		if p.End <= next {
			p = c.pieceFrom(next, next)
		}
		end := p.End
		if end > next {
			c.Spans, last = append(c.Spans, p.Span), p
		} else {
			var err error
			if end, err = c.splitCluster(next); err != nil {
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

// pieceFrom returns the best piece that begins at start and ends after floor, or one
// that does not pass floor if there is none.
func (c *Splitter) pieceFrom(start, floor int) piece {
	reach := c.maxEnd(start)
	hi := c.withTokenMargin(reach)
	for tries := 0; hi > floor; tries++ {
		p := c.chooseEnd(start, floor, hi)
		if p.End <= floor || c.Ruler.Fits(p.Of(c.Text), c.Size) {
			return p
		}
		hi = min(reach, c.lowerEnd(floor, p.End, tries))
	}
	return piece{}
}

// chooseEnd picks the end of a piece in (floor, hi].
func (c *Splitter) chooseEnd(start, floor, hi int) piece {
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
				if end := c.trimCut(floor, min(at, hi)); end > floor {
					p.End, floor = end, c.skipSpace(end)
				}
			}
		}
		// A piece under a third full is worth having only if it spares the next unit a cut.
		if p.End > 0 && (3*p.Len() >= hi-start || floor >= hi || c.unitFits(level, floor, beyond)) {
			p.level = level
			return c.dropClosingHeading(c.avoidShortTail(p, floor), done, beyond)
		}
	}
	p.End, p.level = max(p.End, c.trimCut(floor, hi)), len(c.Levels)
	return p
}

// unitFits reports whether the unit at start, which is known to run past
// beyond, fits in a piece of its own.
func (c *Splitter) unitFits(level, start, beyond int) bool {
	hi := c.skipSpace(c.withTokenMargin(c.maxEnd(start)))
	return hi >= c.limit || c.lastBoundary(level+1, beyond, hi) > 0
}

// lastBoundary returns the last boundary in (lo, hi] of the best of the first n levels that has one.
func (c *Splitter) lastBoundary(n, lo, hi int) int {
	if lo < hi {
		for _, last := range c.Levels[:n] {
			if at := last(c.Text, lo, hi); at > 0 {
				return at
			}
		}
	}
	return 0
}

// splitCluster cuts the grapheme cluster at start, which is too large for a piece,
// between its code points. It returns the cluster's end.
func (c *Splitter) splitCluster(start int) (int, error) {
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
			to = max(start+w, c.lowerEnd(start, to, tries))
		}
		if strings.TrimSpace(c.Text[start:to]) != "" {
			c.Spans = append(c.Spans, span.Span{Start: start, End: to})
		}
		start = to
	}
	return end, nil
}

// lowerEnd returns a lower limit after a piece that ends at end proved too
// large: one code point lower for eight tries, and then an eighth of the piece.
func (c *Splitter) lowerEnd(floor, end, tries int) int {
	if tries >= 8 {
		end -= (end - floor) / 8
	}
	return grapheme.RuneStart(c.Text, end-1)
}

// maxEnd returns the furthest end of a piece that begins at start.
func (c *Splitter) maxEnd(start int) int {
	return start + c.Ruler.Head(c.Text[start:c.limit], c.Size)
}

// withTokenMargin adds a margin to a maxEnd in tokens, since a unit that only just fits
// may take one more token when what follows it is counted too.
func (c *Splitter) withTokenMargin(reach int) int {
	if _, exact := c.Ruler.(Runes); exact {
		return reach
	}
	return grapheme.RuneStart(c.Text, min(reach+2*utf8.UTFMax, c.limit))
}

// trimCut moves a cut back to the end of a cluster that is not whitespace.
func (c *Splitter) trimCut(floor, at int) int {
	return grapheme.TrimEnd(c.Text, floor, grapheme.Floor(c.Text, floor, at))
}

func (c *Splitter) skipSpace(i int) int { return grapheme.TrimStart(c.Text, i, c.limit) }

// stopErr reports why cutting should stop, if it should. It looks every 64 spans.
func (c *Splitter) stopErr(ctx context.Context) error {
	if len(c.Spans)%64 != 0 {
		return nil
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return c.Ruler.Err()
}
