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
func Check(answer string, required, forbidden []string) (missing, present []string) {
	spellings := []string{plain(answer), plain(markup.Replace(answer))}
	for _, p := range required {
		if !slices.ContainsFunc(spellings, func(text string) bool { return containsWhole(text, plain(p)) }) {
			missing = append(missing, p)
		}
	}
	spellings = append(spellings, strings.ToLower(spellings[0]), strings.ToLower(spellings[1]))
	for _, p := range forbidden {
		if slices.ContainsFunc(spellings, func(text string) bool { return strings.Contains(text, plain(p)) }) {
			present = append(present, p)
		}
	}
	return missing, present
}

var (
	markup    = strings.NewReplacer("**", "", "`", "", `\_`, "_", `\*`, "*")
	invisible = strings.NewReplacer("’", "'", "\u2011", "-", "\u00ad", "", "\u200b", "")
)

// plain keeps a space at either end, with which a phrase can ask for a whole word.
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

// containsWhole finds "14 days" in neither "114 days" nor "0.14 days", and "$5" not in "$5.50".
func containsWhole(text, phrase string) bool {
	first, _ := utf8.DecodeRuneInString(phrase)
	last, _ := utf8.DecodeLastRuneInString(phrase)
	for from := 0; ; from++ {
		i := strings.Index(text[from:], phrase)
		if i < 0 {
			return false
		}
		from += i
		end := from + len(phrase)
		if (!isDigit(first) || !numberGoesOn(text, from-1, -1)) && (!isDigit(last) || !numberGoesOn(text, end, 1)) {
			return true
		}
	}
}

// numberGoesOn reports whether text has a digit at i, or a separator and a step further a digit.
func numberGoesOn(text string, i, step int) bool {
	at := func(i int) rune {
		if i < 0 || i >= len(text) {
			return ' '
		}
		return rune(text[i])
	}
	return isDigit(at(i)) || (at(i) == '.' || at(i) == ',') && isDigit(at(i+step))
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
