package locate

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/span"
)

// Fit says how closely a match of folded forms agrees in the original text.
type Fit int

// The degrees of fit, from worst to best.
const (
	Different  Fit = iota // another number or letter: "30 8" for "308", "cafe" for "café"
	OtherCase             // "us" for "US"
	InsideWord            // "308" in "13080"
	Respaced              // "a part" for "apart"
	Same
)

// FitAt grades the match of needle at s in text.
func FitAt(text string, s span.Span, needle string) Fit {
	s = Trim(text, s)
	fit := Same
	if found := s.Of(text); found != needle {
		fit = compare(found, needle)
	}
	if insideWord(text, s.Start) || insideWord(text, s.End) {
		fit = min(fit, InsideWord)
	}
	return fit
}

// compare grades two strings by what folding hides.
func compare(a, b string) Fit {
	x, y := foldedAway(a), foldedAway(b)
	if len(x) != len(y) {
		return Different // the match ends inside a character
	}
	fit := Same
	for i := range x {
		switch diff := x[i] ^ y[i]; {
		case diff&gapInNumber != 0:
			return Different
		case diff&upper != 0:
			fit = OtherCase
		case diff&gapInWord != 0:
			fit = min(fit, Respaced)
		}
	}
	return fit
}

const (
	upper = 1 << iota
	gapInWord
	gapInNumber
)

// foldedAway returns, for each folded byte of s, what folding hid there.
func foldedAway(s string) []byte {
	shape := make([]byte, 0, len(s))
	var scratch [64]byte
	var last rune
	gap := false
	for i, r := range s {
		folded, _ := appendRune(scratch[:0], s[i:])
		if len(folded) == 0 {
			gap = gap || !unicode.Is(unicode.Cf, r)
			continue
		}
		var flags byte
		if unicode.IsUpper(r) {
			flags |= upper
		}
		if gap && unicode.IsDigit(last) && unicode.IsDigit(r) {
			flags |= gapInNumber
		} else if gap && inWord(last) && inWord(r) {
			flags |= gapInWord
		}
		shape = append(append(shape, flags), bytes.Repeat([]byte{0}, len(folded)-1)...)
		last, gap = r, false
	}
	return shape
}

// unspaced reports whether r's script does not mark the ends of words. Korean
// counts, since it joins particles to them.
func unspaced(r rune) bool {
	return r >= 0x0E00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul,
		unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar)
}

func inWord(r rune) bool {
	return (unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.IsMark(r)) && !unspaced(r)
}

// insideWord reports whether offset divides a word, or a number such as 1,308.5.
func insideWord(text string, offset int) bool {
	before, n := utf8.DecodeLastRuneInString(text[:offset])
	after, m := utf8.DecodeRuneInString(text[offset:])
	switch {
	case before == '.' || before == ',':
		before, _ = utf8.DecodeLastRuneInString(text[:offset-n])
	case after == '.' || after == ',':
		after, _ = utf8.DecodeRuneInString(text[offset+m:])
	default:
		return inWord(before) && inWord(after)
	}
	return unicode.IsDigit(before) && unicode.IsDigit(after)
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }

// Weight measures how unlikely s is to match by chance: its letters and
// digits, with a Chinese character or Korean syllable counting as three.
func Weight(s string) int {
	weight := 0
	for _, r := range s {
		switch {
		case isHan(r) || isHangul(r):
			weight += 3
		case isAlphanumeric(r):
			weight++
		}
	}
	return weight
}

// wholeWords shrinks s so that its ends hold no part of a word, and no
// punctuation that belongs to a word outside it. Those agree by chance: most
// passages follow a full stop.
func wholeWords(text string, s span.Span) span.Span {
	for s.Len() > 0 && insideWord(text, s.Start) {
		_, size := utf8.DecodeRuneInString(text[s.Start:])
		s.Start += size
	}
	for s.Len() > 0 && insideWord(text, s.End) {
		_, size := utf8.DecodeLastRuneInString(text[:s.End])
		s.End -= size
	}
	if r, size := utf8.DecodeLastRuneInString(text[:s.Start]); size > 0 && !invisible(r) {
		if i := strings.IndexFunc(s.Of(text), unicode.IsSpace); i >= 0 && Weight(s.Of(text)[:i]) == 0 {
			s.Start += i
		}
	}
	if r, size := utf8.DecodeRuneInString(text[s.End:]); size > 0 && !invisible(r) {
		if i := strings.LastIndexFunc(s.Of(text), unicode.IsSpace); i >= 0 && Weight(s.Of(text)[i:]) == 0 {
			s.End = s.Start + i
		}
	}
	return Trim(text, s)
}

// wordBefore returns where the last word before offset starts.
func wordBefore(text string, offset int) int {
	offset = max(strings.LastIndexFunc(text[:offset], isAlphanumeric), 0)
	for insideWord(text, offset) {
		_, size := utf8.DecodeLastRuneInString(text[:offset])
		offset -= size
	}
	return offset
}

// wordAfter returns where the first word after offset ends.
func wordAfter(text string, offset int) int {
	i := strings.IndexFunc(text[offset:], isAlphanumeric)
	if i < 0 {
		return len(text)
	}
	for offset += i; ; {
		_, size := utf8.DecodeRuneInString(text[offset:])
		if offset += size; !insideWord(text, offset) {
			return offset
		}
	}
}
