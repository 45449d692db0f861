package split

import (
	"sort"

	"github.com/ragtest/ragtest/internal/text/grapheme"
)

// Ruler measures text. Counts of tokens are not additive, so Head and Tail may
// be a little out; Fits has the last word.
type Ruler interface {
	Head(s string, n int) int // the length of the longest prefix that measures at most n
	Tail(s string, n int) int // the length of the longest such suffix
	Fits(s string, n int) bool
	Err() error // the first failure to measure
}

// Counter is a [Ruler] that searches with a function which can only count.
type Counter struct {
	Count func(string) (int, error)
	err   error
}

// Head implements [Ruler].
func (c *Counter) Head(s string, n int) int {
	return grapheme.RuneStart(s, longestFit(len(s), n, func(size int) bool {
		return c.Fits(s[:grapheme.RuneStart(s, size)], n)
	}))
}

// Tail implements [Ruler].
func (c *Counter) Tail(s string, n int) int {
	size := longestFit(len(s), n, func(size int) bool {
		return c.Fits(s[grapheme.RuneStart(s, len(s)-size):], n)
	})
	return len(s) - grapheme.RuneStart(s, len(s)-size)
}

// Fits implements [Ruler]. After a failure everything fits, so that cutting ends soon.
func (c *Counter) Fits(s string, n int) bool {
	if c.err != nil {
		return true
	}
	var count int
	count, c.err = c.Count(s)
	return c.err != nil || count <= n
}

// Err implements [Ruler].
func (c *Counter) Err() error { return c.err }

// longestFit returns the greatest size up to limit that fits. It doubles from a
// guess before it bisects, so the cost follows the answer and not the limit.
func longestFit(limit, guess int, fits func(size int) bool) int {
	lo, hi := 0, min(limit, max(guess, 1))
	for fits(hi) {
		if hi == limit {
			return limit
		}
		lo, hi = hi, min(limit, 2*hi)
	}
	over := sort.Search(hi-lo-1, func(less int) bool { return fits(hi - 1 - less) })
	return max(lo, hi-1-over)
}
