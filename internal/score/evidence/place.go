package evidence

import (
	"math"
	"slices"

	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// locatePieces locates a passage whose offsets are missing or wrong, in its own document if possible.
func (c *Corpus) locatePieces(p strategies.Chunk, text *locate.Text, claimed locate.Place) ([]locate.Piece, locate.Place) {
	if len(c.docs) == 0 || text.Len() == 0 {
		return nil, locate.Anywhere
	}
	scope := c.scope(p.Doc)
	pieces := c.index().Pieces(text, scope)
	if len(pieces) == 0 && scope != locate.Anywhere && text.Len() >= 4*locate.MinOverlapWeight {
		scope = locate.Anywhere
		pieces = c.index().Pieces(text, scope)
	}
	for i, piece := range pieces {
		if len(piece.At) == 1 || claimed.Len() == 0 {
			continue
		}
		// Offsets that hold the text in another format still tell its copies apart.
		for at := range c.index().Find(piece.Text, claimed) {
			if claimed.Contains(locate.Trim(c.docs[at.Doc].Text, at.Span)) {
				pieces[i].At, pieces[i].More = []locate.Place{at}, false
				break
			}
		}
	}
	return pieces, scope
}

// withOccurrencesAtEvidence lists, of a piece with many occurrences, those that could matter.
func (v *coverage) withOccurrencesAtEvidence(piece locate.Piece, scope locate.Place) locate.Piece {
	if !piece.More {
		return piece
	}
	for _, q := range v.quotes {
		near := q.at
		if q.more && q.scope != locate.Anywhere {
			near = append(slices.Clip(near), q.scope)
		}
		for _, place := range near {
			if scope != locate.Anywhere && scope.Doc != place.Doc {
				continue
			}
			limit := len(piece.At) + maxListed
			for at := range v.index().Find(piece.Text, place) {
				if piece.At = append(piece.At, at); len(piece.At) == limit {
					break
				}
			}
		}
	}
	return piece
}

// placeAmbiguous settles on one occurrence of a piece that has several. Nothing tells
// which was retrieved, and the reader got the same words either way, so it is
// the one that adds the most evidence.
func (v *coverage) placeAmbiguous(piece ambiguousPiece) {
	var telling []held // the occurrences that would count as evidence
	best, bestGain := locate.Place{}, -1
	for _, at := range piece.At {
		gain, whole := v.gain(at)
		// A word or two occur in the evidence by chance.
		tooShort := locate.Weight(at.Of(v.source(at.Doc))) < 2*locate.MinOverlapWeight
		if gain > 0 && tooShort && !whole && !v.adjoins(at) {
			continue
		}
		if whole || !tooShort {
			telling = append(telling, held{at, piece.rank})
		}
		if gain > bestGain {
			best, bestGain = at, gain
		}
	}
	if bestGain >= 0 {
		v.addLocated(v.noteRewordedEnds(best, piece.Reworded), piece.rank)
	}
	if bestGain == 0 {
		// Other passages hold the same evidence, but this one may rank before them.
		v.held = append(v.held, telling...)
	}
}

// gain returns the bytes of evidence that at would add, and whether it holds a whole quote.
func (v *coverage) gain(at locate.Place) (gain int, whole bool) {
	for _, q := range v.quotes {
		least := math.MaxInt // that is missing from any occurrence now
		for _, o := range q.at {
			least = min(least, totalLen(v.missing(o)))
		}
		most := 0
		for _, o := range v.occurrencesAt(q, []locate.Place{at}) {
			if !o.Overlaps(at) {
				continue
			}
			missing := 0
			for _, gap := range v.missing(o) {
				missing += totalLen(gap.Minus([]span.Span{at.Span}))
			}
			most = max(most, least-missing)
			whole = whole || at.Contains(locate.Trim(v.source(o.Doc), o.Span))
		}
		gain += most
	}
	return gain, whole
}

func totalLen(spans []span.Span) int {
	n := 0
	for _, s := range spans {
		n += s.Len()
	}
	return n
}

// adjoins reports whether at continues a located passage, with at most blank text between them.
func (v *coverage) adjoins(at locate.Place) bool {
	return slices.ContainsFunc(v.located, func(p locate.Place) bool {
		return p.Doc == at.Doc && locate.Blank(between(p.Span, at.Span).Of(v.source(p.Doc)))
	})
}
