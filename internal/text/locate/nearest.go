package locate

import (
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/span"
)

const (
	maxProbes   = 12  // parts of a text, of each size, that Nearest searches for
	closeEnough = 0.7 // a similarity that ends the search
)

// Nearest returns the passage in scope that most resembles text, if any shares
// even three characters with it.
func (x *Index) Nearest(text *Text, scope Place) (Place, bool) {
	return x.NearestExcept(text, scope, func(Place) bool { return false })
}

// NearestExcept is [Index.Nearest] among the passages that skip does not rule out.
func (x *Index) NearestExcept(text *Text, scope Place, skip func(Place) bool) (Place, bool) {
	needle, window := text.folded, x.window(scope, 0)
	var best span.Span
	bestScore := 0.0
	tried := map[int]bool{}
	for _, size := range []int{minRun, 12, 6, shortGram} {
		size = min(size, len(needle))
		for offset := 0; offset+size <= len(needle); offset += max(len(needle)/maxProbes, 1) {
			hits := 0
			for at := range x.search(needle[offset:offset+size], window) {
				doc := x.docAt(at)
				s := span.Span{Start: max(at-offset, x.starts[doc]), End: min(at-offset+len(needle), x.starts[doc+1]-1)}
				if !tried[s.Start] {
					tried[s.Start] = true
					if score := Similarity(needle, x.folded[s.Start:s.End]); score > bestScore && !skip(x.place(s)) {
						best, bestScore = s, score
					}
				}
				if hits++; hits == 2*maxListed {
					break
				}
			}
		}
		if bestScore > closeEnough {
			break
		}
	}
	if bestScore == 0 {
		return Place{}, false
	}
	p := x.place(best)
	src := x.docs[p.Doc].src
	for limit := p.Start - stride; p.Start > limit && insideWord(src, p.Start); {
		_, size := utf8.DecodeLastRuneInString(src[:p.Start])
		p.Start -= size
	}
	for limit := p.End + stride; p.End < limit && insideWord(src, p.End); {
		_, size := utf8.DecodeRuneInString(src[p.End:])
		p.End += size
	}
	return p, true
}

// Similarity returns the share, from 0 to 1, of adjacent byte pairs that a and b have in common.
func Similarity(a, b []byte) float64 {
	if len(a) < 2 || len(b) < 2 {
		if string(a) == string(b) {
			return 1
		}
		return 0
	}
	var unmatched [1 << 12]int32 // by hash: a rare collision only blurs a ranking
	slot := func(pair []byte) *int32 { return &unmatched[(int(pair[0])*67+int(pair[1]))%len(unmatched)] }
	for i := range len(a) - 1 {
		*slot(a[i:])++
	}
	common := 0
	for i := range len(b) - 1 {
		if n := slot(b[i:]); *n > 0 {
			*n--
			common++
		}
	}
	return 2 * float64(common) / float64(len(a)+len(b)-2)
}

// Resemblance returns the shares, from 0 to 1, of a and of b that the other has too.
// It counts runs of a few bytes, which unrelated texts seldom share.
func Resemblance(a, b *Text) (ofA, ofB float64) {
	n := min(4, a.Len(), b.Len())
	if n == 0 {
		return 0, 0
	}
	unmatched, common := map[string]int{}, 0.0
	for i := range a.Len() - n + 1 {
		unmatched[string(a.folded[i:i+n])]++
	}
	for i := range b.Len() - n + 1 {
		if run := b.folded[i : i+n]; unmatched[string(run)] > 0 {
			unmatched[string(run)]--
			common++
		}
	}
	return common / float64(a.Len()-n+1), common / float64(b.Len()-n+1)
}
