// Package safetext makes text from users, documents and models safe to print
// in a test log, where terminals, go test -json and CI runners all read it.
// It masks API keys before it cuts or escapes anything.
package safetext

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Line returns s as one line, with whitespace collapsed and control characters
// spelled out. The caller must print it after a label of its own.
func Line(s string) string {
	if s = Mask(s); isPlainLine(s) {
		return s
	}
	return defuse(strings.Join(strings.Fields(s), " "))
}

// isPlainLine recognises most text that [Line] would leave as it is.
func isPlainLine(s string) bool {
	last := byte(' ')
	for i := range len(s) {
		c := s[i]
		if c < ' ' || c > '~' || c == '#' || c == ' ' && last == ' ' {
			return false
		}
		last = c
	}
	return last != ' '
}

// Clip is [Line] cut to at most limit code points, the last being an ellipsis.
func Clip(s string, limit int) string {
	s = Line(s)
	if utf8.RuneCountInString(s) <= limit {
		return s
	}
	return string([]rune(s)[:max(limit-1, 0)]) + "…"
}

// Block keeps the lines and indentation of s, and defuses each line.
func Block(s string) string {
	lines := strings.Split(Mask(s), "\n")
	for i, line := range lines {
		line = defuse(strings.TrimSuffix(line, "\r"))
		body := strings.TrimLeftFunc(line, unicode.IsSpace)
		// Actions and test2json both look past indentation for their markers.
		for _, marker := range []string{"::", "--- ", "=== "} {
			if strings.HasPrefix(body, marker) {
				line = line[:len(line)-len(body)] + `\` + body
			}
		}
		lines[i] = line
	}
	return strings.Join(lines, "\n")
}

func defuse(s string) string {
	var b strings.Builder
	for _, r := range s {
		switch {
		case r == '\t' || !hidden(r):
			b.WriteRune(r)
		case r < utf8.RuneSelf:
			fmt.Fprintf(&b, `\x%02x`, r)
		default:
			fmt.Fprintf(&b, `\u%04x`, r)
		}
	}
	// Actions and Azure Pipelines obey these anywhere in a line.
	return commands.Replace(b.String())
}

var commands = strings.NewReplacer("##[", `##\[`, "##vso[", `##vso\[`)

// hidden reports whether r moves the cursor or reorders the text around it.
func hidden(r rune) bool {
	return unicode.IsControl(r) || r == '\u2028' || r == '\u2029' ||
		'\u202a' <= r && r <= '\u202e' || '\u2066' <= r && r <= '\u2069'
}
