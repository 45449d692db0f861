// Package locate finds text in documents although it was reformatted on the
// way: other whitespace, quotation marks, dashes, letter case or Unicode form,
// Markdown emphasis removed, a heading put in front, or passages joined.
//
// Both sides are folded to a form without those differences ([Text]) and
// compared as bytes. A [Rendering] first overwrites the rest of the markup. Results are byte offsets into the original text.
package locate

import (
	"bytes"
	"encoding/binary"
	"iter"
	"math"
	"math/bits"
	"slices"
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
			x.searchLong(needle, window, yield)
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

// searchLong is [Index.search] for a needle that holds a whole sample.
func (x *Index) searchLong(needle []byte, window span.Span, yield func(int) bool) {
	// Samples miss a needle's ends. If it differs from a much repeated passage only
	// there, every copy is a candidate, and one search for each end rules them all out.
	const manyMisses, end = 64, minRun - 1
	misses := 0
	for at := range x.long().candidates(needle, window) {
		if bytes.HasPrefix(x.folded[at:], needle) {
			if !yield(at) {
				return
			}
		} else if misses++; misses == manyMisses && (x.lacks(needle[:end], window) || x.lacks(needle[len(needle)-end:], window)) {
			return
		}
	}
}

func (x *Index) lacks(needle []byte, window span.Span) bool {
	for range x.search(needle, window) {
		return false
	}
	return true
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

const (
	// stride is both the length of a sample and the distance to the next.
	stride = 16
	// minRun is the shortest text that holds a whole sample wherever it lies.
	minRun = 2*stride - 1
)

// longIndex finds long needles. It cuts the text into samples and lists them
// by hash, which takes under 0.4 bytes for each byte of text.
type longIndex struct {
	shift   int
	buckets []uint32 // where each hash's entries start
	entries []uint32 // offsets divided by stride, ascending within a bucket
}

func newLongIndex(text []byte) *longIndex {
	n := len(text) / stride
	width := max(bits.Len(uint(n))-2, 1)
	s := &longIndex{shift: 64 - width, buckets: make([]uint32, 1<<width+1), entries: make([]uint32, n)}
	for i := range n {
		s.buckets[s.hash(text[i*stride:])]++
	}
	for h := 1; h < len(s.buckets); h++ {
		s.buckets[h] += s.buckets[h-1]
	}
	for i := n - 1; i >= 0; i-- {
		h := s.hash(text[i*stride:])
		s.buckets[h]--
		s.entries[s.buckets[h]] = uint32(i)
	}
	return s
}

func (s *longIndex) hash(b []byte) uint64 {
	h := binary.LittleEndian.Uint64(b) * 0x9E3779B97F4A7C15
	return (h ^ h>>32 ^ binary.LittleEndian.Uint64(b[8:])) * 0xD6E8FEB86659FD93 >> s.shift
}

// lookUp returns the samples within window that may equal the start of b.
func (s *longIndex) lookUp(b []byte, window span.Span) []uint32 {
	h := s.hash(b)
	entries := s.entries[s.buckets[h]:s.buckets[h+1]]
	if window.Start > 0 || window.End/stride < len(s.entries) {
		first, _ := slices.BinarySearch(entries, uint32(window.Start/stride))
		end, _ := slices.BinarySearch(entries, uint32(window.End/stride))
		entries = entries[first:end]
	}
	return entries
}

// candidates yields, once each, every offset within window at which needle may lie.
func (s *longIndex) candidates(needle []byte, window span.Span) iter.Seq[int] {
	return func(yield func(int) bool) {
		// An occurrence lines up with the samples in exactly one phase. Any part of
		// the needle in that phase leads to it, so boilerplate can be stepped over.
		for phase := range stride {
			offset, rarest := phase, s.lookUp(needle[phase:], window)
			for o := phase + stride; o+stride <= len(needle) && len(rarest) > (o-phase)/stride; o += stride {
				if entries := s.lookUp(needle[o:], window); len(entries) < len(rarest) {
					offset, rarest = o, entries
				}
			}
			for _, entry := range rarest {
				at := int(entry)*stride - offset
				if window.Contains(span.Span{Start: at, End: at + len(needle)}) && !yield(at) {
					return
				}
			}
		}
	}
}

const (
	blockSize           = 4096
	rowBits             = 14
	shortGram, longGram = 3, 7
)

// shortIndex finds needles too short for [longIndex]. It keeps a Bloom filter of
// the 3-grams and 7-grams of each block of text, which takes half a byte for each
// byte. The filters are stored by row, so one word tests 64 blocks.
type shortIndex struct {
	words int // in each row
	rows  []uint64
}

func newShortIndex(text []byte) *shortIndex {
	s := &shortIndex{words: len(text)/(64*blockSize) + 1}
	s.rows = make([]uint64, s.words<<rowBits)
	column := new([1 << rowBits]uint64) // small enough to stay in the cache
	for word := range s.words {
		for bit := range 64 {
			start := min((word*64+bit)*blockSize, len(text))
			// A needle belongs to the block in which it starts.
			var recent uint64
			for _, c := range text[start:min(start+blockSize+minRun, len(text))] {
				recent = recent<<8 | uint64(c)
				column[row(recent, shortGram)] |= 1 << bit
				column[row(recent, longGram)] |= 1 << bit
			}
		}
		for r, blocks := range column {
			s.rows[r*s.words+word] = blocks
		}
		clear(column[:])
	}
	return s
}

// row hashes the last n bytes of recent.
func row(recent uint64, n int) uint64 {
	return recent & (1<<(8*n) - 1) * 0x9E3779B97F4A7C15 >> (64 - rowBits)
}

// candidates yields, in order, the blocks that touch window and in which needle may start.
func (s *shortIndex) candidates(needle []byte, window span.Span) iter.Seq[span.Span] {
	return func(yield func(span.Span) bool) {
		rows := make([]int, 0, 2*minRun)
		var recent uint64
		for i, c := range needle {
			recent = recent<<8 | uint64(c)
			for _, n := range [...]int{longGram, shortGram} {
				if i+1 >= n {
					rows = append(rows, int(row(recent, n))*s.words)
				}
			}
		}
		for word := window.Start / (64 * blockSize); word*64*blockSize < window.End; word++ {
			blocks := ^uint64(0)
			for i := 0; i < len(rows) && blocks != 0; i++ {
				blocks &= s.rows[rows[i]+word]
			}
			for ; blocks != 0; blocks &= blocks - 1 {
				start := (word*64 + bits.TrailingZeros64(blocks)) * blockSize
				block := span.Span{Start: start, End: start + blockSize}
				if block.Overlaps(window) && !yield(block) {
					return
				}
			}
		}
	}
}
