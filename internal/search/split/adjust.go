package split

import "strings"

// avoidShortTail moves a cut back when it would leave under a quarter of a piece
// to the end of a paragraph or of the text. The new cut is in the middle third.
func (c *Splitter) avoidShortTail(p piece, next int) piece {
	if c.Overlap > 0 {
		return p
	}
	const topLevels = 2 // in prose, paragraphs and lines
	end := c.limit
	if shortTail := next + p.Len()/4; shortTail < c.limit {
		if end = c.lastBoundary(min(p.level, topLevels), next, shortTail); end == 0 {
			return p
		}
	}
	lo, hi := p.Start+(end-p.Start)/3, p.Start+(end-p.Start)*2/3
	if lo >= hi || hi >= p.End {
		return p
	}
	if at := c.Levels[p.level](c.Text, lo, hi); at > 0 {
		if at = c.trimCut(p.Start, at); at > p.Start && c.maxEnd(c.skipSpace(at)) >= end {
			p.End = at
		}
	}
	return p
}

// dropClosingHeading hands a closing "# heading" line over to the text that it
// introduces, unless it would be left alone there. The cut stays after floor.
func (c *Splitter) dropClosingHeading(p piece, floor, beyond int) piece {
	const maxHeading = 120
	from := max(floor, p.End-maxHeading)
	if strings.IndexByte(c.Text[from:p.End], '#') < 0 {
		return p
	}
	line := from + strings.LastIndexByte(c.Text[from:p.End], '\n') + 1
	if title := strings.TrimLeft(c.Text[line:p.End], "#"); line == from || len(title) == p.End-line || !strings.HasPrefix(title, " ") {
		return p
	}
	end := c.trimCut(floor, line)
	if end == floor || c.lastBoundary(p.level+1, end-1, line) == 0 ||
		c.unitFits(p.level, c.skipSpace(p.End), beyond) && !c.unitFits(p.level, line, beyond) {
		return p
	}
	p.End = end
	return p
}
