package tokenizer

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// commonSeparators may end a word, depending on the tokenizer.
const commonSeparators = " \n\t,，。"

// cutAfter returns an offset from size on, such that the tokens of the text before
// it are the first tokens of the whole text. That holds between a visible character
// and a separator. After white space it may not, since runs of it are merged.
func (t *Tokenizer) cutAfter(text string, size int) int {
	for at := size; at < len(text); at++ {
		next := strings.IndexAny(text[at:], t.separators)
		if next < 0 {
			break
		}
		at += next
		if r, _ := utf8.DecodeLastRuneInString(text[:at]); unicode.In(r, unicode.L, unicode.N, unicode.P) {
			return at
		}
	}
	return len(text)
}

// findSeparators returns the common separators that end a word for this tokenizer,
// and that none of the phrases, which it looks for in a text, could reach across.
func (t *Tokenizer) findSeparators(phrases []string) string {
	firstWord := func(text string) (first string) {
		t.words(t.normalize(text), func(word string) bool {
			first = word
			return false
		})
		return first
	}
	var found string
	for _, separator := range strings.Split(commonSeparators, "") {
		probe := "a" + separator + "a"
		normalized := strings.Trim(t.normalize(probe), "a")
		reachesAcross := func(phrase string) bool {
			_, width := utf8.DecodeRuneInString(phrase)
			return strings.ContainsAny(phrase[width:], separator+normalized)
		}
		if firstWord(probe) == firstWord("a") && !slices.ContainsFunc(phrases, reachesAcross) {
			found += separator
		}
	}
	return found
}
