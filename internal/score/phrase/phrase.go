// Package phrase looks for exact phrases in an answer.
//
// A phrase is matched as it is written, also inside a word, apart from what a
// reader does not see as a difference: the kind and amount of white space, the
// shape of an apostrophe, Unicode composition, and Markdown's bold and code marks.
package phrase

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// Check returns the required phrases that the answer lacks, and the forbidden
// ones that it has. Where in doubt it is strict: a required number must not be
// part of a longer one, and a forbidden phrase with no capitals is found in any case.
// A space at either end of a phrase stands for the edge of a word.
func Check(answer string, required, forbidden []string) (missing, present []string) {
	spellings := []string{plain(answer), plain(markup.Replace(answer))}
	for _, p := range required {
		if !slices.ContainsFunc(spellings, func(text string) bool { return contains(text, plain(p), true) }) {
			missing = append(missing, p)
		}
	}
	spellings = append(spellings, strings.ToLower(spellings[0]), strings.ToLower(spellings[1]))
	for _, p := range forbidden {
		if slices.ContainsFunc(spellings, func(text string) bool { return contains(text, plain(p), false) }) {
			present = append(present, p)
		}
	}
	return missing, present
}

var (
	markup    = strings.NewReplacer("**", "", "`", "", `\_`, "_", `\*`, "*")
	invisible = strings.NewReplacer("’", "'", "\u2011", "-", "\u00ad", "", "\u200b", "")
)

func plain(text string) string {
	var b strings.Builder
	afterSpace := false
	for _, r := range invisible.Replace(norm.NFC.String(text)) {
		space := unicode.IsSpace(r)
		if !space {
			b.WriteRune(r)
		} else if !afterSpace {
			b.WriteByte(' ')
		}
		afterSpace = space
	}
	return b.String()
}

// contains, with wholeNumbers, finds "14 days" in neither "114 days" nor "0.14 days", and "$5" not in "$5.50".
func contains(text, phrase string, wholeNumbers bool) bool {
	wordStart, wordEnd := strings.HasPrefix(phrase, " "), strings.HasSuffix(phrase, " ")
	phrase = strings.Trim(phrase, " ")
	for from := 0; phrase != ""; from++ {
		i := strings.Index(text[from:], phrase)
		if i < 0 {
			break
		}
		from += i
		end := from + len(phrase)
		before, _ := utf8.DecodeLastRuneInString(text[:from])
		after, _ := utf8.DecodeRuneInString(text[end:])
		inWord := wordStart && isAlphanumeric(before) || wordEnd && isAlphanumeric(after)
		inNumber := numberGoesOn(text, from, -1) || numberGoesOn(text, end-1, 1)
		if !inWord && (!wholeNumbers || !inNumber) {
			return true
		}
	}
	return false
}

// numberGoesOn reports whether the digit at i has another a step away, or two with a separator between.
func numberGoesOn(text string, i, step int) bool {
	is := func(i int, chars string) bool {
		return 0 <= i && i < len(text) && strings.IndexByte(chars, text[i]) >= 0
	}
	const digits = "0123456789"
	return is(i, digits) && (is(i+step, digits) || is(i+step, ".,") && is(i+2*step, digits))
}

func isAlphanumeric(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
