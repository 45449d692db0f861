package evidence

import (
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/internal/text/locate"
)

// QuotesOf returns a pair's evidence as [Corpus.Resolve] takes it. A quote from
// Chroma's layout gets its document's ID, and the byte offset of its index. The
// warning is about one whose index does not tell its occurrences apart.
func (c *Corpus) QuotesOf(p golden.Pair) (quotes []golden.Evidence, warning string) {
	references := dataset.References(p.Meta)
	if len(references) == 0 || len(c.docs) == 0 {
		return p.Evidence, ""
	}
	quotes = slices.Clone(p.Evidence)
	for i := range quotes {
		q := &quotes[i]
		n := slices.IndexFunc(references, func(r dataset.Reference) bool { return r.Text == q.Text })
		if n < 0 || q.Start != nil {
			continue
		}
		index := references[n].StartIndex
		references = slices.Delete(references, n, n+1)
		if c.placeByIndex(q, index) {
			continue
		}
		if r, err := c.resolve(*q); err == nil && len(r.at) > 1 && warning == "" {
			warning = fmt.Sprintf("evidence %s is not at its start_index %d, so any of its occurrences counts", show(q.Text), index)
		}
	}
	return quotes, warning
}

// placeByIndex settles q's document if it can, and its start if it stands at the index.
func (c *Corpus) placeByIndex(q *golden.Evidence, index int) bool {
	text := quote{text: locate.Fold(q.Text), given: q.Text}
	var docs []int
	switch scope := c.scope(q.Doc); {
	case q.Doc == "":
		docs = c.docsContaining(text)
	case scope != locate.Anywhere:
		docs = []int{scope.Doc}
	default:
		for _, id := range c.names().find(q.Doc) {
			docs = append(docs, c.numbers[id])
		}
		if len(docs) > 1 {
			holders := c.docsContaining(text)
			docs = slices.DeleteFunc(docs, func(doc int) bool { return !slices.Contains(holders, doc) })
		}
		if len(docs) > 0 {
			q.Doc = c.docs[docs[0]].ID
		}
	}
	for _, doc := range docs {
		if start, ok := c.byteOffset(doc, index); ok && strings.HasPrefix(c.docs[doc].Text[start:], q.Text) {
			q.Doc, q.Start = c.docs[doc].ID, &start
			return true
		}
	}
	return false
}

// runeStep is the number of code points between two offsets that are kept of a document.
const runeStep = 1024

// byteOffset returns where a document's code point with that index starts, if it has so many.
func (c *Corpus) byteOffset(doc, index int) (int, bool) {
	text := c.docs[doc].Text
	known, ok := c.runeOffsets.Load(doc)
	if !ok {
		var offsets []int
		n := 0
		for offset := range text {
			if n%runeStep == 0 {
				offsets = append(offsets, offset)
			}
			n++
		}
		known, _ = c.runeOffsets.LoadOrStore(doc, offsets)
	}
	offsets := known.([]int)
	if index < 0 || index/runeStep >= len(offsets) {
		return 0, false
	}
	offset := offsets[index/runeStep]
	for range index % runeStep {
		_, size := utf8.DecodeRuneInString(text[offset:])
		offset += size
	}
	return offset, offset < len(text)
}
