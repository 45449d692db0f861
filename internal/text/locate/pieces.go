package locate

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/span"
)

// Piece is a part of a passage that the documents hold too.
type Piece struct {
	From span.Span // in the passage
	Text *Text
	At   []Place // some of its occurrences
	More bool    // there may be others
	Reworded
}

// Reworded marks the ends of a match at which the passage goes on in other
// words. At any other end it was cut off, or joined to another passage.
type Reworded struct{ AtStart, AtEnd bool }

func rewordedEnds(passage string, s span.Span) Reworded {
	return Reworded{AtStart: !mayStartAfter(passage[:s.Start]), AtEnd: !mayStopBefore(passage[s.End:])}
}

// isLabel reports whether the text before a match is a label, such as a heading
// whose line break was lost, and not a rewording of what precedes it in the source.
func isLabel(before, source []byte) bool {
	const longest, compared, rewording = 200, 2 * stride, 0.4 // bytes, bytes, similarity
	n := min(len(before), len(source), compared)
	return len(before) <= longest && Similarity(before[len(before)-n:], source[len(source)-n:]) < rewording
}

// maxListed is the most occurrences that a Piece lists, and the most samples that one seed follows.
const maxListed = 4

// Pieces returns the parts of passage that occur in scope, in order. That is
// one piece if the whole passage does, and otherwise the longest stretches of
// about six words or more.
func (x *Index) Pieces(passage *Text, scope Place) []Piece {
	if whole := x.piece(passage, span.Span{End: len(passage.src)}, scope); len(whole.At) > 0 {
		return []Piece{whole}
	}
	var pieces []Piece
	for _, s := range withoutOverlaps(passage.src, x.commonRuns(passage, scope)) {
		p := x.piece(Fold(s.Of(passage.src)), s, scope)
		if len(p.At) == 0 {
			continue
		}
		p.Reworded = rewordedEnds(passage.src, s)
		if p.AtStart && len(pieces) == 0 {
			doc := x.docs[p.At[0].Doc].src
			p.AtStart = !isLabel(Fold(passage.src[:s.Start]).folded, Fold(doc[max(p.At[0].Start-checkpointEvery, 0):p.At[0].Start]).folded)
		}
		if n := len(pieces); n > 0 && Weight(passage.src[min(pieces[n-1].From.End, s.Start):s.Start]) == 0 {
			pieces[n-1].AtEnd, p.AtStart = false, false
		}
		pieces = append(pieces, p)
	}
	return pieces
}

func (x *Index) piece(text *Text, from span.Span, scope Place) Piece {
	p := Piece{From: from, Text: text}
	for at := range x.Find(text, scope) {
		if p.More = len(p.At) == maxListed; p.More {
			break
		}
		p.At = append(p.At, at)
	}
	return p
}

// commonRuns returns stretches of passage that occur in scope. They may overlap.
func (x *Index) commonRuns(passage *Text, scope Place) []span.Span {
	var runs []span.Span
	text, window := passage.folded, x.window(scope, 0)
	var best span.Span
	var truncated bool // a seed had more samples than were followed
	lastSeed := 0      // by this seed, every phase has had its turn against best
	for seed := 0; seed+stride <= len(text); seed++ {
		followed := 0
		for _, entry := range x.long().lookUp(text[seed:], window) {
			at := int(entry) * stride
			if [stride]byte(x.folded[at:]) != [stride]byte(text[seed:]) {
				continue
			}
			if followed++; followed > maxListed {
				truncated = true
				break
			}
			if run := extend(text, x.folded, seed, at); run.Len() >= minRun && run.Len() > best.Len() {
				if best.Len() == 0 {
					lastSeed = seed + stride - 1
				} else if !run.Contains(best) {
					runs = append(runs, wholeWords(passage.src, passage.source(best)))
				}
				best = run
			}
		}
		if best.Len() > 0 && (seed >= lastSeed || seed+stride == len(text)) {
			run := wholeWords(passage.src, passage.source(best))
			if truncated {
				run = x.addNeighbours(passage.src, run, scope)
			}
			runs = append(runs, run)
			seed, best, truncated = max(seed, best.End-stride), span.Span{}, false
		}
	}
	return runs
}

