package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

// terminal reports whether r can end a sentence.
func terminal(r rune) bool {
	switch r {
	case '.', '!', '?', '…', '\u037e', '།', '។', '៕', '。', '！', '？':
		return true
	}
	return r >= utf8.RuneSelf && (r < 0x3003 || r > 0xa000) && unicode.Is(unicode.Sentence_Terminal, r)
}

// spaceEnds reports whether r is Thai or Lao.
func spaceEnds(r rune) bool { return 0x0e01 <= r && r <= 0x0eff }

// unspaced reports whether r is Chinese or Japanese.
func unspaced(r rune) bool {
	return r >= 0x2e80 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// skipClosers returns the offset after the quotes, brackets, emphasis marks and
// footnote numbers that close a sentence at i.
func skipClosers(text string, i int) int {
	for range 6 {
		r, w := utf8.DecodeRuneInString(text[i:])
		switch {
		case r == ' ' && strings.HasPrefix(text[i:], " »") && !unicode.IsLetter(firstRune(text[i+3:])),
			r == '\u00a0' && strings.HasPrefix(text[i+w:], "»"): // French spacing
		case r == '[':
			if w = footnoteLen(text[i:]); w == 0 {
				return i
			}
		case r == '“' || r == '‘' || r == '«':
			// These close a German quotation, but open a Chinese one.
			if i+w < len(text) && !unicode.IsSpace(firstRune(text[i+w:])) {
				return i
			}
		case !closer(r):
			return i
		}
		i += w
	}
	return i
}

func closer(r rune) bool {
	switch r {
	case '"', '\'', ')', ']', '*', '_':
		return true
	}
	return r >= utf8.RuneSelf && unicode.In(r, unicode.Pe, unicode.Pf)
}

// footnoteLen returns the length of a leading "[12]" or "[^12]", or 0.
func footnoteLen(s string) int {
	inside, _, closed := strings.Cut(s[1:min(len(s), 8)], "]")
	if !closed || inside == "" || strings.Trim(inside, "^0123456789") != "" {
		return 0
	}
	return len(inside) + len("[]")
}

func firstRune(s string) rune {
	r, _ := utf8.DecodeRuneInString(s)
	return r
}

func lastRune(s string) rune {
	r, _ := utf8.DecodeLastRuneInString(s)
	return r
}

// before and after return at most n bytes on one side of i.
func before(text string, i, n int) string { return text[max(0, i-n):i] }
func after(text string, i, n int) string  { return text[i:min(len(text), i+n)] }
