package evidence

import (
	"cmp"
	"math"
	"slices"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// Measurement is how well one question's evidence was retrieved.
type Measurement struct {
	Recall, Precision, IoU float64
	// Evidence has one place for each quote, and Retrieved one for each passage
	// or piece of a passage that was located. Both are empty without documents.
	Evidence, Retrieved []Place
	// Ranks has for each quote the rank, from 1, of the first passage that holds
	// any of it, or 0. Some rank is above 0 exactly when Recall is.
	Ranks []int
}

// Measure compares what was retrieved with the evidence. Every figure is 0 for
// a target without quotes.
func (c *Corpus) Measure(t Target, retrieved []strategies.Chunk) Measurement {
	v := c.newCoverage(t.quotes, retrieved)
	chosen := v.bestOccurrences()

	m := Measurement{Ranks: make([]int, max(len(t.quotes), len(t.parts)))}
	if len(c.docs) > 0 {
		for _, o := range chosen {
			m.Evidence = append(m.Evidence, c.named(o))
		}
		for _, p := range slices.Concat(v.located, v.matched) {
			m.Retrieved = append(m.Retrieved, c.named(p))
		}
	}

	var evidenceLen, hitLen, retrievedLen int
	byDoc := map[int][]span.Span{}
	for _, o := range chosen {
		byDoc[o.Doc] = append(byDoc[o.Doc], o.Span)
	}
	for doc, spans := range byDoc {
		for _, s := range span.Union(spans) {
			all := v.runeCount(doc, s)
			evidenceLen += all
			hitLen += all - v.runeCount(doc, v.missing(locate.Place{Doc: doc, Span: s})...)
		}
	}
	retrievedLen = v.droppedMarkup // since hitLen counts it
	for _, p := range retrieved {
		retrievedLen += utf8.RuneCountInString(p.Text)
	}
	if hitLen > 0 {
		v.fillRanks(m.Ranks, t)
		retrievedLen = max(retrievedLen, hitLen) // a passage may have lost whitespace that hitLen counts
		m.Recall, m.Precision, m.IoU = float64(hitLen)/float64(evidenceLen), float64(hitLen)/float64(retrievedLen), float64(hitLen)/float64(retrievedLen+evidenceLen-hitLen)
	}
	return m
}

// fillRanks sets the rank of each quote that was retrieved, at any of its occurrences.
func (v *coverage) fillRanks(ranks []int, t Target) {
	for i := range ranks {
		for _, h := range v.held {
			if ranks[i] > 0 && ranks[i] <= h.rank {
				continue
			}
			if t.parts != nil && t.parts[i].Overlaps(h.Place) ||
				t.parts == nil && slices.ContainsFunc(v.occurrencesAt(t.quotes[i], []locate.Place{h.Place}), h.Overlaps) {
				ranks[i] = h.rank
			}
		}
	}
}

// bestOccurrences returns for each quote its best retrieved occurrence. Among equals, it
// takes one that overlaps another quote, so that the same words count once.
func (v *coverage) bestOccurrences() []locate.Place {
	order := make([]int, len(v.quotes))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(i, j int) int { return cmp.Compare(len(v.quotes[i].at), len(v.quotes[j].at)) })

	chosen := make([]locate.Place, len(v.quotes))
	for _, i := range order {
		q := v.quotes[i]
		if len(q.at) == 1 {
			chosen[i] = q.at[0]
			continue
		}
		var best locate.Place
		least, joined := math.Inf(1), false
		for _, o := range v.occurrencesAt(q, slices.Concat(v.located, v.matched)) {
			lost := float64(v.runeCount(o.Doc, v.missing(o)...)) / float64(v.runeCount(o.Doc, o.Span))
			joins := slices.ContainsFunc(chosen, o.Overlaps)
			if lost < least || lost == least && joins && !joined {
				best, least, joined = o, lost, joins
			}
		}
		chosen[i] = best
	}
	return chosen
}

