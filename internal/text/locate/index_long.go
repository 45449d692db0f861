package locate

import (
	"encoding/binary"
	"iter"
	"math/bits"
	"slices"

	"github.com/ragtest/ragtest/internal/text/span"
)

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
