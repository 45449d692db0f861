// Package evidence measures how much of the quoted evidence for a question a
// system retrieved, and says at which stage the rest was lost.
//
// With E the code points of the evidence, H those of them that were retrieved
// and R the summed length of the retrieved passages, recall is H/E, precision
// H/R and IoU H/(R+E-H). Overlapping quotes count once in E. Overlapping
// passages count once in H and fully in R.
package evidence

import (
	"sync"

	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// Place is a span of a document.
type Place struct {
	Doc string
	span.Span
}

// Corpus holds the documents that quotes and passages come from. It is safe
// for concurrent use.
type Corpus struct {
	docs    []strategies.Document
	numbers map[string]int
	index   func() *locate.Index // not built while every offset is given and right
}

// NewCorpus returns a corpus of docs, which must not change afterwards. Without
// documents, passages are matched against the quotes themselves.
func NewCorpus(docs []strategies.Document) *Corpus {
	c := &Corpus{docs: docs, numbers: make(map[string]int, len(docs))}
	for i := len(docs) - 1; i >= 0; i-- {
		c.numbers[docs[i].ID] = i
	}
	c.index = sync.OnceValue(func() *locate.Index {
		texts := make([]string, len(docs))
		for i, doc := range docs {
			texts[i] = doc.Text
		}
		return locate.NewIndex(texts)
	})
	return c
}

// scope returns the document with the given ID, or all if there is no such document.
func (c *Corpus) scope(id string) locate.Place {
	if n, ok := c.numbers[id]; ok && id != "" {
		return locate.In(n)
	}
	return locate.Anywhere
}

// atOffsets returns the place that p's offsets name, and whether its text is there.
// The place is empty if there is no such place.
func (c *Corpus) atOffsets(p strategies.Chunk) (locate.Place, bool) {
	n, ok := c.numbers[p.Doc]
	if !ok && (p.Doc != "" || len(c.docs) != 1) || p.Start < 0 || p.End <= p.Start || p.End > len(c.docs[n].Text) {
		return locate.Place{}, false
	}
	place := locate.Place{Doc: n, Span: span.Span{Start: p.Start, End: p.End}}
	return place, place.Of(c.docs[n].Text) == p.Text
}

func (c *Corpus) named(p locate.Place) Place { return Place{c.docs[p.Doc].ID, p.Span} }
