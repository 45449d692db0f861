// Package bm25 ranks passages by BM25 on an inverted index, with two additions.
// A term counts in part for the passages around the one that holds it, since
// text names its subject once and goes on without it. And related terms count in
// part for each other, which covers languages that have no stemmer here.
package bm25

import (
	"sync"

	"github.com/ragtest/ragtest/internal/text/terms"
)

// A posting is a passage's number and a term's count there, in four bytes.
// Counts stop at maxCount, where BM25 has all but stopped growing.
type posting uint32

const (
	countBits = 5
	maxCount  = 1<<countBits - 1
	maxItems  = 1 << (32 - countBits) // passages, or terms
)

func (p posting) passage() int32 { return int32(p >> countBits) }
func (p posting) count() float32 { return float32(p & maxCount) }

// Index is safe for concurrent use. Passages are known by their position.
type Index struct {
	ids          map[string]int32 // a term's place in starts
	starts       []int            // where each term's postings begin, and then where the last's end
	postings     []posting
	lexicon      *terms.Lexicon
	scale        []float32 // what one occurrence is worth in each passage, given its length
	section      []int32   // equal for passages that continue one another
	accumulators sync.Pool // spares each search an allocation the size of the index
}

// postingsOf returns the postings of a term, in passage order.
func (x *Index) postingsOf(id int32) []posting { return x.postings[x.starts[id]:x.starts[id+1]] }
