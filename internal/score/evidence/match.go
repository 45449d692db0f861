package evidence

import (
	"slices"

	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// matchUnlocated compares the quotes with the text of p that is in none of its pieces,
// and returns the matches that are too weak to count alone.
func (v *coverage) matchUnlocated(p strategies.Chunk, rank int, text *locate.Text, pieces []locate.Piece) (weak []held) {
	from := make([]span.Span, len(pieces))
	for i, piece := range pieces {
		from[i] = piece.From
	}
	for _, rest := range (span.Span{End: len(p.Text)}).Minus(span.Union(from)) {
		if len(pieces) > 0 {
			text = locate.Fold(rest.Of(p.Text))
		}
		for _, q := range v.quotes {
			if text.Len() == 0 || !v.mayHold(p, q) {
				continue
			}
			for _, s := range v.overlap(q, text) {
				o, ok := q.at[0], true
				if len(v.docs) > 0 {
					o, ok = v.sourceOccurrence(q, p.Text, s.Passage.Shift(rest.Start), pieces)
				}
				// The quote's offsets are the occurrence's own, or it is matched whole.
				if s.Quote.Len() < q.at[0].Len() {
					o = locate.Place{Doc: q.at[0].Doc, Span: s.Quote.Shift(q.at[0].Start)}
				}
				if ok && s.Weak {
					weak = append(weak, held{o, rank})
				} else if ok {
					v.addMatched(v.noteRewordedEnds(o, s.Reworded), rank)
				}
			}
		}
	}
	return weak
}

// overlap compares text with q as its first occurrence spells it.
func (v *coverage) overlap(q quote, text *locate.Text) []locate.Shared {
	spelled := q.text
	if found := q.at[0].Of(v.source(q.at[0].Doc)); found != q.given {
		spelled = locate.Fold(found)
	}
	return locate.Overlap(spelled, text)
}

// mayHold reports whether p's document, if it names one, can be q's.
func (v *coverage) mayHold(p strategies.Chunk, q quote) bool {
	if len(v.docs) == 0 {
		return p.Doc == "" || q.doc == "" || sameDoc(p.Doc, q.doc)
	}
	scope := v.scope(p.Doc)
	return scope == locate.Anywhere || q.more && q.doc == "" ||
		slices.ContainsFunc(q.at, func(o locate.Place) bool { return o.Doc == scope.Doc })
}

// maxMarkup is the most bytes of markup between two texts that follow each other.
const maxMarkup = 64

// sourceOccurrence returns the occurrence of q that the text at s in a passage stands for,
// unless the rest of the passage shows that it came from somewhere else.
func (v *coverage) sourceOccurrence(q quote, passage string, s span.Span, pieces []locate.Piece) (locate.Place, bool) {
	// The passage may go on from a piece as the document does, but for some markup.
	for _, piece := range pieces {
		apart := locate.Weight(between(s, piece.From).Of(passage))
		for _, at := range v.withOccurrencesAtEvidence(piece, locate.Anywhere).At {
			around := locate.Place{Doc: at.Doc, Span: span.Span{Start: max(at.Start-maxMarkup, 0), End: at.End + maxMarkup}}
			for _, o := range v.occurrencesAt(q, []locate.Place{around}) {
				if o.Overlaps(around) && !o.Overlaps(at) && (o.Start < at.Start) == (s.Start < piece.From.Start) &&
					locate.Weight(between(o.Span, at.Span).Of(v.source(o.Doc))) == apart {
					return o, true
				}
			}
		}
	}
	words := v.withOccurrencesAtEvidence(v.index().WithNeighbours(passage, s, locate.Anywhere), locate.Anywhere)
	if len(pieces) > 0 && locate.Weight(words.From.Of(passage)) < locate.MinOverlapWeight {
		return locate.Place{}, false // a label or page number beside text from elsewhere
	}
	for _, o := range v.occurrencesAt(q, words.At) {
		if slices.ContainsFunc(words.At, o.Overlaps) {
			return o, true
		}
	}
	return locate.Place{}, false
}

// acceptWeak accepts the weak matches of each quote that they make whole.
func (v *coverage) acceptWeak(weak []held) {
	for _, q := range v.quotes {
		o, matchedBefore, heldBefore := q.at[0], len(v.matched), len(v.held)
		if len(weak) == 0 || totalLen(v.missing(o)) == o.Len() && locate.Weight(q.given) < locate.MinOverlapWeight {
			continue
		}
		for _, w := range weak {
			if w.Overlaps(o) {
				v.addMatched(w.Place, w.rank)
			}
		}
		if len(v.missing(o)) > 0 {
			v.matched, v.held = v.matched[:matchedBefore], v.held[:heldBefore]
		}
	}
}

// between returns the gap between two spans, which is empty if they touch.
func between(a, b span.Span) span.Span {
	start := min(a.End, b.End)
	return span.Span{Start: start, End: max(a.Start, b.Start, start)}
}
