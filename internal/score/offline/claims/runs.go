package claims

import (
	"bytes"
	"cmp"
	"slices"
	"sort"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// sentenceRuns sorts the runs from each sentence to the end of the source, so
// that a search follows all that begin alike at once.
type sentenceRuns struct {
	marked []byte // the source, with marks and without white space
	inWord []bool // by byte of marked: its word goes on after it
	starts []int  // of the runs in marked, in the order of their bytes

	// A copy that is cut inside a word counts for nothing, and each of its
	// sentences would read on to the cut again.
	deadEnds map[runPlace]bool
}

// The marks are white space, so no other byte is taken for one.
const (
	afterLastWord  = ' '
	beforeSentence = '\n' // and at the very end
)

func newSentenceRuns(source *words.Text) *sentenceRuns {
	size := len(source.Raw) + 2*len(source.Sentences)
	x := &sentenceRuns{marked: make([]byte, 0, size), inWord: make([]bool, 0, size), deadEnds: map[runPlace]bool{}}
	add := func(b byte, inWord bool) { x.marked, x.inWord = append(x.marked, b), append(x.inWord, inWord) }
	starts, pieces := make([]int, len(source.Sentences)), make([][]byte, len(source.Sentences))
	for n, s := range source.Sentences {
		starts[n] = len(x.marked)
		for i := s.From; i < s.To; i++ {
			w, next := &source.Words[i], len(source.Raw)
			if i+1 < len(source.Words) {
				next = source.Words[i+1].Start
			}
			for at := w.Start; at < next; at++ {
				if b := source.Raw[at]; !isSpace(b) {
					add(b, at+1 < w.End)
				}
				if i+1 == s.To && at+1 == w.End {
					add(afterLastWord, false)
				}
			}
		}
		add(beforeSentence, false)
		pieces[n] = x.marked[starts[n]:]
	}
	x.starts = sortRuns(pieces)
	for i, n := range x.starts {
		x.starts[i] = starts[n]
	}
	return x
}

// sortRuns orders the indexes of pieces by all that follows from each on. Each
// round compares twice as many pieces, since comparing whole runs of a
// repetitive text would read most of it every time.
func sortRuns(pieces [][]byte) []int {
	order := make([]int, len(pieces))
	for i := range order {
		order[i] = i
	}
	compare := func(a, b int) int { return bytes.Compare(pieces[a], pieces[b]) }
	for width := 1; ; width *= 2 {
		slices.SortFunc(order, compare)
		rank, last := make([]int, len(order)+width), 0 // past the end it stays 0
		for i, n := range order {
			if i == 0 || compare(order[i-1], n) != 0 {
				last++
			}
			rank[n] = last
		}
		if last == len(order) {
			return order
		}
		compare = func(a, b int) int { return cmp.Or(rank[a]-rank[b], rank[a+width]-rank[b+width]) }
	}
}

// runMatch is a set of runs that are the same so far, and agree with a text.
type runMatch struct {
	starts      []int
	depth       int // how far they are read
	inText      int // how far the text is
	sentenceEnd int // in the text, of the last whole sentence; 0: none
}

// runPlace identifies a match at the end of a sentence, wherever its search began.
// Of two matches with the same first run one holds the other, so a count tells them apart.
type runPlace struct {
	inMarked, runs, textLeft int
	later                    bool
}

// longest is [checker.copiedSentencesLen]. Every text must be a tail of the same one.
func (x *sentenceRuns) longest(text string, later bool) int {
	longest := 0
	var passed []runPlace
	for open := []runMatch{{starts: x.starts}}; len(open) > 0; {
		m := open[len(open)-1]
		open = open[:len(open)-1]
		if at := m.starts[0] + m.depth; m.depth > 0 && x.marked[at-1] == afterLastWord {
			place := runPlace{at, len(m.starts), len(text) - m.inText, later}
			if x.deadEnds[place] {
				continue
			}
			passed = append(passed, place)
		}
		if m.inText == len(text) && !later {
			if slices.ContainsFunc(m.starts, func(start int) bool { return !x.inWord[start+m.depth-1] }) {
				return len(text)
			}
			continue
		}
		stopped := len(m.starts)
		follow := func(b byte, inText, sentenceEnd int) {
			if starts := x.goingOnWith(m, b); len(starts) > 0 {
				open = append(open, runMatch{starts, m.depth + 1, inText, sentenceEnd})
				stopped -= len(starts)
			}
		}
		follow(afterLastWord, m.inText, m.inText)
		follow(beforeSentence, m.inText, m.sentenceEnd)
		next := m.inText
		for next < len(text) && isSpace(text[next]) {
			next++
		}
		if next < len(text) {
			follow(text[next], next+1, m.sentenceEnd)
		}
		if stopped > 0 && m.sentenceEnd > longest && !splitsNumber(text, m.sentenceEnd) {
			longest = m.sentenceEnd
		}
	}
	for _, place := range passed {
		if len(text)-place.textLeft > longest {
			x.deadEnds[place] = true
		}
	}
	return longest
}

// goingOnWith returns the runs of a match whose next byte is b.
func (x *sentenceRuns) goingOnWith(m runMatch, b byte) []int {
	next := func(i int) int {
		if at := m.starts[i] + m.depth; at < len(x.marked) {
			return int(x.marked[at])
		}
		return -1
	}
	switch first, last := next(0), next(len(m.starts)-1); {
	case int(b) < first || int(b) > last:
		return nil
	case first == last:
		return m.starts
	}
	from := sort.Search(len(m.starts), func(i int) bool { return next(i) >= int(b) })
	return m.starts[from:sort.Search(len(m.starts), func(i int) bool { return next(i) > int(b) })]
}
