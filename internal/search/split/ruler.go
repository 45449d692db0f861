package split

import (
	"math/bits"
	"sort"
	"unicode/utf8"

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

// Runes is a [Ruler] of code points. A byte of invalid UTF-8 counts as one.
type Runes struct {
	// Valid says that all text is valid UTF-8, which can be counted eight bytes at a time.
	Valid bool
}

// Head implements [Ruler].
func (r Runes) Head(s string, n int) int {
	if len(s) <= n {
		return len(s)
	}
	if !r.Valid {
		for i := range s {
			if n--; n < 0 {
				return i
			}
		}
		return len(s)
	}
	rest := s
	for n >= 32 && len(rest) >= 32 && (load64(rest)|load64(rest[8:])|load64(rest[16:])|load64(rest[24:]))&highBits == 0 {
		rest, n = rest[32:], n-32
	}
	for n >= 8 && len(rest) >= 8 {
		rest, n = rest[8:], n-runeStarts(load64(rest))
	}
	for ; rest != ""; rest = rest[1:] {
		if utf8.RuneStart(rest[0]) {
			if n--; n < 0 {
				break
			}
		}
	}
	return len(s) - len(rest)
}

// Tail implements [Ruler].
func (r Runes) Tail(s string, n int) int {
	i := len(s)
	for r.Valid && n > 8 && i >= 8 {
		i, n = i-8, n-runeStarts(load64(s[i-8:]))
	}
	for n > 0 && i > 0 {
		_, w := utf8.DecodeLastRuneInString(s[:i])
		// Steps of eight may have stopped inside a code point, whose bytes then come singly.
		if i -= w; !r.Valid || utf8.RuneStart(s[i]) {
			n--
		}
	}
	return len(s) - i
}

// Fits implements [Ruler].
func (r Runes) Fits(s string, n int) bool { return r.Head(s, n) == len(s) }

// Err implements [Ruler].
func (Runes) Err() error { return nil }

const highBits = 0x8080808080808080

// runeStarts counts the bytes of w that begin a code point: all but those like 10xxxxxx.
func runeStarts(w uint64) int { return 8 - bits.OnesCount64(w&^(w<<1)&highBits) }

// load64 compiles to a single load.
func load64(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}
