package evidence

import (
	"iter"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// A quote that is not in the documents may have been copied from their rendered
// pages. It is then sought in a corpus whose markup is overwritten. That has the same
// offsets, so its places are those of the source.

// rendering is the corpus in one [locate.Rendering].
type rendering struct {
	corpus func() *Corpus // built when a quote needs it; nil if it has nothing new to find
	used   atomic.Bool    // some quote was found in it
}

func (c *Corpus) addRenderings() {
	c.renderings = make([]rendering, len(locate.Renderings))
	for i, how := range locate.Renderings {
		c.renderings[i].corpus = sync.OnceValue(func() *Corpus {
			docs := slices.Clone(c.docs)
			for n, doc := range docs {
				if text := how.Document(doc.Text); text != doc.Text {
					docs[n].Text = text
				}
			}
			same := func(other *Corpus) bool {
				return slices.EqualFunc(docs, other.docs, func(a, b strategies.Document) bool { return a.Text == b.Text })
			}
			for j := range i {
				if earlier := c.renderings[j].corpus(); earlier != nil && same(earlier) {
					return nil
				}
			}
			if same(c) {
				return nil
			}
			rendered := newCorpus(docs)
			rendered.isRendered = true
			return rendered
		})
	}
}

// resolveRendered returns q as the first rendering has it that holds it, and otherwise the error of the source.
func (c *Corpus) resolveRendered(q golden.Evidence, inSource quote, err error) (quote, error) {
	for i, how := range locate.Renderings {
		rendered := c.renderings[i].corpus()
		if rendered == nil {
			continue
		}
		r, renderedErr := rendered.resolveAsIs(golden.Evidence{Doc: q.Doc, Text: how.Quote(q.Text), Start: q.Start})
		if r.given = q.Text; renderedErr == nil {
			c.renderings[i].used.Store(true)
			return r, nil
		} else if len(inSource.at) == 0 && len(r.at) > 0 { // only its start is wrong
			inSource, err = r, renderedErr
		}
	}
	return inSource, err
}

// find yields the places in scope at which q's folded text stands, with how well each fits.
func (c *Corpus) find(q quote, scope locate.Place) iter.Seq2[locate.Place, locate.Fit] {
	return func(yield func(locate.Place, locate.Fit) bool) {
		for p := range c.index().Find(q.text, scope) {
			text := c.docs[p.Doc].Text
			var fit locate.Fit
			if !c.isRendered {
				fit = locate.FitAt(text, p.Span, q.text.String())
			} else if p.Span = locate.WithEntity(text, locate.Trim(text, p.Span)); locate.FitRendered(text, p.Span, q.text.String()) == locate.Same {
				fit = locate.Same // any less could be another word or number
			}
			if !yield(p, fit) {
				return
			}
		}
	}
}

// addRendered locates the passages that are not the source's own text in the
// renderings that have the quotes, since a system may store the pages as they are shown.
func (v *coverage) addRendered(passages []strategies.Chunk) {
	var done []*Corpus
	for _, q := range v.quotes {
		if !q.isRendered() || slices.Contains(done, q.in) {
			continue
		}
		done = append(done, q.in)
		others := make([]strategies.Chunk, len(passages)) // the rest keep their ranks
		for _, i := range v.reformatted {
			others[i] = passages[i]
		}
		w := q.in.cover(slices.DeleteFunc(slices.Clone(v.quotes), func(other quote) bool { return other.in != q.in }), others)
		v.located, v.matched = append(v.located, w.located...), append(v.matched, w.matched...)
		v.held, v.rewordedEnds = append(v.held, w.held...), append(v.rewordedEnds, w.rewordedEnds...)
		markup := 0
		for _, p := range slices.Concat(w.located, w.matched) {
			shown := p.Of(w.source(p.Doc))
			for i, r := range p.Of(v.source(p.Doc)) {
				if r > ' ' && shown[i] <= ' ' {
					markup++
				}
			}
		}
		v.droppedMarkup = max(v.droppedMarkup, markup)
	}
}

// isMarkup reports whether a gap in the evidence holds nothing that a quote has.
func (v *coverage) isMarkup(gap locate.Place) bool {
	markup := false
	for _, q := range v.quotes {
		switch {
		case q.isRendered():
			markup = markup || locate.Fold(gap.Of(q.in.docs[gap.Doc].Text)).Len() == 0
		case slices.ContainsFunc(q.at, gap.Overlaps):
			return false
		}
	}
	return markup
}

// matchRendered compares the quotes with a passage as it
// would be shown, where there are no documents. Only what agrees to its ends counts.
func (v *coverage) matchRendered(p strategies.Chunk, rank int) (weak []held) {
	tried := []string{p.Text}
	for _, how := range locate.Renderings {
		shown := how.Passage(p.Text)
		if slices.Contains(tried, shown) {
			continue
		}
		tried = append(tried, shown)
		text, page := locate.Fold(shown), newCorpus([]strategies.Document{{Text: shown}})
		page.isRendered = true
		for _, q := range v.quotes {
			if !v.mayHold(p, q) {
				continue
			}
			wanted := locate.Fold(how.Quote(q.given))
			if at, _, _ := page.occurrences(quote{text: wanted}, locate.Anywhere); len(at) > 0 {
				v.addMatched(q.at[0], rank)
				continue
			}
			for _, s := range locate.Overlap(wanted, text) {
				around := span.Span{Start: max(s.Passage.Start-1, 0), End: min(s.Passage.End+1, len(shown))}
				fit := locate.FitRendered(shown, s.Passage, s.Quote.Of(wanted.String()))
				agrees := fit == locate.Same || fit == locate.OtherCase // which Overlap allows of a system that stores lower case
				if s.AtStart || s.AtEnd || !agrees || around.Of(shown) == around.Of(p.Text) {
					continue
				}
				if o := (locate.Place{Doc: q.at[0].Doc, Span: s.Quote}); s.Weak {
					weak = append(weak, held{o, rank})
				} else {
					v.addMatched(o, rank)
				}
			}
		}
	}
	return weak
}

// renderedPiece returns a chunk as one piece, if a rendering that is quoted holds all of it.
func (c *Corpus) renderedPiece(p strategies.Chunk, text *locate.Text, claimed locate.Place) []locate.Piece {
	for i := range c.renderings {
		if r := &c.renderings[i]; r.used.Load() {
			if pieces, _ := r.corpus().locatePieces(p, text, claimed); isWhole(pieces, p) {
				return pieces
			}
		}
	}
	return nil
}

func isWhole(pieces []locate.Piece, p strategies.Chunk) bool {
	return len(pieces) == 1 && pieces[0].From.Len() == len(p.Text)
}
