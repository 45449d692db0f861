package split

import "strings"

// balance moves a cut back when it would leave only a scrap of a paragraph or
// of the text, so that two middling pieces replace a full one and an orphan.
func (c *Cutter) balance(p piece, next int) piece {
	if c.Overlap > 0 {
		return p
	}
	end := c.limit
	if scrap := next + p.Len()/4; scrap < c.limit {
		if end = c.lastOf(min(p.level, 2), next, scrap); end == 0 {
			return p
		}
	}
	lo, hi := p.Start+(end-p.Start)/3, p.Start+(end-p.Start)*2/3
	if lo >= hi || hi >= p.End {
		return p
	}
	if at := c.Levels[p.level](c.Text, lo, hi); at > 0 {
		if at = c.settle(p.Start, at); at > p.Start && c.reach(c.skipSpace(at)) >= end {
			p.End = at
		}
	}
	return p
}

// shedHeading hands a closing "# heading" line over to the text that it
// introduces, unless it would be left alone there. The cut stays after floor.
func (c *Cutter) shedHeading(p piece, floor, beyond int) piece {
	const maxHeading = 120
	from := max(floor, p.End-maxHeading)
	if strings.IndexByte(c.Text[from:p.End], '#') < 0 {
		return p
	}
	line := from + strings.LastIndexByte(c.Text[from:p.End], '\n') + 1
	if title := strings.TrimLeft(c.Text[line:p.End], "#"); line == from || len(title) == p.End-line || !strings.HasPrefix(title, " ") {
		return p
	}
	end := c.settle(floor, line)
	if end == floor || c.lastOf(p.level+1, end-1, line) == 0 ||
		c.unitFits(p.level, c.skipSpace(p.End), beyond) && !c.unitFits(p.level, line, beyond) {
		return p
	}
	p.End = end
	return p
}
