package snapshot

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/strategies"
)

const (
	header  = "ragtest chunk snapshot, version "
	version = 1

	edge = 32 // code points shown at each end of a chunk
)

// versionOf returns the format version of a snapshot, or 0 if it is not one.
func versionOf(file string) int {
	line, _, _ := strings.Cut(file, "\n")
	number, ok := strings.CutPrefix(line, header)
	if v, err := strconv.Atoi(number); ok && err == nil {
		return v
	}
	return 0
}

func writeDoc(b *strings.Builder, id string, chunks []strategies.Chunk) {
	fmt.Fprintf(b, "\ndoc %s\n", quote(id))
	var headings []string
	for _, c := range chunks {
		if !slices.Equal(headings, c.Headings) {
			headings = c.Headings
			fmt.Fprintf(b, "  under %s\n", path(headings))
		}
		sum := sha256.Sum256([]byte(c.Text))
		fmt.Fprintf(b, "    %x %d %s\n", sum[:6], utf8.RuneCountInString(c.Text), excerpt(c.Text))
	}
}

func path(headings []string) string {
	if len(headings) == 0 {
		return "no heading"
	}
	quoted := make([]string, len(headings))
	for i, h := range headings {
		quoted[i] = quote(h)
	}
	return strings.Join(quoted, " > ")
}

// excerpt shows both ends of text, since that is where a moved boundary shows.
func excerpt(text string) string {
	if utf8.RuneCountInString(text) <= 2*edge {
		return quote(text)
	}
	head, tail := 0, len(text)
	for range edge {
		_, w := utf8.DecodeRuneInString(text[head:])
		head += w
		_, w = utf8.DecodeLastRuneInString(text[:tail])
		tail -= w
	}
	return quote(text[:head]) + " … " + quote(text[tail:])
}

// quote escapes a fixed set of characters. That of strconv.Quote follows Go's
// Unicode tables, so a new Go release would change the file.
func quote(s string) string {
	var b strings.Builder
	b.WriteByte('"')
	for s != "" {
		r, w := utf8.DecodeRuneInString(s)
		switch {
		case r == '"', r == '\\', r == utf8.RuneError && w == 1, unicode.IsControl(r), r == '\u00a0', r == '\ufeff',
			'\u2028' <= r && r <= '\u202f', '\u2066' <= r && r <= '\u2069':
			escaped := strconv.QuoteToASCII(s[:w])
			b.WriteString(escaped[1 : len(escaped)-1])
		default:
			b.WriteString(s[:w])
		}
		s = s[w:]
	}
	b.WriteByte('"')
	return b.String()
}
