package evidence

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/span"
)

// Target is one question's evidence, found in the corpus that resolved it.
type Target struct {
	quotes []quote
	// parts is set only without documents, where overlapping quotes become one.
	// It has the place in quotes of each quote as it was given.
	parts []locate.Place
}

type quote struct {
	doc      string // as given
	text     *locate.Text
	given    string
	hasStart bool
	in       *Corpus // that holds it: the source, or one of its renderings; nil without documents
	// at lists the occurrences that count, in order. Without documents, each quote
	// is a document of its own, numbered by its position in the Target.
	at []locate.Place
	// more is set if further occurrences count: those in scope that fit as well.
	more  bool
	scope locate.Place
	fit   locate.Fit
}

func (q quote) isRendered() bool { return q.in != nil && q.in.isRendered }

// maxListed is the most occurrences of a quote that are kept. Others are looked
// for around what was retrieved.
const maxListed = 16

// Resolve finds quotes in the documents, as they are written or as they are shown.
// The error names each quote that is not there, and is [ErrStale] if an edit of the
// documents can explain one. It shows the passage that most likely replaced
// each, which is looked for only if the error is printed.
func (c *Corpus) Resolve(quotes []golden.Evidence) (Target, error) {
	var t Target
	var errs []error
	for i, q := range quotes {
		resolved, err := c.resolve(q)
		if err != nil {
			errs = append(errs, quoteError{i + 1, len(quotes), err})
		} else {
			c.quoted.add(resolved.at)
		}
		t.quotes = append(t.quotes, resolved)
	}
	if len(errs) > 0 {
		return Target{}, errors.Join(errs...)
	}
	if len(c.docs) == 0 {
		return withoutDocuments(quotes), nil
	}
	return t, nil
}

func (c *Corpus) resolve(q golden.Evidence) (quote, error) {
	r, err := c.resolveAsIs(q)
	if errors.Is(err, ErrStale) && (q.Doc == "" || r.scope != locate.Anywhere) {
		return c.resolveRendered(q, r, err)
	}
	return r, err
}

func (c *Corpus) resolveAsIs(q golden.Evidence) (quote, error) {
	r := quote{doc: q.Doc, text: locate.Fold(q.Text), given: q.Text, hasStart: q.Start != nil, in: c, scope: c.scope(q.Doc)}
	switch {
	case r.text.Len() == 0:
		return r, errors.New("has no text: quote the passage that answers the question")
	case q.Start != nil && *q.Start < 0:
		return r, fmt.Errorf("%s has the negative start %d", show(q.Text), *q.Start)
	case len(c.docs) == 0:
		return r, nil
	case q.Doc != "" && r.scope == locate.Anywhere:
		return r, stale(func() error { return c.unknownDoc(r) })
	}

	if q.Start != nil && q.Doc != "" {
		if r.at = c.startingAt(r, r.scope.Doc, *q.Start); len(r.at) > 0 {
			return r, nil
		}
	}
	r.at, r.fit, r.more = c.occurrences(r, r.scope)
	if len(r.at) == 0 {
		return r, stale(func() error { return c.notFound(r) })
	}
	if q.Start == nil {
		return r, nil
	}
	var at []locate.Place
	if q.Doc == "" {
		for _, doc := range c.docsContaining(r) {
			at = append(at, c.startingAt(r, doc, *q.Start)...)
		}
	}
	if len(at) == 0 {
		start := *q.Start
		return r, stale(func() error { return c.wrongStart(r, start) })
	}
	r.at, r.more = at, false
	return r, nil
}

// docsContaining returns the documents in which q occurs.
func (c *Corpus) docsContaining(q quote) []int {
	docs := map[int]bool{}
	for p := range c.index().Find(q.text, locate.Anywhere) {
		docs[p.Doc] = true
	}
	return slices.Sorted(maps.Keys(docs))
}

