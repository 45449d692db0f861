package report

import (
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// markdownEscapes replaces each character that can open an inline construct.
// None of them can appear in a code span of ours.
var markdownEscapes = map[rune]string{
	'<': "&lt;", '>': "&gt;", '&': "&amp;", '`': "&#96;", '|': "&#124;", '\\': "&#92;",
	'[': `\[`, ']': `\]`, '(': "(", ')': ")", '*': `\*`, '~': `\~`, ' ': " ",
}

// inline returns s as one line of at most limit characters that GitHub shows
// as it is. It must follow text of our own on its line.
//
// GitHub finds mentions, references, emoji, maths and some links after it has
// resolved escapes, so a word that could be one goes in a code span.
func inline(s string, limit int) string {
	var b strings.Builder
	s = safetext.Clip(s, limit)
	start := 0
	for i, r := range s {
		if escaped, ok := markdownEscapes[r]; ok {
			b.WriteString(inertWord(s[start:i]))
			if r == '(' && i > 0 && s[i-1] == ']' {
				escaped = `\(`
			}
			b.WriteString(escaped)
			start = i + 1
		}
	}
	return b.String() + inertWord(s[start:])
}

func inertWord(word string) string {
	lower := strings.ToLower(word)
	// A colon of ours may follow, and close an emoji that the word opens.
	emoji := strings.Count(word, ":") > 1 || len(word) > 1 && word[0] == ':'
	if emoji || strings.ContainsAny(word, "@#$") ||
		strings.Contains(word, "://") || strings.Contains(lower, "www.") || strings.Contains(lower, "gh-") {
		return "`" + word + "`"
	}
	// An underscore between letters or digits is plain already.
	var b strings.Builder
	runes := []rune(word)
	plain := func(i int) bool {
		return 0 <= i && i < len(runes) && (unicode.IsLetter(runes[i]) || unicode.IsDigit(runes[i]))
	}
	for i, r := range runes {
		if r == '_' && (!plain(i-1) || !plain(i+1)) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}

// fenced returns s as a code block that nothing in s can close.
func fenced(s string) string {
	fence := "```"
	for strings.Contains(s, fence) {
		fence += "`"
	}
	return fence + "text\n" + safetext.Block(s) + "\n" + fence + "\n\n"
}

// clipBlock keeps the start of a message that may run to many lines.
func clipBlock(s string, limit int) string {
	s = strings.TrimSpace(s)
	if runes := []rune(s); len(runes) > limit {
		return string(runes[:limit-1]) + "…"
	}
	return s
}
