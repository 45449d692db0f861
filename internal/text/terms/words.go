// Package terms turns text in any language into the terms that a lexical index
// matches, with no language setting. [Words] finds the words and [Term] reduces
// each to its stem, both going by the script of the characters. [Relatedness]
// relates the terms that no stemmer brings together.
package terms

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

// Words yields the runs of letters and digits in text, as written. In a script
// that does not set words apart, such as Han or Thai, it yields each character
// with its marks, and each two of those that touch.
func Words(text string) iter.Seq[string] {
	return func(yield func(string) bool) {
		lastStart, lastEnd := -1, -1 // of the latest unspaced character
		for i := 0; i < len(text); {
			start := i
			c, size := classAt(text, i)
			switch c {
			case letter, digit:
				i = wordEnd(text, i+size, c)
			case unspaced:
				i = clusterEnd(text, i)
				if start == lastEnd && !yield(text[lastStart:i]) {
					return
				}
				lastStart, lastEnd = start, i
			default:
				i += size
				continue
			}
			if !yield(text[start:i]) {
				return
			}
		}
	}
}

// Unspaced reports whether word is of a script that does not set words apart.
// Such a word has no stem and no related terms.
func Unspaced(word string) bool {
	r, _ := utf8.DecodeRuneInString(word)
	return classOf(r) == unspaced
}

// wordEnd finds the end of a word that has reached i with a character of class
// last. "3.14" and "1,200" are one word each.
func wordEnd(text string, i int, last class) int {
	for i < len(text) {
		c, size := asciiClass[text[i]], 1
		if text[i] >= utf8.RuneSelf {
			c, size = classAt(text, i)
		}
		switch {
		case c == letter || c == digit:
			last = c
		case c == mark:
		case c == point && last == digit && inNumber(text[i:]):
		default:
			return i
		}
		i += size
	}
	return i
}

// inNumber reports whether the point or comma that begins text continues a
// number. The comma of "2008,2009" does not.
func inNumber(text string) bool {
	digits := 0
	for i := 1; i < len(text) && digits <= 3; digits++ {
		c, size := classAt(text, i)
		if c != digit {
			break
		}
		i += size
	}
	return digits > 0 && (digits <= 3 || text[0] == '.')
}

// clusterEnd finds the end of the unspaced character at i and of what cannot
// stand without it. No word begins or ends inside such a cluster.
func clusterEnd(text string, i int) int {
	last, size := utf8.DecodeRuneInString(text[i:])
	for i += size; i < len(text); i += size {
		var r rune
		r, size = utf8.DecodeRuneInString(text[i:])
		c := classOf(r)
		if c != mark && (c != unspaced || !bindsNext(last) && !bindsLast(r)) {
			break
		}
		last = r
	}
	return i
}

// bindsNext is true of the Thai and Lao vowels written before their consonant,
// and of the Khmer and Myanmar signs that stack the next one.
func bindsNext(r rune) bool {
	return 'เ' <= r && r <= 'ไ' || 'ເ' <= r && r <= 'ໄ' || r == '\u17D2' || r == '\u1039'
}

// bindsLast is true of the Thai and Lao vowels written after their consonant.
func bindsLast(r rune) bool {
	switch r {
	case 'ะ', 'า', 'ำ', 'ๅ', 'ະ', 'າ', 'ຳ':
		return true
	}
	return false
}

type class uint8

const (
	other class = iota
	letter
	digit
	point    // may stand inside a number
	mark     // belongs to the character before it
	unspaced // a letter of a script that does not set words apart
)

var asciiClass = func() (classes [256]class) {
	for b := range byte(utf8.RuneSelf) {
		switch {
		case 'a' <= b && b <= 'z', 'A' <= b && b <= 'Z':
			classes[b] = letter
		case '0' <= b && b <= '9':
			classes[b] = digit
		case b == '.', b == ',':
			classes[b] = point
		}
	}
	return classes
}()

// Korean has spaces, but its particles and compounds attach without one.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai,
	unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.Yi, unicode.Javanese, unicode.Balinese,
}

func classAt(text string, i int) (class, int) {
	if b := text[i]; b < utf8.RuneSelf {
		return asciiClass[b], 1
	}
	r, size := utf8.DecodeRuneInString(text[i:])
	return classOf(r), size
}

func classOf(r rune) class {
	switch {
	case r < utf8.RuneSelf:
		return asciiClass[r]
	case 0x4E00 <= r && r <= 0x9FFF, 0xAC00 <= r && r <= 0xD7A3: // most of Han and Hangul
		return unspaced
	case 'ก' <= r && r <= 'ะ', 'ぁ' <= r && r <= 'ゖ', 'ァ' <= r && r <= 'ヺ':
		return unspaced
	case 0x0400 <= r && r <= 0x047F: // most of Cyrillic
		return letter
	case r == 'ー', r == 'ｰ': // the long vowel of katakana, which Unicode gives no script
		return unspaced
	case r == 'ﾞ', r == 'ﾟ', 0x1160 <= r && r <= 0x11FF: // these compose with the letter before
		return mark
	case unicode.IsLetter(r):
		if r >= 0x0E00 && unicode.In(r, unspacedScripts...) {
			return unspaced
		}
		return letter
	case unicode.IsMark(r), invisible(r):
		return mark
	case unicode.IsDigit(r):
		return digit
	case unicode.IsNumber(r):
		if unicode.Is(unicode.Han, r) {
			return unspaced
		}
		return letter
	}
	return other
}

// invisible reports whether r only steers hyphenation or the joining of letters.
func invisible(r rune) bool { return r == '\u00AD' || r == '\u200C' || r == '\u200D' || r == '\u2060' }
