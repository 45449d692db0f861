package sentence

import (
	"strings"
	"unicode"
)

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
