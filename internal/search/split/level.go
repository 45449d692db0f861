package split

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/sentence"
)

// Level is one kind of boundary. It returns the last such boundary in (lo, hi],
// or 0. Where whitespace lies between two units, any offset in it will do.
type Level func(text string, lo, hi int) int

// Paragraphs end at a blank line.
func Paragraphs(text string, lo, hi int) int {
	last := 0
	// Forwards, because only that search is vectorised.
	for i := lo; ; {
		n := strings.IndexByte(text[i:hi], '\n')
		if n < 0 {
			return last
		}
		i += n + 1
		j := i
		for j < len(text) && (text[j] == ' ' || text[j] == '\r' || text[j] == '\t') {
			j++
		}
		if j < len(text) && text[j] == '\n' {
			last = i
		}
	}
}

// Lines end at any line feed.
func Lines(text string, lo, hi int) int {
	if strings.IndexByte(text[lo:hi], '\n') < 0 {
		return 0
	}
	return lo + strings.LastIndexByte(text[lo:hi], '\n') + 1
}

// HardLines are [Lines], except where a sentence is wrapped between two words.
func HardLines(text string, lo, hi int) int {
	for {
		end := Lines(text, lo, hi)
		if end == 0 {
			return 0
		}
		last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text[max(0, end-8):end], " \r\n"))
		if last != ',' && !unicode.IsLetter(last) || !sentence.Wrapped(text, end-1) {
			return end
		}
		hi = end - 1
	}
}

// Clauses end at a comma, colon, semicolon or dash, in any script.
func Clauses(text string, lo, hi int) int {
	for i := hi; i > lo; {
		r, w := utf8.DecodeLastRuneInString(text[:i])
		switch r {
		case ',', ';', ':':
			if next, _ := utf8.DecodeRuneInString(text[i:]); unicode.IsSpace(next) || unicode.Is(unicode.Han, next) {
				return i
			}
		case '，', '、', '；', '：', '､', '—', '،', '؛', '՝', '፣', '፤', '၊', '៖':
			return i
		}
		i -= w
	}
	return 0
}

// Words end at whitespace other than a no-break space, or at a mark that does
// the work of a space.
func Words(text string, lo, hi int) int {
	for i := hi; i > lo; {
		if b := text[i-1]; ' ' < b && b < utf8.RuneSelf {
			i--
			continue
		}
		r, w := utf8.DecodeLastRuneInString(text[:i])
		switch r {
		case '\u00a0', '\u2007', '\u202f':
		case '\u200b', '་', '፡', '・':
			return i
		default:
			if unicode.IsSpace(r) {
				return i
			}
		}
		i -= w
	}
	return 0
}

// WordParts are the least bad places to cut text that has no spaces: after
// punctuation, as in a URL; before a vowel that opens a Thai or Lao syllable;
// and after the kana that end a Japanese word.
func WordParts(text string, lo, hi int) int {
	for i := hi; i > lo; {
		if b := text[i-1]; b|0x20-'a' < 26 || b-'0' < 10 {
			i--
			continue
		}
		r, w := utf8.DecodeLastRuneInString(text[:i])
		next, _ := utf8.DecodeRuneInString(text[i:])
		switch {
		case 'เ' <= next && next <= 'ไ', 'ເ' <= next && next <= 'ໄ',
			'ぁ' <= r && r <= 'ゖ' && unicode.In(next, unicode.Han, unicode.Katakana),
			strings.ContainsRune("/\\&=_-,;)]}>|。，、！？）」”", r) && unicode.IsLetter(next):
			return i
		}
		i -= w
	}
	return 0
}

// Anywhere has a boundary between any two characters.
func Anywhere(_ string, _, hi int) int { return hi }

// Separator cuts after sep. If sep is whitespace and then text, as "\n## " is,
// the text opens the next unit. Its line feeds also match CRLF.
func Separator(sep string) Level {
	if sep == "" {
		return Anywhere
	}
	plain := literal(sep)
	if !strings.Contains(sep, "\n") || strings.Contains(sep, "\r") {
		return plain
	}
	crlf := literal(strings.ReplaceAll(sep, "\n", "\r\n"))
	return func(text string, lo, hi int) int { return max(plain(text, lo, hi), crlf(text, lo, hi)) }
}

func literal(sep string) Level {
	at := len(sep) - len(strings.TrimLeftFunc(sep, unicode.IsSpace))
	if at == 0 {
		at = len(sep)
	}
	return func(text string, lo, hi int) int {
		from, to := max(0, lo+1-at), min(len(text), hi+len(sep)-at)
		if i := strings.LastIndex(text[from:to], sep); i >= 0 {
			return from + i + at
		}
		return 0
	}
}

// At has its boundaries at the given offsets, which are in ascending order.
func At(offsets []int) Level {
	return func(_ string, lo, hi int) int {
		if i, _ := slices.BinarySearch(offsets, hi+1); i > 0 && offsets[i-1] > lo {
			return offsets[i-1]
		}
		return 0
	}
}

// first returns the first boundary in (lo, hi], or 0. It looks at stretches of
// doubling length, so the cost follows the distance to the answer.
func (l Level) first(text string, lo, hi int) int {
	for step := 32; lo < hi; step *= 2 {
		to := min(hi, lo+step)
		found := 0
		for at := l(text, lo, to); at > 0; at = l(text, lo, at-1) {
			if found = at; at-1 == lo {
				break
			}
		}
		if found > 0 {
			return found
		}
		lo = to
	}
	return 0
}
