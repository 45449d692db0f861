// Package locate finds text in documents although it was reformatted on the
// way: other whitespace, quotation marks, dashes, letter case or Unicode form,
// Markdown emphasis removed, a heading put in front, or passages joined.
//
// Both sides are folded to a form without those differences ([Text]) and
// compared as bytes. Results are byte offsets into the original text.
package locate

import (
	"bytes"
	"iter"
	"math"
	"sort"
	"sync"

	"github.com/ragtest/ragtest/internal/text/span"
)

// Place is a span of one document, by its position in the list given to [NewIndex].
type Place struct {
	Doc int
	span.Span
}

// Anywhere is the scope that holds every document.
var Anywhere = Place{Doc: -1}

// In returns the scope that holds one whole document.
func In(doc int) Place { return Place{doc, span.Span{End: math.MaxInt}} }

// Overlaps reports whether p and q share a byte.
func (p Place) Overlaps(q Place) bool { return p.Doc == q.Doc && p.Span.Overlaps(q.Span) }

// Index searches documents. It is safe for concurrent use.
type Index struct {
	docs   []Text
	starts []int  // of each document in folded
	folded []byte // all documents, each followed by a byte that no folded text holds

	// Each is built when a search first needs it.
	long  func() *longIndex
	short func() *shortIndex
}

// scanLimit is the most folded text that a search reads through without an index.
const scanLimit = 32 << 10

// NewIndex folds docs, which takes about as much memory again as they do.
func NewIndex(docs []string) *Index {
	size := checkpointEvery
	for _, doc := range docs {
		size += len(doc) + 1
	}
	x := &Index{docs: make([]Text, len(docs)), starts: make([]int, len(docs)+1), folded: make([]byte, 0, size)}
	for i, doc := range docs {
		x.docs[i].src = doc
		x.folded, x.docs[i].checkpoints = appendFolded(x.folded, doc)
		x.folded = append(x.folded, 0)
		x.starts[i+1] = len(x.folded)
	}
	for i := range docs {
		x.docs[i].folded = x.folded[x.starts[i] : x.starts[i+1]-1]
	}
	x.long = sync.OnceValue(func() *longIndex { return newLongIndex(x.folded) })
	x.short = sync.OnceValue(func() *shortIndex { return newShortIndex(x.folded) })
	return x
}

// Find yields the occurrences of needle that overlap scope. Their order is the
// same on every run, but need not be that of the documents.
func (x *Index) Find(needle *Text, scope Place) iter.Seq[Place] {
	return func(yield func(Place) bool) {
		for at := range x.search(needle.folded, x.window(scope, needle.Len())) {
			p := x.place(span.Span{Start: at, End: at + needle.Len()})
			p.Span = widen(x.docs[p.Doc].src, p.Span, needle.src)
			if (scope == Anywhere || p.Overlaps(scope)) && !yield(p) {
				return
			}
		}
	}
}

// window returns the part of x.folded that holds scope and margin bytes around it.
func (x *Index) window(scope Place, margin int) span.Span {
	if scope == Anywhere {
		return span.Span{End: len(x.folded)}
	}
	doc := &x.docs[scope.Doc]
	s := doc.around(scope.Span)
	return span.Span{Start: max(s.Start-margin, 0), End: min(s.End+margin, doc.Len())}.Shift(x.starts[scope.Doc])
}

// place maps a span of x.folded, which must lie in one document, back to that document.
func (x *Index) place(s span.Span) Place {
	doc := x.docAt(s.Start)
	return Place{doc, x.docs[doc].source(s.Shift(-x.starts[doc]))}
}

func (x *Index) docAt(offset int) int { return sort.SearchInts(x.starts, offset+1) - 1 }

// search yields each offset in x.folded at which needle lies wholly within the window.
func (x *Index) search(needle []byte, window span.Span) iter.Seq[int] {
	return func(yield func(int) bool) {
		switch {
		case len(needle) == 0:
		case window.Len() <= scanLimit || len(needle) < shortGram:
			scan(x.folded, needle, window, yield)
		case len(needle) >= minRun:
			for at := range x.long().candidates(needle, window) {
				if bytes.HasPrefix(x.folded[at:], needle) && !yield(at) {
					return
				}
			}
		default:
			for block := range x.short().candidates(needle, window) {
				block = span.Span{Start: max(block.Start, window.Start), End: min(block.End+len(needle)-1, window.End)}
				if !scan(x.folded, needle, block, yield) {
					return
				}
			}
		}
	}
}

// scan yields each offset of needle within a window of text, and reports whether yield wants more.
func scan(text, needle []byte, window span.Span, yield func(int) bool) bool {
	for at := window.Start; at < window.End; at++ {
		i := bytes.Index(text[at:window.End], needle)
		if i < 0 {
			break
		}
		if at += i; !yield(at) {
			return false
		}
	}
	return true
}
