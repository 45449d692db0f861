// Package bm25 ranks passages by BM25 on an inverted index, with two additions.
// A term counts in part for the passages around the one that holds it, since
// text names its subject once and goes on without it. And related terms count in
// part for each other, which covers languages that have no stemmer here.
package bm25

import (
	"context"
	"fmt"
	"hash/maphash"
	"runtime"
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/text/terms"
	"github.com/ragtest/ragtest/strategies"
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
	ids          map[string]int32           // a term's place in starts
	pairs        map[terms.Pair]int32       // the same for two parts of a camelCase name
	signed       map[terms.SignedName]int32 // and for a name such as C#
	starts       []int                      // where each term's postings begin, and then where the last's end
	postings     []posting
	lexicon      *terms.Lexicon
	scale        []float32 // what one occurrence is worth in each passage, given its length
	section      []int32   // equal for passages that continue one another
	accumulators sync.Pool // spares each search an allocation the size of the index
}

// postingsOf returns the postings of a term, in passage order.
func (x *Index) postingsOf(id int32) []posting { return x.postings[x.starts[id]:x.starts[id+1]] }

// lookUp returns the postings of a key in one of the index's maps, if it is there.
func lookUp[K comparable](x *Index, ids map[K]int32, key K) []posting {
	if id, ok := ids[key]; ok {
		return x.postingsOf(id)
	}
	return nil
}

// longestHeading is how many bytes of a heading are indexed. It is read again
// for each passage under it, and a stray rule can make one of a whole page.
const longestHeading = 512

// buildSlots has a place for each index under construction. More of them than
// there are processors would finish no sooner, and need more memory.
var buildSlots = make(chan struct{}, runtime.GOMAXPROCS(0))

// New indexes chunks, with their headings as part of their text, in linear time.
func New(ctx context.Context, chunks []strategies.Chunk) (*Index, error) {
	select {
	case buildSlots <- struct{}{}:
		defer func() { <-buildSlots }()
	case <-ctx.Done():
		return nil, ctx.Err()
	}
	b := builder{
		Index: &Index{ids: map[string]int32{}, pairs: map[terms.Pair]int32{}, signed: map[terms.SignedName]int32{}},
		seed:  maphash.MakeSeed(), byWordHash: map[uint64]wordIDs{}, namePairs: [][]int32{nil},
	}
	var section int32
	for i, c := range chunks {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if i == 0 || !follows(chunks[i-1], c) {
			section++
		}
		b.add(c)
		b.section = append(b.section, section)
		if len(b.section) > maxItems || len(b.usages) > maxItems {
			return nil, fmt.Errorf("a BM25 index holds at most %d chunks, and as many distinct words", maxItems)
		}
	}
	b.invert()
	b.weighLengths()
	b.lexicon = terms.NewLexicon(b.ids)
	x := b.Index // the pool must not keep the builder alive
	x.accumulators.New = func() any { return &accumulator{scores: make([]float32, len(x.scale))} }
	return x, nil
}

// A builder lists the terms of each passage and inverts the lists at the end,
// so that the postings are allocated once and at their exact size.
type builder struct {
	*Index
	seed maphash.Seed
	// byWordHash has the term of each word as written, so that it is stemmed once.
	// A hash stands for the word, which spares a cache miss on every lookup.
	byWordHash map[uint64]wordIDs
	namePairs  [][]int32 // the pairs of each camelCase word; the first is empty, for all other words
	usages     []usage   // by term
	current    []uint32  // the passage being read: postings, but with a term for the passage
	perPassage [][]uint32
	lengths    []int
	words      int // the sum of lengths
}

type wordIDs struct {
	term  int32
	pairs int32 // a place in namePairs
}

type usage struct {
	passages int32 // that hold the term
	place    int32 // in current, if it is there
}

func (b *builder) add(c strategies.Chunk) {
	b.current = b.current[:0]
	length := b.count(c.Text)
	for _, heading := range c.Headings {
		length += b.count(heading[:min(len(heading), longestHeading)])
	}
	b.perPassage, b.lengths = append(b.perPassage, slices.Clone(b.current)), append(b.lengths, length)
	b.words += length
}

// count adds the words and names of text to the current passage, and returns the number of words.
func (b *builder) count(text string) int {
	words := 0
	for word := range terms.Words(text) {
		words++
		ids := b.idsOf(word)
		b.countOne(ids.term)
		for _, id := range b.namePairs[ids.pairs] {
			b.countOne(id)
		}
	}
	for name := range terms.SignedNames(text) {
		b.countOne(assign(b, b.signed, name))
	}
	return words
}

func (b *builder) countOne(id int32) {
	switch u := &b.usages[id]; {
	case int(u.place) >= len(b.current) || b.current[u.place]>>countBits != uint32(id):
		u.passages, u.place = u.passages+1, int32(len(b.current))
		b.current = append(b.current, uint32(id)<<countBits|1)
	case b.current[u.place]&maxCount < maxCount:
		b.current[u.place]++
	}
}

func (b *builder) idsOf(word string) wordIDs {
	hash := maphash.String(b.seed, word)
	ids, ok := b.byWordHash[hash]
	if ok {
		return ids
	}
	// With the keys copied, lookups stay in a few pages and not all over the corpus.
	ids.term = assign(b, b.ids, strings.Clone(terms.Term(word)))
	var pairs []int32
	for _, pair := range terms.NamePairs(word) {
		pairs = append(pairs, assign(b, b.pairs, pair))
	}
	if len(pairs) > 0 {
		ids.pairs, b.namePairs = int32(len(b.namePairs)), append(b.namePairs, pairs)
	}
	b.byWordHash[hash] = ids
	return ids
}

// assign returns the ID of a key in one of the index's maps, and gives a new key the next.
func assign[K comparable](b *builder, ids map[K]int32, key K) int32 {
	id, ok := ids[key]
	if !ok {
		id = int32(len(b.usages))
		ids[key], b.usages = id, append(b.usages, usage{})
	}
	return id
}

// invert fills each term's postings from the end, which leaves starts right.
func (b *builder) invert() {
	b.starts = make([]int, len(b.usages)+1)
	total := 0
	for id, u := range b.usages {
		total += int(u.passages)
		b.starts[id] = total
	}
	b.starts[len(b.usages)] = total
	b.postings = make([]posting, total)
	for passage, counts := range slices.Backward(b.perPassage) {
		for _, c := range counts {
			start := &b.starts[c>>countBits]
			*start--
			b.postings[*start] = posting(passage)<<countBits | posting(c&maxCount)
		}
	}
	b.perPassage, b.byWordHash, b.namePairs = nil, nil, nil
}

func (b *builder) weighLengths() {
	mean := float64(max(b.words, 1)) / float64(max(len(b.lengths), 1))
	b.scale = make([]float32, len(b.lengths))
	for i, length := range b.lengths {
		b.scale[i] = float32(1 / (1 - lengthEffect + lengthEffect*float64(length)/mean))
	}
}

// follows reports whether next is known to come later in the document of c.
func follows(c, next strategies.Chunk) bool {
	if c.End == 0 || next.End == 0 {
		return c.Doc == next.Doc && c.Doc != ""
	}
	return c.Doc == next.Doc && c.Start < next.Start
}
