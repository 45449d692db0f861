package evidence

import (
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/locate"
	"github.com/ragtest/ragtest/internal/span"
)

// cover is what some passages hold of the documents.
type cover struct {
	*Corpus
	quotes  []quote
	located []locate.Place // the passages, or their pieces, that the documents hold
	matched []locate.Place // parts of the evidence found by comparing it with other text
}

func (c *Corpus) cover(quotes []quote, passages []Passage) *cover {
	v := &cover{Corpus: c, quotes: quotes}
	var ambiguous []locate.Piece
	var weak []locate.Place
	for _, p := range passages {
		claimed, ok := c.claimed(p)
		if ok {
			v.located = append(v.located, claimed)
			continue
		}
		text := locate.Fold(p.Text)
		pieces, scope := c.pieces(p, text, claimed)
		for _, piece := range pieces {
			if len(piece.At) == 1 {
				v.located = append(v.located, piece.At[0])
			} else {
				ambiguous = append(ambiguous, v.withLikely(piece, scope))
			}
		}
		weak = append(weak, v.match(p, text, pieces)...)
	}
	// The longest go first, so that a scrap can be placed by its neighbours.
	slices.SortStableFunc(ambiguous, func(a, b locate.Piece) int { return b.Text.Len() - a.Text.Len() })
	for _, piece := range ambiguous {
		v.place(piece)
	}
	v.complete(weak)
	return v
}

// pieces locates a passage whose offsets are missing or wrong, in its own document if possible.
func (c *Corpus) pieces(p Passage, text *locate.Text, claimed locate.Place) ([]locate.Piece, locate.Place) {
	if len(c.docs) == 0 || text.Len() == 0 {
		return nil, locate.Anywhere
	}
	scope := c.scope(p.Doc)
	pieces := c.index().Pieces(text, scope)
	if len(pieces) == 0 && scope != locate.Anywhere && text.Len() >= 4*locate.Telling {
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

// withLikely adds to a piece with many occurrences those that could matter: the ones at the evidence.
func (v *cover) withLikely(piece locate.Piece, scope locate.Place) locate.Piece {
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
			limit := len(piece.At) + listed
			for at := range v.index().Find(piece.Text, place) {
				if piece.At = append(piece.At, at); len(piece.At) == limit {
					break
				}
			}
		}
	}
	return piece
}

// place settles on one occurrence of a piece that has several. Nothing tells
// which was retrieved, and the reader got the same words either way, so it is
// the one that adds the most evidence.
func (v *cover) place(piece locate.Piece) {
	best, bestGain := locate.Place{}, -1
	for _, at := range piece.At {
		gain, whole := v.gain(at)
		// A word or two occur in the evidence by chance.
		scrap := locate.Weight(at.Of(v.source(at.Doc))) < 2*locate.Telling
		if gain > 0 && scrap && !whole && !v.adjoins(at) {
			continue
		}
		if gain > bestGain {
			best, bestGain = at, gain
		}
	}
	if bestGain >= 0 {
		v.located = append(v.located, best)
	}
}

// gain returns the bytes of evidence that at would add, and whether it holds a whole quote.
func (v *cover) gain(at locate.Place) (gain int, whole bool) {
	for _, q := range v.quotes {
		least := 1 << 30 // that is missing from any occurrence now
		for _, o := range q.at {
			least = min(least, length(v.missing(o)))
		}
		most := 0
		for _, o := range v.occurrencesAt(q, []locate.Place{at}) {
			if !o.Overlaps(at) {
				continue
			}
			missing := 0
			for _, gap := range v.missing(o) {
				missing += length(gap.Minus([]span.Span{at.Span}))
			}
			most = max(most, least-missing)
			whole = whole || at.Contains(locate.Trim(v.source(o.Doc), o.Span))
		}
		gain += most
	}
	return gain, whole
}

func length(spans []span.Span) int {
	n := 0
	for _, s := range spans {
		n += s.Len()
	}
	return n
}

// adjoins reports whether at continues a located passage, with at most blank text between them.
func (v *cover) adjoins(at locate.Place) bool {
	return slices.ContainsFunc(v.located, func(p locate.Place) bool {
		from, to := min(p.End, at.End), max(p.Start, at.Start)
		return p.Doc == at.Doc && (from >= to || locate.Blank(v.source(p.Doc)[from:to]))
	})
}

