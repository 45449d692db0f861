package split

import (
	"sort"

	"github.com/ragtest/ragtest/internal/text/grapheme"
)

// overlapping returns a piece that repeats the end of last and goes on past
// next, or one that does not pass next if there is to be no overlap.
func (c *Splitter) overlapping(last piece, next int) piece {
	if c.Overlap == 0 || last.End == 0 {
		return piece{}
	}
	start := c.overlapStart(last, last.End-c.Ruler.Tail(last.Of(c.Text), c.Overlap))
	if start >= last.End {
		return piece{}
	}
	p := c.pieceFrom(start, next)
	if p.End <= next {
		p.level = len(c.Levels) + 1
	}
	// If the overlap forced a cut in the unit that begins at next, shorten it.
	for level := last.level; level < p.level; level++ {
		end := c.unitEnd(level, next)
		if end <= max(p.End, next) {
			continue
		}
		from := end - c.Ruler.Tail(c.Text[start:end], c.Size)
		if from = c.overlapStart(last, from); from < last.End {
			if shorter := c.pieceFrom(from, next); shorter.End >= end {
				return shorter
			}
		}
		if level < c.WholeLevels {
			return piece{}
		}
	}
	return p
}

// unitEnd returns the end of the unit that begins at start, or 0 if it is too
// large for a piece. The level after the last is that of grapheme clusters.
func (c *Splitter) unitEnd(level, start int) int {
	reach := c.withTokenMargin(c.maxEnd(start))
	hi, end := c.skipSpace(reach), 0
	if level == len(c.Levels) {
		if end = grapheme.Next(c.Text, start); end > reach {
			return 0
		}
		return end
	}
	if hi >= c.limit {
		end = c.limit
	}
	for ; level >= 0; level-- {
		if at := c.Levels[level].first(c.Text, start, hi); at > 0 {
			hi, end = at, at
		}
	}
	if end == 0 {
		return 0
	}
	return c.trimCut(start, min(end, reach))
}

// overlapStart returns the best place at or after from for an overlap with last to
// begin, or last.End if there is none.
func (c *Splitter) overlapStart(last piece, from int) int {
	from = max(from, last.Start+1)
	if i := sort.Search(len(c.Unbroken), func(i int) bool { return c.Unbroken[i].End > from }); i < len(c.Unbroken) {
		if solid := c.Unbroken[i]; solid.Start < from && solid.End <= last.End {
			from = solid.End
		}
	}
	for from < last.End {
		start := from
		if last.level < len(c.Levels) { // after a cut inside a word, no boundary is near
			start = c.firstOverlapBoundary(last, from)
		}
		start = grapheme.TrimStart(c.Text, min(grapheme.Ceil(c.Text, last.Start, start), last.End), last.End)
		if start == last.End || c.Ruler.Fits(c.Text[start:last.End], c.Overlap) {
			return start
		}
		from = start + 1
	}
	return last.End
}

func (c *Splitter) firstOverlapBoundary(last piece, from int) int {
	// A boundary may lie in the whitespace just before from.
	lo := max(last.Start, grapheme.TrimEnd(c.Text, last.Start, grapheme.RuneStart(c.Text, from))-1)
	for _, level := range c.OverlapLevels {
		if at := level.first(c.Text, lo, last.End-1); at > 0 {
			return max(at, from)
		}
	}
	return from
}
