package claims

import (
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// CheckNumbers returns the first claim of text with a number that none of the
// sources has, or nil. Each text may be read in a language of its own.
func CheckNumbers(text *words.Text, sources ...*words.Text) *Claim {
	found := map[string]bool{} // or a long source would be searched again for each repeat
	for i := range text.Words {
		if !isFigure(text, i) {
			continue
		}
		phrase := text.Quote(words.Range{From: i, To: min(i+2, len(text.Words))})
		if !found[phrase] && !slices.ContainsFunc(sources, func(t *words.Text) bool { return hasAmount(t, text, i) }) {
			return &Claim{Range: text.SentenceOf(i), Fault: WrongNumber, At: i}
		}
		found[phrase] = true
	}
	return nil
}

// isFigure leaves out numbers in words that measure nothing, since each language
// has its own idioms with them.
func isFigure(t *words.Text, i int) bool {
	w := &t.Words[i]
	r, _ := utf8.DecodeRuneInString(t.Spelling(i))
	return w.Kind == words.Number && (unicode.IsDigit(r) || isMeasured(w) && w.Value > 1)
}

func hasAmount(source, text *words.Text, i int) bool {
	n := &text.Words[i]
	for at := source.First(n.Key); at >= 0; at = source.Next(at) {
		// "Percent" and "Prozent" are different words, so only units of known size are compared.
		if w := &source.Words[at]; !isMeasured(n) || !isMeasured(w) || words.SameNumber(n, w) {
			return true
		}
	}
	if source.Supports(source.All(), text, i) {
		return true
	}
	for at := range source.Words {
		if namesMonth(text, i, &source.Words[at]) || namesDecade(text, i, source, at) || namesDecade(source, at, text, i) {
			return true
		}
	}
	return false
}

func isMeasured(w *words.Word) bool { return w.Unit != nil && w.Unit.Value != 0 }

// namesMonth recognises March in "3月".
func namesMonth(t *words.Text, i int, month *words.Word) bool {
	return month.Is(words.Month) && month.Value == t.Words[i].Value && isBefore(t, i, "月")
}

// namesDecade recognises the 1980s in "80er", and in either part of "20世纪80年代".
func namesDecade(t *words.Text, i int, other *words.Text, j int) bool {
	if !t.IsDecade(i) {
		return false
	}
	year, part := t.Words[i].Value, other.Words[j].Value
	return part == math.Mod(year, 100) && (isBefore(other, j, "年代") || strings.HasSuffix(other.Spelling(j), "er")) ||
		part == math.Floor(year/100)+1 && isBefore(other, j, "世纪")
}

func isBefore(t *words.Text, i int, s string) bool {
	return strings.HasPrefix(strings.TrimLeft(t.Raw[t.Words[i].End:], " "), s)
}
