package evidence

import (
	"slices"
	"sort"

	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/strategies"
)

// Layout knows where one pipeline's chunks start and end. It is safe for concurrent use.
type Layout struct {
	chunks []locate.Place // by position
	maxEnd []int          // the furthest end of a chunk so far in its document
}

// Layout indexes all the chunks of a pipeline, given in document order.
func (c *Corpus) Layout(all []strategies.Chunk) *Layout {
	l := &Layout{chunks: make([]locate.Place, 0, len(all))}
	if len(c.docs) == 0 {
		return l
	}
	for _, p := range all {
		claimed, ok := c.atOffsets(p)
		if ok {
			l.chunks = append(l.chunks, claimed)
			continue
		}
		pieces, _ := c.locatePieces(p, locate.Fold(p.Text), claimed)
		for _, piece := range pieces {
			l.chunks = append(l.chunks, c.nextOccurrence(piece, l.chunks))
		}
	}
	slices.SortFunc(l.chunks, byPosition)
	l.maxEnd = make([]int, len(l.chunks))
	for i, chunk := range l.chunks {
		l.maxEnd[i] = chunk.End
		if i > 0 && l.chunks[i-1].Doc == chunk.Doc {
			l.maxEnd[i] = max(chunk.End, l.maxEnd[i-1])
		}
	}
	return l
}

// nextOccurrence returns the occurrence of piece that comes next after the chunks so far.
func (c *Corpus) nextOccurrence(piece locate.Piece, chunks []locate.Place) locate.Place {
	at := piece.At
	if len(at) > 1 && len(chunks) > 0 {
		last := chunks[len(chunks)-1]
		if piece.More && slices.ContainsFunc(at, func(p locate.Place) bool { return p.Doc == last.Doc }) {
			next := last
			next.End += maxMarkup
			at = slices.AppendSeq(at, c.index().Find(piece.Text, next))
		}
		later := slices.DeleteFunc(slices.Clone(at), func(p locate.Place) bool {
			return p.Doc < last.Doc || p.Doc == last.Doc && p.End <= last.End
		})
		if len(later) > 0 {
			at = later
		}
	}
	return slices.MinFunc(at, byPosition)
}

// overlapping returns the chunks that overlap o, by position.
func (l *Layout) overlapping(o locate.Place) []locate.Place {
	if l == nil {
		return nil
	}
	end := sort.Search(len(l.chunks), func(i int) bool {
		chunk := l.chunks[i]
		return chunk.Doc > o.Doc || chunk.Doc == o.Doc && chunk.Start >= o.End
	})
	var found []locate.Place
	for i := end - 1; i >= 0 && l.chunks[i].Doc == o.Doc && l.maxEnd[i] > o.Start; i-- {
		if l.chunks[i].Overlaps(o) {
			found = append(found, l.chunks[i])
		}
	}
	slices.Reverse(found)
	return found
}
