package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Fold removes the differences that writers are free about: case, width,
// ligatures, accents, optional vowel points and the way a number is written.
func Fold(word string) string {
	if isASCII(word) {
		return foldNumber(strings.ToLower(word))
	}
	if !strings.ContainsFunc(word, mayFold) {
		return word
	}
	var b strings.Builder
	var last rune
	for _, r := range norm.NFKD.String(word) {
		r = unicode.ToLower(r)
		switch plain, ok := plainLetter(r); {
		case ok:
			b.WriteString(plain)
		case r == '\u0306' && last == 'и': // й is a letter of its own
			b.WriteRune(r)
		case isOptionalMark(r):
		case r >= utf8.RuneSelf && unicode.IsDigit(r):
			b.WriteByte('0' + digitValue(r))
		default:
			b.WriteRune(r)
		}
		last = r
	}
	return foldNumber(foldNasals(norm.NFC.String(b.String())))
}

// foldNasals writes a Devanagari nasal before a stop as a dot, since both
// spellings are in use: हिन्दी and हिंदी.
func foldNasals(word string) string {
	const virama, dot = '\u094D', '\u0902'
	if !strings.ContainsRune(word, virama) {
		return word
	}
	nasal := func(r rune) bool { return strings.ContainsRune("ङञणनम", r) }
	var folded []rune
	for _, r := range word {
		if n := len(folded); n > 2 && folded[n-1] == virama && nasal(folded[n-2]) && 'क' <= r && r <= 'भ' && !nasal(r) {
			folded = append(folded[:n-2], dot)
		}
		folded = append(folded, r)
	}
	return string(folded)
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// mayFold is false for the bulk of some scripts, which spares their words the
// cost of normalising.
func mayFold(r rune) bool {
	switch {
	case 0x4E00 <= r && r <= 0x9FFF, 0xAC00 <= r && r <= 0xD7A3: // Han, Hangul
	case 'ぁ' <= r && r <= 'ゖ', 'ァ' <= r && r <= 'ー':
	case 'ก' <= r && r <= 'า', 'เ' <= r && r <= 'ๆ':
	case 'а' <= r && r <= 'я':
	default:
		return true
	}
	return false
}

// plainLetter covers the variants of letters that Unicode does not decompose.
func plainLetter(r rune) (string, bool) {
	switch r {
	case 'ß':
		return "ss", true
	case 'æ':
		return "ae", true
	case 'œ':
		return "oe", true
	case 'ø':
		return "o", true
	case 'đ':
		return "d", true
	case 'ł':
		return "l", true
	case 'ı':
		return "i", true
	case 'ς':
		return "σ", true
	case 'ٱ':
		return "ا", true
	case 'ى', 'ی':
		return "ي", true
	case 'ة':
		return "ه", true
	case 'ک':
		return "ك", true
	case '\u0901': // Devanagari has two signs for a nasal vowel
		return "\u0902", true
	}
	return "", false
}

// isOptionalMark reports whether a word is the same word without r. The vowel signs
// of Indic and Thai script are not optional.
func isOptionalMark(r rune) bool {
	switch {
	case 0x0300 <= r && r <= 0x036F: // accents
	case 0x0591 <= r && r <= 0x05C7: // Hebrew points
	case 0x064B <= r && r <= 0x065F, r == 0x0670, r == 0x0640: // Arabic vowels, hamza and stretching
	case r == 0x093C: // Devanagari nukta
	case r == ' ': // from the decomposition of a spacing accent
	default:
		return invisible(r) || unicode.Is(unicode.Variation_Selector, r)
	}
	return true
}

// digitValue relies on Unicode encoding every set of digits as a run from 0 to 9.
func digitValue(r rune) byte {
	first := r
	for unicode.IsDigit(first - 1) {
		first--
	}
	return byte((r - first) % 10)
}

// foldNumber gives "1,200", "1.200" and "1200" one form, and "3,5" and "3.5" another.
func foldNumber(word string) string {
	if !strings.ContainsAny(word, ".,") {
		return word
	}
	groups := strings.Split(strings.ReplaceAll(word, ",", "."), ".")
	var b strings.Builder
	for i, group := range groups {
		digits := len(group) - len(strings.TrimLeft(group, "0123456789"))
		if i > 0 && (digits != 3 || groups[0] == "0") {
			b.WriteByte('.')
		}
		b.WriteString(group)
	}
	return b.String()
}
