// Package sentence finds where sentences end, in any script and with no
// language setting. Each decision reads a bounded stretch of text around one
// mark, so a caller can search from either end and time stays linear.
package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/grapheme"
	"github.com/ragtest/ragtest/internal/text/span"
)

// Split returns the sentences of text in order, without the whitespace around
// them. Headings, list items and table rows count as sentences; the line breaks
// of hard-wrapped prose do not end one.
func Split(text string) []span.Span {
	var spans []span.Span
	start := grapheme.TrimStart(text, 0, len(text))
	for i := start; i < len(text); i++ {
		if !candidate[text[i]] {
			continue
		}
		end := endAt(text, i)
		if end == 0 && text[i] == '\n' && !Wrapped(text, i) {
			end = i + 1
		}
		if end == 0 {
			continue
		}
		end = grapheme.Ceil(text, start, end)
		spans = append(spans, span.Span{Start: start, End: grapheme.TrimEnd(text, start, end)})
		start = grapheme.TrimStart(text, end, len(text))
		i = start - 1
	}
	if start < len(text) {
		spans = append(spans, span.Span{Start: start, End: grapheme.TrimEnd(text, start, len(text))})
	}
	return spans
}

// Last returns the last offset in (lo, hi] at which punctuation ends a
// sentence, or 0. Unlike [Split], it pays no heed to line breaks.
func Last(text string, lo, hi int) int {
	// A mark just before lo may have its closing quotes after it.
	for i := hi - 1; i >= max(0, lo-utf8.UTFMax); i-- {
		if candidate[text[i]] {
			if end := endAt(text, i); lo < end && end <= hi {
				return end
			}
		}
	}
	return 0
}

// candidate holds the bytes that can begin a sentence's final mark.
var candidate = func() (set [256]bool) {
	for _, b := range []byte(".!?\n\xcd\xd6\xd8\xdb\xdc\xdf\xe0\xe1\xe2\xe3\xea\xef\xf0") {
		set[b] = true
	}
	return set
}()

// endAt returns the end of the sentence whose final mark is at i, or 0.
func endAt(text string, i int) int {
	mark, w := utf8.DecodeRuneInString(text[i:])
	if spaceEnds(mark) {
		return endAtSpace(text, mark, i+w)
	}
	if !terminal(mark) {
		return 0
	}
	end := skipClosers(text, i+w)
	next, _ := utf8.DecodeRuneInString(text[end:])
	switch {
	case end == len(text):
		return end
	case terminal(next), strings.ContainsRune(",;，、；", next):
		return 0
	case mark < utf8.RuneSelf || mark == '…':
		if !endsSpacedSentence(text, i, end) {
			return 0
		}
	case mark == '．' && unicode.IsDigit(lastRune(text[:i])) && unicode.IsDigit(next):
		return 0
	case end > i+w && (next == 'と' || next == 'っ'): // a quotation, then "said"
		return 0
	}
	return end
}

// endAtSpace handles Thai and Lao, which write no full stop and put spaces
// between sentences instead of words.
func endAtSpace(text string, last rune, end int) int {
	rest, spaced := strings.CutPrefix(text[end:], " ")
	if !spaced {
		return 0
	}
	next := firstRune(strings.TrimPrefix(rest, " "))
	// Digits and the repetition and abbreviation marks are spaced within a sentence.
	for _, r := range [...]rune{last, next} {
		if !spaceEnds(r) || unicode.IsDigit(r) || strings.ContainsRune("ๆฯໆຯ", r) {
			return 0
		}
	}
	return end
}

// Wrapped reports whether the line feed at i only wraps a sentence, rather than
// ending a paragraph, heading, list item or table row.
func Wrapped(text string, i int) bool {
	line := before(text, i, maxLine)
	from := strings.LastIndexByte(line, '\n')
	long := from < 0 && len(line) == maxLine
	line = strings.TrimSpace(line[from+1:])
	next, _, _ := strings.Cut(after(text, i+1, maxLine), "\n")
	next = strings.TrimSpace(next)
	if strings.HasPrefix(line, ">") {
		next = strings.TrimLeft(next, "> ")
	}

	switch {
	case line == "" || next == "", standsAlone(line), standsAlone(next), listItem(next):
		return false
	case unicode.IsLower(firstRune(next)), strings.ContainsRune(",-，、", lastRune(line)), leadsOn(lastWord(line)):
		return true
	case long, strings.HasSuffix(line, ":"), labelled(line) && labelled(next):
		return false
	}
	// A title leaves room that the next line's first word would have taken.
	word, _, _ := strings.Cut(next, " ")
	return 2*(len(line)+min(len(word), maxWord/2)) >= len(next)
}

// standsAlone reports whether line is a heading, fence, rule or table row.
func standsAlone(line string) bool {
	switch line[0] {
	case '#':
		return strings.HasPrefix(strings.TrimLeft(line, "#"), " ")
	case '`', '~', '-', '*', '_':
		if strings.HasPrefix(line[1:], line[:1]) && strings.HasPrefix(line[2:], line[:1]) {
			return true
		}
	case '=', '|':
		return true
	}
	return strings.Contains(line, " | ")
}

func listItem(line string) bool {
	marker, _, spaced := strings.Cut(after(line, 0, 6), " ")
	switch marker {
	case "-", "*", "+", "•", "◦", "▪":
		return spaced
	}
	rest := strings.TrimLeft(marker, "0123456789")
	return spaced && rest != marker && len(marker) <= 4 && (rest == "." || rest == ")")
}

// labelled reports whether line begins like "Name: value".
func labelled(line string) bool { return strings.Contains(after(line, 0, maxWord), ": ") }