// occurrencesAt returns the listed occurrences of q, and any others that overlap places.
func (v *cover) occurrencesAt(q quote, places []locate.Place) []locate.Place {
	if !q.more {
		return q.at
	}
	all := slices.Clone(q.at)
	for _, p := range places {
		if q.scope != locate.Anywhere && q.scope.Doc != p.Doc {
			continue
		}
		limit := len(all) + listed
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

// match compares the quotes with the text of p that is in none of its pieces,
// and returns the matches that are too weak to count alone.
func (v *cover) match(p Passage, text *locate.Text, pieces []locate.Piece) (weak []locate.Place) {
	from := make([]span.Span, len(pieces))
	for i, piece := range pieces {
		from[i] = piece.From
	}
	from = span.Union(from)
	for _, rest := range (span.Span{End: len(p.Text)}).Minus(from) {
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
					o, ok = v.origin(q, p.Text, s.Passage.Shift(rest.Start), pieces)
				}
				// The quote's offsets are the occurrence's own, or it is matched whole.
				if s.Quote.Len() < q.at[0].Len() {
					o = locate.Place{Doc: q.at[0].Doc, Span: s.Quote.Shift(q.at[0].Start)}
				}
				if ok && s.Weak {
					weak = append(weak, o)
				} else if ok {
					v.matched = append(v.matched, o)
				}
			}
		}
	}
	return weak
}

// overlap compares text with q as its first occurrence spells it.
func (v *cover) overlap(q quote, text *locate.Text) []locate.Shared {
	spelled := q.text
	if found := q.at[0].Of(v.source(q.at[0].Doc)); found != q.given {
		spelled = locate.Fold(found)
	}
	return locate.Overlap(spelled, text)
}

// mayHold reports whether p's document, if it names one, can be q's.
func (v *cover) mayHold(p Passage, q quote) bool {
	if len(v.docs) == 0 {
		return p.Doc == "" || q.doc == "" || sameDoc(p.Doc, q.doc)
	}
	scope := v.scope(p.Doc)
	return scope == locate.Anywhere || q.more && q.doc == "" ||
		slices.ContainsFunc(q.at, func(o locate.Place) bool { return o.Doc == scope.Doc })
}

// sameDoc reports whether two IDs can name one file, one of them with more of its path or its extension.
func sameDoc(a, b string) bool {
	a, b = "/"+strings.ReplaceAll(a, `\`, "/"), "/"+strings.ReplaceAll(b, `\`, "/")
	ends := func(a, b string) bool { return strings.HasSuffix(a, b) || strings.HasSuffix(b, a) }
	return ends(a, b) || ends(strings.TrimSuffix(a, path.Ext(a)), b) || ends(a, strings.TrimSuffix(b, path.Ext(b)))
}

// nearby is the most bytes between a located piece and evidence that the same passage may hold.
const nearby = 64

// origin returns the occurrence of q that the text at s in a passage stands for,
// unless the rest of the passage shows that it came from somewhere else.
func (v *cover) origin(q quote, passage string, s span.Span, pieces []locate.Piece) (locate.Place, bool) {
	for _, piece := range pieces {
		for _, at := range v.withLikely(piece, locate.Anywhere).At {
			// The passage goes on from the piece as the document does, apart from some markup.
			want := s.Shift(at.Start - piece.From.Start)
			if s.Start >= piece.From.End {
				want = s.Shift(at.End - piece.From.End)
			}
			around := locate.Place{Doc: at.Doc, Span: span.Span{Start: max(want.Start-nearby, 0), End: max(want.End+nearby, 1)}}
			for _, o := range v.occurrencesAt(q, []locate.Place{around}) {
				if o.Overlaps(around) && !at.Contains(o.Span) {
					return o, true
				}
			}
		}
	}
	words := v.withLikely(v.index().Surrounded(passage, s, locate.Anywhere), locate.Anywhere)
	if len(pieces) > 0 && locate.Weight(words.From.Of(passage)) < locate.Telling {
		return locate.Place{}, false // a label or page number beside text from elsewhere
	}
	for _, o := range v.occurrencesAt(q, words.At) {
		if slices.ContainsFunc(words.At, o.Overlaps) {
			return o, true
		}
	}
	return locate.Place{}, false
}

// complete accepts the weak matches of each quote that they make whole.
func (v *cover) complete(weak []locate.Place) {
	for _, q := range v.quotes {
		o, before := q.at[0], len(v.matched)
		if len(weak) == 0 || length(v.missing(o)) == o.Len() && locate.Weight(q.given) < locate.Telling {
			continue
		}
		for _, w := range weak {
			if w.Overlaps(o) {
				v.matched = append(v.matched, w)
			}
		}
		if len(v.missing(o)) > 0 {
			v.matched = v.matched[:before]
		}
	}
}

// source returns the text that places with this document number point into.
func (v *cover) source(doc int) string {
	if len(v.docs) == 0 {
		return v.quotes[doc].given
	}
	return v.docs[doc].Text
}

// missing returns the parts of o that were not retrieved. Blank text beside a
// retrieved part does not count as missing, since chunkers trim it.
func (v *cover) missing(o locate.Place) []span.Span {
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

func (v *cover) runes(doc int, spans ...span.Span) int {
	n := 0
	for _, s := range spans {
		n += utf8.RuneCountInString(s.Of(v.source(doc)))
	}
	return n
}