// coverage is what some passages hold of the documents.
type coverage struct {
	*Corpus
	quotes       []quote
	located      []locate.Place // the passages, or their pieces, that the documents hold
	matched      []locate.Place // parts of the evidence found by comparing it with other text
	rewordedEnds []locate.Place // empty places at which a match ends although its passage does not
	held         []held         // which passage holds what

	reformatted   []int // the passages, from 0, that the documents do not hold whole
	droppedMarkup int   // the code points of the source that passages lack because they are rendered
}

// held is a place that the passage at a rank, from 1, holds.
type held struct {
	locate.Place
	rank int
}

// ambiguousPiece is a piece with several occurrences, of the passage at a rank.
type ambiguousPiece struct {
	locate.Piece
	rank int
}

// addLocated notes that the passage at a rank, or a piece of it, is at p.
func (v *coverage) addLocated(p locate.Place, rank int) {
	v.located, v.held = append(v.located, p), append(v.held, held{p, rank})
}

// addMatched notes that the passage at a rank has the words of the evidence at p.
func (v *coverage) addMatched(p locate.Place, rank int) {
	v.matched, v.held = append(v.matched, p), append(v.held, held{p, rank})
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
	v := c.cover(quotes, passages)
	v.addRendered(passages)
	return v
}

// cover is [Corpus.newCoverage] for the text of c alone.
func (c *Corpus) cover(quotes []quote, passages []strategies.Chunk) *coverage {
	v := &coverage{Corpus: c, quotes: quotes, held: make([]held, 0, len(passages))}
	var ambiguous []ambiguousPiece
	var weak []held
	for i, p := range passages {
		rank := i + 1
		claimed, ok := c.atOffsets(p)
		if ok {
			v.addLocated(claimed, rank)
			continue
		}
		text := locate.Fold(p.Text)
		pieces, scope := c.locatePieces(p, text, claimed)
		if !isWhole(pieces, p) {
			v.reformatted = append(v.reformatted, i)
		}
		for _, piece := range pieces {
			if len(piece.At) == 1 {
				v.addLocated(v.noteRewordedEnds(piece.At[0], piece.Reworded), rank)
			} else {
				ambiguous = append(ambiguous, ambiguousPiece{v.withOccurrencesAtEvidence(piece, scope), rank})
			}
		}
		weak = append(weak, v.matchUnlocated(p, rank, text, pieces)...)
		if len(c.docs) == 0 {
			weak = append(weak, v.matchRendered(p, rank)...)
		}
	}
	// The longest go first, so that a short piece can be placed by its neighbours.
	slices.SortStableFunc(ambiguous, func(a, b ambiguousPiece) int { return b.Text.Len() - a.Text.Len() })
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
		for o, fit := range q.in.find(q, p) {
			if fit >= q.fit {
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
// retrieved part does not count as missing, since chunkers trim it, and nor does
// markup that the quote lacks too.
func (v *coverage) missing(o locate.Place) []span.Span {
	var held []span.Span
	for _, places := range [][]locate.Place{v.located, v.matched} {
		for _, p := range places {
			if p.Overlaps(o) {
				held = append(held, p.Span)
			}
		}
	}
	return v.gaps(o, held)
}

// gaps is [coverage.missing] for the given parts of o's document.
func (v *coverage) gaps(o locate.Place, held []span.Span) []span.Span {
	if len(held) == 0 {
		return []span.Span{o.Span}
	}
	return slices.DeleteFunc(o.Minus(span.Union(held)), func(gap span.Span) bool {
		return locate.Blank(gap.Of(v.source(o.Doc))) || v.isMarkup(locate.Place{Doc: o.Doc, Span: gap})
	})
}

func (v *coverage) runeCount(doc int, spans ...span.Span) int {
	n := 0
	for _, s := range spans {
		n += utf8.RuneCountInString(s.Of(v.source(doc)))
	}
	return n
}
