package grapheme

import (
	"unicode"
	"unicode/utf8"
)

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
