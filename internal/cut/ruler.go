package cut

import (
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/grapheme"
)

// Ruler measures text. Counts of tokens are not additive, so Head and Tail may
// be a little out; Fits has the last word.
type Ruler interface {
	Head(s string, n int) int // the length of the longest prefix that measures at most n
	Tail(s string, n int) int // the length of the longest such suffix
	Fits(s string, n int) bool
	Err() error // the first failure to measure
}

// Runes measures in code points. A byte of invalid UTF-8 counts as one.
type Runes struct{}

// Head implements [Ruler].
func (Runes) Head(s string, n int) int {
	if len(s) <= n {
		return len(s)
	}
	i := 0
	for n > 0 && i < len(s) {
		if s[i] >= utf8.RuneSelf {
			_, w := utf8.DecodeRuneInString(s[i:])
			i, n = i+w, n-1
			continue
		}
		run := asciiPrefix(s[i:min(len(s), i+n)])
		i, n = i+run, n-run
	}
	return i
}

// Tail implements [Ruler].
func (Runes) Tail(s string, n int) int {
	if len(s) <= n || asciiPrefix(s[len(s)-n:]) == n {
		return min(len(s), n)
	}
	i := len(s)
	for ; n > 0 && i > 0; n-- {
		_, w := utf8.DecodeLastRuneInString(s[:i])
		i -= w
	}
	return len(s) - i
}

// Fits implements [Ruler].
func (r Runes) Fits(s string, n int) bool { return r.Head(s, n) == len(s) }

// Err implements [Ruler].
func (Runes) Err() error { return nil }

// asciiPrefix returns the number of ASCII bytes that s begins with.
func asciiPrefix(s string) int {
	const highBits = 0x8080808080808080
	rest := s
	for len(rest) >= 32 && (word(rest)|word(rest[8:])|word(rest[16:])|word(rest[24:]))&highBits == 0 {
		rest = rest[32:]
	}
	for len(rest) >= 8 && word(rest)&highBits == 0 {
		rest = rest[8:]
	}
	for rest != "" && rest[0] < utf8.RuneSelf {
		rest = rest[1:]
	}
	return len(s) - len(rest)
}

// word compiles to a single load.
func word(s string) uint64 {
	_ = s[7]
	return uint64(s[0]) | uint64(s[1])<<8 | uint64(s[2])<<16 | uint64(s[3])<<24 |
		uint64(s[4])<<32 | uint64(s[5])<<40 | uint64(s[6])<<48 | uint64(s[7])<<56
}

// Counter is a [Ruler] that searches with a function which can only count.
type Counter struct {
	Count func(string) (int, error)
	err   error
}

// Head implements [Ruler].
func (c *Counter) Head(s string, n int) int {
	return grapheme.RuneStart(s, longest(len(s), n, func(size int) bool {
		return c.Fits(s[:grapheme.RuneStart(s, size)], n)
	}))
}

// Tail implements [Ruler].
func (c *Counter) Tail(s string, n int) int {
	size := longest(len(s), n, func(size int) bool {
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

// longest returns the greatest size up to limit that fits. It doubles from a
// guess before it bisects, so the cost follows the answer and not the limit.
func longest(limit, guess int, fits func(size int) bool) int {
	lo, hi := 0, min(limit, max(guess, 1))
	for fits(hi) {
		if hi == limit {
			return limit
		}
		lo, hi = hi, min(limit, 2*hi)
	}
	for hi-lo > 1 {
		if mid := (lo + hi) / 2; fits(mid) {
			lo = mid
		} else {
			hi = mid
		}
	}
	return lo
}
