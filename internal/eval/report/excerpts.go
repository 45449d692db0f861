package report

import (
	"maps"
	"slices"
	"sort"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// blockSize is the unit, in bytes, in which documents are taken into the page.
const blockSize = 256

// excerpts holds the parts of the documents that a page shows, each once.
// Call take for every place, then cut, and then locate.
type excerpts struct {
	docs  map[string]string
	taken map[string][]bool // by block
	all   []excerpt
	byDoc map[string][]int // indexes into all, in document order
}

// excerpt is a run of taken blocks.
type excerpt struct {
	Doc   string `json:"doc"`
	Text  string `json:"text"`
	start int
	// marks pair byte offsets with UTF-16 offsets, about one to a block, so
	// that a conversion never scans far.
	marks []offsets
}

type offsets struct{ bytes, units int }

// extent is a range of an excerpt in UTF-16 code units, which is how
// JavaScript indexes a string: the excerpt's index, the start and the end.
type extent [3]int

func newExcerpts(docs map[string]string) *excerpts {
	return &excerpts{docs: docs, taken: map[string][]bool{}, byDoc: map[string][]int{}}
}

// holds reports whether p is a place in the documents.
func (e *excerpts) holds(p Place) bool {
	return 0 <= p.Start && p.Start < p.End && p.End <= len(e.docs[p.Doc])
}

// take includes p, and margin bytes on each side. It returns the bytes added.
func (e *excerpts) take(p Place, margin int) int {
	if !e.holds(p) {
		return 0
	}
	size := len(e.docs[p.Doc])
	if e.taken[p.Doc] == nil {
		e.taken[p.Doc] = make([]bool, (size+blockSize-1)/blockSize)
	}
	blocks, added := e.taken[p.Doc], 0
	for b := max(p.Start-margin, 0) / blockSize; b*blockSize < min(p.End+margin, size); b++ {
		if !blocks[b] {
			blocks[b] = true
			added += blockSize
		}
	}
	return added
}

func (e *excerpts) cut() {
	for _, id := range slices.Sorted(maps.Keys(e.taken)) {
		doc, blocks := safetext.MaskKeepingOffsets(e.docs[id]), e.taken[id]
		for first := 0; first < len(blocks); first++ {
			if !blocks[first] {
				continue
			}
			after := first
			for after < len(blocks) && blocks[after] {
				after++
			}
			e.byDoc[id] = append(e.byDoc[id], len(e.all))
			e.all = append(e.all, newExcerpt(id, doc, first*blockSize, min(after*blockSize, len(doc))))
			first = after
		}
	}
}

// newExcerpt widens the range to whole characters.
func newExcerpt(id, doc string, start, end int) excerpt {
	for n := 1; n < utf8.UTFMax && start > 0 && !utf8.RuneStart(doc[start]); n++ {
		start--
	}
	for n := 1; n < utf8.UTFMax && end < len(doc) && !utf8.RuneStart(doc[end]); n++ {
		end++
	}
	x := excerpt{Doc: id, Text: doc[start:end], start: start}
	units := 0
	// Ranging, like encoding/json, reads each invalid byte as one U+FFFD.
	for i, r := range x.Text {
		if i >= len(x.marks)*blockSize {
			x.marks = append(x.marks, offsets{i, units})
		}
		units += utf16.RuneLen(r)
	}
	return x
}

// units converts a byte offset in the document, rounding up to a whole character.
func (x *excerpt) units(offset int) int {
	offset -= x.start
	from := x.marks[sort.Search(len(x.marks), func(i int) bool { return x.marks[i].bytes > offset })-1]
	units := from.units
	for i, r := range x.Text[from.bytes:] {
		if from.bytes+i >= offset {
			break
		}
		units += utf16.RuneLen(r)
	}
	return units
}

// locate returns where p is, if one excerpt holds all of it.
func (e *excerpts) locate(p Place) (extent, bool) {
	indexes := e.byDoc[p.Doc]
	i := sort.Search(len(indexes), func(i int) bool { return e.all[indexes[i]].start > p.Start }) - 1
	if i < 0 {
		return extent{}, false
	}
	x := &e.all[indexes[i]]
	if p.End < p.Start || p.End > x.start+len(x.Text) {
		return extent{}, false
	}
	return extent{indexes[i], x.units(p.Start), x.units(p.End)}, true
}

// boundaries returns, by excerpt, where the chunks begin and end. The end of
// a chunk and the start of the next are one boundary if only space parts them.
func (e *excerpts) boundaries(chunks []Place) map[int][]int {
	cuts := map[int][]int{}
	for _, c := range chunks {
		if !e.holds(c) {
			continue
		}
		doc := e.docs[c.Doc]
		for _, offset := range []int{c.Start, c.End} {
			for offset > 0 && isSpace(doc[offset-1]) {
				offset--
			}
			if at, ok := e.locate(Place{c.Doc, offset, offset}); ok && offset > 0 {
				cuts[at[0]] = append(cuts[at[0]], at[1])
			}
		}
	}
	for i := range cuts {
		slices.Sort(cuts[i])
		cuts[i] = slices.Compact(cuts[i])
	}
	return cuts
}

func isSpace(b byte) bool { return b == ' ' || '\t' <= b && b <= '\r' }