// extend returns the longest span of a around offset i that equals b around
// offset j, less any part of a rune at its ends.
func extend(a, b []byte, i, j int) span.Span {
	s := span.Span{Start: i, End: i}
	for s.Start > 0 && s.Start-i+j > 0 && a[s.Start-1] == b[s.Start-1-i+j] {
		s.Start--
	}
	for s.End+8 <= len(a) && s.End+8-i+j <= len(b) && [8]byte(a[s.End:]) == [8]byte(b[s.End-i+j:]) {
		s.End += 8
	}
	for s.End < len(a) && s.End-i+j < len(b) && a[s.End] == b[s.End-i+j] {
		s.End++
	}
	for s.Len() > 0 && !utf8.RuneStart(a[s.Start]) {
		s.Start++
	}
	for s.Len() > 0 && s.End < len(a) && !utf8.RuneStart(a[s.End]) {
		s.End--
	}
	return s
}

// maxAddedWords on each side are enough to tell copies of a text apart.
const maxAddedWords = 4

// addNeighbours adds the neighbouring words of text to s for as long as scope holds the result.
func (x *Index) addNeighbours(text string, s span.Span, scope Place) span.Span {
	for _, step := range []func(span.Span) span.Span{
		func(s span.Span) span.Span { return span.Span{Start: wordBefore(text, s.Start), End: s.End} },
		func(s span.Span) span.Span { return span.Span{Start: s.Start, End: wordAfter(text, s.End)} },
	} {
		for range maxAddedWords {
			longer := step(s)
			if longer == s || !x.contains(longer.Of(text), scope) {
				break
			}
			s = longer
		}
	}
	return Trim(text, s)
}

func (x *Index) contains(text string, scope Place) bool {
	for range x.search(Fold(text).folded, x.window(scope, 0)) {
		return true
	}
	return false
}

// WithNeighbours returns the piece that s makes with as many of its neighbouring
// words in passage as occur with it in scope. Those words tell which
// occurrence of a short text a passage was taken from.
func (x *Index) WithNeighbours(passage string, s span.Span, scope Place) Piece {
	s = x.addNeighbours(passage, s, scope)
	return x.piece(Fold(s.Of(passage)), s, scope)
}

// withoutOverlaps settles which run has the text that two of them share, and sorts them.
func withoutOverlaps(text string, runs []span.Span) []span.Span {
	slices.SortStableFunc(runs, func(a, b span.Span) int { return cmp.Compare(b.Len(), a.Len()) })
	var kept []span.Span
	for _, run := range runs {
		for i := range kept {
			if kept[i].Contains(run) {
				run = span.Span{}
			} else if kept[i].Overlaps(run) {
				kept[i], run = splitOverlap(text, kept[i], run)
			}
		}
		if run = Trim(text, run); run.Len() >= stride {
			kept = append(kept, run)
		}
	}
	slices.SortFunc(kept, func(a, b span.Span) int { return cmp.Compare(a.Start, b.Start) })
	return kept
}

// splitOverlap parts two overlapping runs at a line break, which is where passages
// are joined. Without one, both keep a word or two and the longer keeps more.
func splitOverlap(text string, long, short span.Span) (span.Span, span.Span) {
	left, right := &long, &short
	if short.Start < long.Start {
		left, right = right, left
	}
	shared := span.Span{Start: right.Start, End: min(left.End, right.End)}
	// The break may lie just outside the shared words.
	from := len(strings.TrimRightFunc(text[:shared.Start], invisible))
	to := len(text) - len(strings.TrimLeftFunc(text[shared.End:], invisible))
	cut := strings.Index(text[from:to], "\n\n")
	if cut < 0 {
		cut = strings.Index(text[from:to], "\n")
	}
	switch {
	case shared.Len() >= minRun || cut < 0 && shared.Len() >= stride:
		if left == &long {
			short.Start = shared.End
		} else {
			short.End = shared.Start
		}
	case cut >= 0:
		left.End, right.Start = max(from+cut, left.Start), min(from+cut, right.End)
	}
	return Trim(text, long), short
}
