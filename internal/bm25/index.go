// Package bm25 ranks passages by BM25 on an inverted index, with two additions.
// A term counts in part for the passages around the one that holds it, since
// text names its subject once and goes on without it. And a term's kin count in
// part for the term, which covers languages that have no stemmer here.
package bm25

import (
	"context"
	"fmt"
	"iter"
	"strings"

	"github.com/ragtest/ragtest/internal/terms"
)

// Passage is a text to index.
type Passage struct {
	Text     string
	Headings []string // indexed as if they were part of Text
	Follows  bool     // it continues the passage before it
}

// A posting is a passage's number and a term's count there, in four bytes.
// Counts stop at maxCount, where BM25 has all but stopped growing.
type posting uint32

const (
	countBits   = 5
	maxCount    = 1<<countBits - 1
	maxPassages = 1 << (32 - countBits)
)

func (p posting) passage() int32 { return int32(p >> countBits) }
func (p posting) count() float32 { return float32(p & maxCount) }

// Index is safe for concurrent use. Passages are known by their position.
type Index struct {
	ids      map[string]int32 // a term's place in postings
	postings [][]posting      // in passage order
	lexicon  *terms.Lexicon
	scale    []float32 // what one occurrence is worth in each passage, given its length
	run      []int32   // equal for passages that continue one another
	tallies  tallyPool
}

// New indexes passages, in time linear in their text.
func New(ctx context.Context, passages iter.Seq[Passage]) (*Index, error) {
	b := builder{Index: &Index{ids: map[string]int32{}}, written: map[string]int32{}}
	var run int32
	for p := range passages {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		if len(b.lengths) == maxPassages {
			return nil, fmt.Errorf("a BM25 index holds at most %d chunks", maxPassages)
		}
		if !p.Follows {
			run++
		}
		length := b.add(p.Text)
		for _, heading := range p.Headings {
			length += b.add(heading)
		}
		b.lengths, b.run = append(b.lengths, length), append(b.run, run)
	}
	b.finish()
	return b.Index, nil
}

type builder struct {
	*Index
	written map[string]int32 // the term of each word as written, so that it is stemmed once
	lengths []int
}

// add counts the words of text for the current passage and returns their number.
func (b *builder) add(text string) int {
	first := posting(len(b.lengths))<<countBits | 1
	words := 0
	for word := range terms.Words(text) {
		words++
		id := b.idOf(word)
		list := b.postings[id]
		switch last := len(list) - 1; {
		case last < 0 || list[last] < first:
			b.postings[id] = append(list, first)
		case list[last]&maxCount < maxCount:
			list[last]++
		}
	}
	return words
}

func (b *builder) idOf(word string) int32 {
	if id, ok := b.written[word]; ok {
		return id
	}
	// With the keys copied, lookups stay in a few pages and not all over the corpus.
	word = strings.Clone(word)
	term := terms.Term(word)
	id, ok := b.ids[term]
	if !ok {
		id = int32(len(b.postings))
		b.ids[term], b.postings = id, append(b.postings, nil)
	}
	b.written[word] = id
	return id
}

func (b *builder) finish() {
	total := 0
	for _, length := range b.lengths {
		total += length
	}
	mean := float64(max(total, 1)) / float64(max(len(b.lengths), 1))
	b.scale = make([]float32, len(b.lengths))
	for i, length := range b.lengths {
		b.scale[i] = float32(1 / (1 - lengthEffect + lengthEffect*float64(length)/mean))
	}
	b.lexicon = terms.NewLexicon(b.ids)
}
