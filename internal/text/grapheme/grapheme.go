// Package grapheme finds the edges of grapheme clusters near an offset, without
// segmenting the whole text. A byte of invalid UTF-8 is a cluster of its own.
package grapheme

import (
	"unicode"
	"unicode/utf8"

	"github.com/clipperhouse/uax29/v2/graphemes"
)

// Next returns the end of the cluster that starts at i.
func Next(text string, i int) int {
	if r, w := utf8.DecodeRuneInString(text[i:]); r == utf8.RuneError && w <= 1 {
		return i + w
	}
	cluster := graphemes.FromString(text[i:]).First()
	for j := 0; j < len(cluster); {
		r, w := utf8.DecodeRuneInString(cluster[j:])
		if r == utf8.RuneError && w == 1 {
			return i + j
		}
		j += w
	}
	return i + len(cluster)
}

// Floor returns the last cluster boundary at or before i. Anchor is a known
// boundary; Floor neither reads nor returns anything before it.
func Floor(text string, anchor, i int) int {
	if i <= anchor || i >= len(text) {
		return min(max(i, anchor), len(text))
	}
	if text[i-1]|text[i] < utf8.RuneSelf && text[i-1] != '\r' {
		return i
	}
	i = RuneStart(text, i)
	from := i
	for from > anchor && !certain(text, from) {
		_, w := utf8.DecodeLastRuneInString(text[anchor:from])
		from -= w
	}
	// Without this limit, each call would read to the end of an endless cluster.
	text = text[:min(len(text), i+utf8.UTFMax)]
	for from < i {
		next := Next(text, from)
		if next > i {
			break
		}
		from = next
	}
	return from
}

// Ceil returns the first cluster boundary at or after i. Anchor is as for [Floor].
func Ceil(text string, anchor, i int) int {
	at := Floor(text, anchor, i)
	if at < i && at < len(text) {
		return Next(text, at)
	}
	return at
}

// RuneStart returns the offset of the code point that holds byte i.
func RuneStart(text string, i int) int {
	if i >= len(text) {
		return len(text)
	}
	for j := i; j >= 0 && j > i-utf8.UTFMax; j-- {
		if utf8.RuneStart(text[j]) {
			if _, w := utf8.DecodeRuneInString(text[j:]); j+w > i {
				return j
			}
			break
		}
	}
	return i
}

// certain reports whether the code points on either side of i part there
// whatever precedes them. Only after a mark or joiner can more context matter.
func certain(text string, i int) bool {
	before, w := utf8.DecodeLastRuneInString(text[:i])
	if before >= utf8.RuneSelf && !unicode.In(before, bases...) {
		return false
	}
	return parts(text, i-w, i)
}

var bases = []*unicode.RangeTable{unicode.Lo, unicode.Ll, unicode.Lu, unicode.P, unicode.So, unicode.N, unicode.Z}

// parts reports whether a cluster that starts at from ends at i.
func parts(text string, from, i int) bool {
	_, w := utf8.DecodeRuneInString(text[i:])
	return Next(text[:i+w], from) == i
}

// TrimStart returns the offset of the first cluster in text[start:end] that is
// not all whitespace, or end. A space that carries an accent is not whitespace.
func TrimStart(text string, start, end int) int {
	i, last := start, start
	for i < end {
		r, w := utf8.DecodeRuneInString(text[i:])
		if !unicode.IsSpace(r) {
			if r >= utf8.RuneSelf && i > start && !parts(text, last, i) {
				return last
			}
			return i
		}
		i, last = i+w, i
	}
	return end
}

// TrimEnd returns the end of the last cluster in text[start:end] that is not
// all whitespace, or start.
func TrimEnd(text string, start, end int) int {
	i, last := end, end
	for i > start {
		r, w := utf8.DecodeLastRuneInString(text[start:i])
		if !unicode.IsSpace(r) {
			if r >= utf8.RuneSelf && i < end && !parts(text, i-w, i) {
				return last
			}
			return i
		}
		i, last = i-w, i
	}
	return start
}
