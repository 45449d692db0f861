package claims

import (
	"math"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/words"
)

// CheckNumbers returns the first claim of text with a number that none of the
// sources has, or nil. Each text may be read in a language of its own.
func CheckNumbers(text *words.Text, sources ...*words.Text) *Claim {
	for i := range text.Words {
		if inDigits(text, i) && !slices.ContainsFunc(sources, func(t *words.Text) bool { return hasAmount(t, text, i) }) {
			return &Claim{Range: text.SentenceOf(i), Fault: WrongNumber, At: i}
		}
	}
	return nil
}

// inDigits leaves out numbers in words, which each language uses in its own idioms.
func inDigits(t *words.Text, i int) bool {
	r, _ := utf8.DecodeRuneInString(t.Spelling(i))
	return t.Words[i].Kind == words.Number && unicode.IsDigit(r)
}

// hasAmount goes by value where the units have no common measure: "percent"
// and "Prozent" are different words.
func hasAmount(source, text *words.Text, i int) bool {
	n := &text.Words[i]
	return source.Has(n.Key) || source.Backs(source.All(), text, i) || slices.ContainsFunc(source.Words, func(w words.Word) bool {
		return w.Is(words.Month) && w.Value == n.Value || namesDecade(n, &w) || namesDecade(&w, n)
	})
}

// namesDecade recognises the 1980s in either part of "20th century, 80s", as Chinese puts it.
func namesDecade(year, part *words.Word) bool {
	if !year.IsYear() || math.Mod(year.Value, 10) != 0 || part.Kind != words.Number {
		return false
	}
	return part.Value == math.Mod(year.Value, 100) || part.Value == math.Floor(year.Value/100)+1
}
