package tokenizer

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
	"golang.org/x/text/unicode/rangetable"
)

// Hugging Face's tables are older than Go's: to it, a later character has no category
// and no decomposition.
var (
	categorized  = rangetable.Assigned("8.0.0")
	decomposable = rangetable.Assigned("9.0.0")
)

func isControl(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsControl(r)
	}
	return unicode.In(r, unicode.Cc, unicode.Cf, unicode.Co) && unicode.Is(categorized, r)
}

// isPunctuation counts all of ASCII's symbols too, as BERT does.
func isPunctuation(r rune) bool {
	if r < utf8.RuneSelf {
		return unicode.IsPunct(r) || unicode.IsSymbol(r)
	}
	if r == 0x166D || r == 0x111C9 { // their category has changed since
		return true
	}
	return unicode.IsPunct(r) && unicode.Is(categorized, r)
}

func isNonspacingMark(r rune) bool {
	switch r { // their category has changed since
	case 0x1734, 0x1171E:
		return true
	case 0x1885, 0x1886, 0xA9BD, 0x111C9:
		return false
	}
	return r >= utf8.RuneSelf && unicode.Is(unicode.Mn, r) && unicode.Is(categorized, r)
}

// ideographs are the blocks that Hugging Face takes for Chinese. It starts
// Extension E at 2B920, where Unicode starts it at 2B820.
var ideographs = &unicode.RangeTable{
	R16: []unicode.Range16{{Lo: 0x3400, Hi: 0x4DBF, Stride: 1}, {Lo: 0x4E00, Hi: 0x9FFF, Stride: 1}, {Lo: 0xF900, Hi: 0xFAFF, Stride: 1}},
	R32: []unicode.Range32{
		{Lo: 0x20000, Hi: 0x2A6DF, Stride: 1}, {Lo: 0x2A700, Hi: 0x2B81F, Stride: 1},
		{Lo: 0x2B920, Hi: 0x2CEAF, Stride: 1}, {Lo: 0x2F800, Hi: 0x2FA1F, Stride: 1},
	},
}

func isIdeograph(r rune) bool { return r >= utf8.RuneSelf && unicode.Is(ideographs, r) }

// unicodeForm normalizes to a form. Unlike Hugging Face, x/text puts U+034F after
// every 30 combining marks in a row; stripping accents takes it out again.
func unicodeForm(form norm.Form) normalizer {
	isLater := func(r rune) bool { return r >= utf8.RuneSelf && !unicode.Is(decomposable, r) }
	return func(text string) string {
		if form.QuickSpanString(text) == len(text) {
			return text
		}
		var b strings.Builder
		for {
			at := strings.IndexFunc(text, isLater)
			if at < 0 {
				b.WriteString(form.String(text))
				return b.String()
			}
			_, width := utf8.DecodeRuneInString(text[at:])
			b.WriteString(form.String(text[:at]))
			b.WriteString(text[at : at+width])
			text = text[at+width:]
		}
	}
}