// startingAt returns the occurrence of q that starts at an offset, blank text aside, if there is one.
func (c *Corpus) startingAt(q quote, doc, start int) []locate.Place {
	text := c.docs[doc].Text
	if start >= len(text) {
		return nil
	}
	if !c.isRendered && strings.HasPrefix(text[start:], q.given) {
		return []locate.Place{{Doc: doc, Span: span.Span{Start: start, End: start + len(q.given)}}}
	}
	rest := locate.Trim(text, span.Span{Start: start, End: len(text)})
	for p, fit := range c.find(q, locate.Place{Doc: doc, Span: span.Span{Start: rest.Start, End: rest.Start + 1}}) {
		if locate.Trim(text, p.Span).Start == rest.Start && fit >= locate.InsideWord {
			return []locate.Place{p}
		}
	}
	return nil
}

// occurrences lists the occurrences of q that fit best, so that "308" means
// the number itself if the documents have it, and not a part of "13080".
func (c *Corpus) occurrences(q quote, scope locate.Place) (at []locate.Place, best locate.Fit, more bool) {
	best = locate.InsideWord
	for p, fit := range c.find(q, scope) {
		switch {
		case fit > best:
			at, best, more = append(at[:0], p), fit, false
		case fit == best && len(at) < maxListed:
			at = append(at, p)
		case fit == best:
			more = true
		}
		if more && best == locate.Same {
			break
		}
	}
	slices.SortFunc(at, byPosition)
	return at, best, more
}

func byPosition(a, b locate.Place) int {
	return cmp.Or(cmp.Compare(a.Doc, b.Doc), cmp.Compare(a.Start, b.Start))
}

// withoutDocuments makes the target of an empty corpus. Quotes that
// can be seen to overlap become one.
func withoutDocuments(quotes []golden.Evidence) Target {
	quotes = slices.Clone(quotes)
	var t Target
	for i, q := range quotes {
		t.parts = append(t.parts, locate.Place{Doc: i, Span: span.Span{End: len(q.Text)}})
	}
	for i := 0; i < len(quotes); i++ {
		for j := i + 1; j < len(quotes); j++ {
			inner := j
			joined, at, ok := join(quotes[i], quotes[j])
			if !ok {
				inner = i
				joined, at, ok = join(quotes[j], quotes[i])
			}
			if ok {
				t.moveParts(inner, at, i, j)
				quotes[i], quotes = joined, slices.Delete(quotes, j, j+1)
				j = i
			}
		}
	}
	for i, q := range quotes {
		whole := locate.Place{Doc: i, Span: span.Span{End: len(q.Text)}}
		t.quotes = append(t.quotes, quote{doc: q.Doc, text: locate.Fold(q.Text), given: q.Text, at: []locate.Place{whole}})
	}
	return t
}

// moveParts follows the joining of two quotes, of which the one numbered inner went to at.
func (t Target) moveParts(inner int, at span.Span, kept, deleted int) {
	for i := range t.parts {
		p := &t.parts[i]
		if p.Doc == inner {
			// The joined quote may spell it with fewer bytes.
			p.Span = span.Span{Start: min(at.Start+p.Start, at.End-1), End: min(at.Start+p.End, at.End)}
		}
		if p.Doc == deleted {
			p.Doc = kept
		} else if p.Doc > deleted {
			p.Doc--
		}
	}
}

// join returns a with b added, and b's place in that, if b lies in a or starts there.
func join(a, b golden.Evidence) (joined golden.Evidence, at span.Span, ok bool) {
	if a.Doc != b.Doc && b.Doc != "" {
		return a, at, false
	}
	if a.Start == nil || b.Start == nil {
		shared := locate.Overlap(locate.Fold(b.Text), locate.Fold(a.Text))
		if len(shared) == 0 {
			return a, at, false
		}
		return a, shared[0].Passage, shared[0].Quote.Len() == len(b.Text)
	}
	offset := *b.Start - *a.Start
	if offset < 0 || offset >= len(a.Text) {
		return a, at, false
	}
	if strings.HasPrefix(b.Text, a.Text[offset:]) {
		a.Text = a.Text[:offset] + b.Text
	}
	return a, span.Span{Start: offset, End: offset + len(b.Text)}, strings.HasPrefix(a.Text[offset:], b.Text)
}

// Only returns the place of a target that is one quote with one occurrence in the documents.
func (c *Corpus) Only(t Target) (Place, bool) {
	if len(c.docs) == 0 || len(t.quotes) != 1 || len(t.quotes[0].at) != 1 {
		return Place{}, false
	}
	return c.named(t.quotes[0].at[0]), true
}
