package locate

import (
	"iter"
	"math/bits"

	"github.com/ragtest/ragtest/internal/text/span"
)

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
