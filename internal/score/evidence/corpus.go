// Package evidence measures how much of the quoted evidence for a question a
// system retrieved, and says at which stage the rest was lost. It also tells
// which document a retrieved passage came from.
//
// With E the code points of the evidence, H those of them that were retrieved
// and R the summed length of the retrieved passages, recall is H/E, precision
// H/R and IoU H/(R+E-H). Overlapping quotes count once in E. Overlapping
// passages count once in H and fully in R.
package evidence

import (
	"maps"
	"slices"
	"sort"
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
	names   func() *nameIndex    // not built while every ID is spelled as in docs

	runeOffsets sync.Map // by document; see byteOffset
	renderings  []rendering
	quoted      quotedPlaces
	isRendered  bool // it is one of another's renderings
}

// NewCorpus returns a corpus of docs, which must not change afterwards. Without
// documents, passages are matched against the quotes themselves.
func NewCorpus(docs []strategies.Document) *Corpus {
	c := newCorpus(docs)
	c.addRenderings()
	return c
}

func newCorpus(docs []strategies.Document) *Corpus {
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
	c.names = sync.OnceValue(func() *nameIndex { return newNameIndex(slices.Collect(maps.Keys(c.numbers))) })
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
		text := locate.Fold(p.Text)
		pieces, _ := c.locatePieces(p, text, claimed)
		if !isWhole(pieces, p) {
			if whole := c.renderedPiece(p, text, claimed); whole != nil {
				pieces = whole
			}
		}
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
