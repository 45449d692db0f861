package evidence

import (
	"slices"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// coverage is what some passages hold of the documents.
type coverage struct {
	*Corpus
	quotes       []quote
	located      []locate.Place // the passages, or their pieces, that the documents hold
	matched      []locate.Place // parts of the evidence found by comparing it with other text
	rewordedEnds []locate.Place // empty places at which a match ends although its passage does not
}

// noteRewordedEnds notes where a match ends although its passage goes on, and returns the match.
func (v *coverage) noteRewordedEnds(p locate.Place, f locate.Reworded) locate.Place {
	if f.AtStart {
		v.rewordedEnds = append(v.rewordedEnds, point(p.Doc, p.Start))
	}
	if f.AtEnd {
		v.rewordedEnds = append(v.rewordedEnds, point(p.Doc, p.End))
	}
	return p
}

func point(doc, offset int) locate.Place {
	return locate.Place{Doc: doc, Span: span.Span{Start: offset, End: offset}}
}

func (c *Corpus) newCoverage(quotes []quote, passages []strategies.Chunk) *coverage {
	v := &coverage{Corpus: c, quotes: quotes}
	var ambiguous []locate.Piece
	var weak []locate.Place
	for _, p := range passages {
		claimed, ok := c.atOffsets(p)
		if ok {
			v.located = append(v.located, claimed)
			continue
		}
		text := locate.Fold(p.Text)
		pieces, scope := c.locatePieces(p, text, claimed)
		for _, piece := range pieces {
			if len(piece.At) == 1 {
				v.located = append(v.located, v.noteRewordedEnds(piece.At[0], piece.Reworded))
			} else {
				ambiguous = append(ambiguous, v.withOccurrencesAtEvidence(piece, scope))
			}
		}
		weak = append(weak, v.matchUnlocated(p, text, pieces)...)
	}
	// The longest go first, so that a short piece can be placed by its neighbours.
	slices.SortStableFunc(ambiguous, func(a, b locate.Piece) int { return b.Text.Len() - a.Text.Len() })
	for _, piece := range ambiguous {
		v.placeAmbiguous(piece)
	}
	v.acceptWeak(weak)
	return v
}

// occurrencesAt returns the listed occurrences of q, and any others that overlap places.
func (v *coverage) occurrencesAt(q quote, places []locate.Place) []locate.Place {
	if !q.more {
		return q.at
	}
	all := slices.Clone(q.at)
	for _, p := range places {
		if q.scope != locate.Anywhere && q.scope.Doc != p.Doc {
			continue
		}
		limit := len(all) + maxListed
		for o := range v.index().Find(q.text, p) {
			if v.fit(q, o) >= q.fit {
				all = append(all, o)
			}
			if len(all) == limit {
				break
			}
		}
	}
	return all
}

// source returns the text that places with this document number point into.
func (v *coverage) source(doc int) string {
	if len(v.docs) == 0 {
		return v.quotes[doc].given
	}
	return v.docs[doc].Text
}

// missing returns the parts of o that were not retrieved. Blank text beside a
// retrieved part does not count as missing, since chunkers trim it.
func (v *coverage) missing(o locate.Place) []span.Span {
	var held []span.Span
	for _, places := range [][]locate.Place{v.located, v.matched} {
		for _, p := range places {
			if p.Overlaps(o) {
				held = append(held, p.Span)
			}
		}
	}
	if len(held) == 0 {
		return []span.Span{o.Span}
	}
	return slices.DeleteFunc(o.Minus(span.Union(held)), func(gap span.Span) bool { return locate.Blank(gap.Of(v.source(o.Doc))) })
}

func (v *coverage) runeCount(doc int, spans ...span.Span) int {
	n := 0
	for _, s := range spans {
		n += utf8.RuneCountInString(s.Of(v.source(doc)))
	}
	return n
}
