package draft

import (
	"cmp"
	"container/heap"
	"crypto/sha256"
	"encoding/binary"
	"math"
	"slices"
)

// A spread deals out facts so that questions cover the documents, and the
// sections of each, evenly. A part four times as long gets twice as many.
type spread struct {
	queue      []*share // a heap: the document whose turn it is comes first
	byDoc      map[string]*share
	everyFirst bool // no document gets a second question before each has had a turn
}

// A share is one document's part of a spread.
type share struct {
	facts  []fact // those left, in the order to ask
	weight float64
	offset float64 // from 0 to 1, so that a few questions do not all go to the first names
	load   float64 // its questions, and half for each that was dropped
	index  int     // in the heap, or -1 once it has no facts left
}

// newSpread is for a set of that size. taken counts the questions that each document has already.
func newSpread(sources []*source, size int, taken map[string]int) *spread {
	s := &spread{byDoc: map[string]*share{}}
	for _, src := range sources {
		if len(src.facts) > 0 {
			doc := &share{askingOrder(src), math.Sqrt(float64(len(src.facts))), fraction(src.ID), float64(taken[src.ID]), len(s.queue)}
			s.queue, s.byDoc[src.ID] = append(s.queue, doc), doc
		}
	}
	s.everyFirst = len(s.queue) <= size
	heap.Init(s)
	return s
}

// next returns the fact to ask about next, if any is left that is not used.
func (s *spread) next(used func(fact) bool) (fact, bool) {
	for len(s.queue) > 0 {
		doc := s.queue[0]
		if i := slices.IndexFunc(doc.facts, func(f fact) bool { return !used(f) }); i >= 0 {
			f := doc.facts[i]
			doc.facts, doc.load = doc.facts[i+1:], doc.load+1
			heap.Fix(s, 0)
			return f, true
		}
		heap.Pop(s)
	}
	return fact{}, false
}

// dropped brings a document's next turn forward, but not so far that one with nothing to ask about uses up the tries.
func (s *spread) dropped(f fact) {
	if doc := s.byDoc[f.ID]; doc.index >= 0 {
		doc.load -= 0.5
		heap.Fix(s, doc.index)
	}
}

// turn orders the questions of a part: its nth, counting from 0, is due at the result.
func turn(n, offset, weight float64, firstBeforeAll bool) float64 {
	if firstBeforeAll && n < 1 {
		return n + offset/2 - 1
	}
	return (n + offset) / weight
}

func (s *spread) Len() int { return len(s.queue) }

func (s *spread) Less(i, j int) bool {
	a, b := s.queue[i], s.queue[j]
	return turn(a.load, a.offset, a.weight, s.everyFirst) < turn(b.load, b.offset, b.weight, s.everyFirst)
}

func (s *spread) Swap(i, j int) {
	s.queue[i], s.queue[j] = s.queue[j], s.queue[i]
	s.queue[i].index, s.queue[j].index = i, j
}

func (s *spread) Push(doc any) {
	doc.(*share).index, s.queue = len(s.queue), append(s.queue, doc.(*share))
}

func (s *spread) Pop() any {
	doc := s.queue[len(s.queue)-1]
	doc.index, s.queue = -1, s.queue[:len(s.queue)-1]
	return doc
}

// askingOrder takes the sections in turn, and within each keeps the facts far apart.
func askingOrder(src *source) []fact {
	due := map[int]float64{} // by sentence
	for rest := src.facts; len(rest) > 0; {
		n := 1
		for n < len(rest) && rest[n].section == rest[0].section {
			n++
		}
		offset := fraction(src.ID + "\n" + rest[0].text())
		// Steps of the golden ratio stay evenly spaced, wherever they stop.
		step := func(f fact) float64 { return math.Mod(float64(float64(f.sentence)*math.Phi)+offset, 1) }
		for i, f := range slices.SortedStableFunc(slices.Values(rest[:n]), func(a, b fact) int { return cmp.Compare(step(a), step(b)) }) {
			due[f.sentence] = turn(float64(i), offset, math.Sqrt(float64(n)), true)
		}
		rest = rest[n:]
	}
	return slices.SortedStableFunc(slices.Values(src.facts), func(a, b fact) int { return cmp.Compare(due[a.sentence], due[b.sentence]) })
}

// fraction returns a number from 0 to 1 that only the text decides.
func fraction(text string) float64 {
	sum := sha256.Sum256([]byte(text))
	return float64(binary.BigEndian.Uint32(sum[:])) / (1 << 32)
}
