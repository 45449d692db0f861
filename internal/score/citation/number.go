package citation

import (
	"slices"
	"strconv"

	"github.com/ragtest/ragtest/internal/score/answer"
)

// numbering is what the numbers of an answer stand for.
type numbering uint8

const (
	fromOne  numbering = iota // positions among the contexts
	fromZero                  // likewise
	byName                    // the contexts' own labels, or the IDs of their documents
)

// numberingOf returns the numbering under which the fewest citations are wrong. An answer has only
// one, so [0] and [2] are not both right with two contexts.
func (r *retrieval) numberingOf(citations []answer.Citation) numbering {
	var numbers []int
	for _, c := range citations {
		if c.Number != answer.NoNumber && !c.FromZero && !slices.Contains(numbers, c.Number) && !r.copies(c) {
			numbers = append(numbers, c.Number)
		}
	}
	if len(numbers) == 0 {
		return fromOne
	}
	if r.allNumbered() {
		return byName
	}
	misses := func(n numbering) int {
		return len(slices.DeleteFunc(slices.Clone(numbers), func(number int) bool { return r.has(number, n) }))
	}
	best := fromOne
	if slices.Contains(numbers, 0) && misses(fromZero) <= misses(best) {
		best = fromZero
	}
	if misses(best) > 0 && misses(byName) < misses(best) {
		best = byName
	}
	return best
}

// has reports whether some context has the number.
func (r *retrieval) has(number int, n numbering) bool {
	switch n {
	case fromOne:
		return number >= 1 && number <= len(r.contexts)
	case fromZero:
		return number < len(r.contexts)
	}
	id := strconv.Itoa(number)
	return slices.ContainsFunc(r.sources(), func(s source) bool { return slices.Contains(s.numbers, id) })
}

func (r *retrieval) checkNumber(c answer.Citation, n numbering) verdict {
	if c.FromZero {
		n = fromZero
	}
	if r.has(c.Number, n) {
		return right
	}
	if id := strconv.Itoa(c.Number); !r.allNumbered() && r.corpus().byID[id] != nil && !r.allTied() {
		return unchecked // it may be the ID of a context that was not found
	}
	return wrong
}
