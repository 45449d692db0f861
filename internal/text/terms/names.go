package terms

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Pair is two terms that follow one another, in a camelCase name or in a phrase.
// Minor words between them do not count, so getUserById and "user id" share one.
type Pair [2]string

// longestName is the length in bytes past which mixed case is taken for encoded data.
const longestName = 80

// NamePairs returns the pairs in a word such as getUserById or HTTPServer. Other
// words have none, and neither have iPhone and YouTube, with one telling part each.
func NamePairs(word string) []Pair {
	if len(word) > longestName {
		return nil
	}
	parts := splitByCase(word)
	if parts == nil {
		return nil
	}
	if len(parts) == 2 && links(parts[0], parts[1]) {
		return []Pair{{Term(parts[0]), Term(parts[1])}}
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return utf8.RuneCountInString(part) == 1 || isFiller(part) })
	var pairs []Pair
	for i := 1; i < len(parts); i++ {
		pairs = append(pairs, Pair{Term(parts[i-1]), Term(parts[i])})
	}
	return pairs
}

// splitByCase returns the parts of a word in mixed case, and nil for any other.
func splitByCase(word string) []string {
	var parts []string
	var last rune
	start := 0
	for i, r := range word {
		if i > 0 && unicode.IsUpper(r) && (!unicode.IsUpper(last) || endsAcronym(word[start:i], word[i+utf8.RuneLen(r):])) {
			parts, start = append(parts, word[start:i]), i
		}
		last = r
	}
	if start == 0 || !strings.ContainsFunc(word, unicode.IsLower) {
		return nil
	}
	return append(parts, word[start:])
}

// endsAcronym reports whether the capital between before and after begins a new
// part. It does in HTTPServer and IUser, but not in OAuth or URLs.
func endsAcronym(before, after string) bool {
	lower := after[:len(after)-len(strings.TrimLeftFunc(after, unicode.IsLower))]
	return lower != "" && lower != "s" && (before == "I" || utf8.RuneCountInString(before) > 1)
}

// isFiller reports whether a word may stand between the two of a pair.
func isFiller(word string) bool {
	folded := Fold(word)
	return minorWords()[folded] && !isAcronym(word) || folded == "their" || folded == "his" || folded == "her"
}

// links reports whether two words are a pair although one is minor, as in isEmpty and sortBy.
func links(first, second string) bool {
	switch {
	case slices.Contains([]string{"is", "to", "on", "from"}, Fold(first)):
		return !isFiller(second)
	case slices.Contains([]string{"by", "of", "with"}, Fold(second)):
		return !isFiller(first)
	}
	return false
}

// maxFillers is how many words may stand between the two of a pair, as in "user by their id".
const maxFillers = 2

// PhrasePairs yields the pairs that the words of text make. None reaches across
// the end of a clause.
func PhrasePairs(text string) iter.Seq[Pair] {
	return func(yield func(Pair) bool) {
		var last, telling string // the latest word of the clause, and the latest term that is no filler
		fillers, rest := 0, text
		for word := range Words(text) {
			if Unspaced(word) {
				last, telling = "", ""
				continue
			}
			var between string
			between, rest, _ = strings.Cut(rest, word)
			if between != "." && strings.ContainsAny(between, ".,;:?!") {
				last, telling = "", ""
			}
			if last != "" && links(last, word) && !yield(Pair{Term(last), Term(word)}) {
				return
			}
			if last = word; isFiller(word) {
				fillers++
				continue
			}
			term := Term(word)
			if telling != "" && fillers <= maxFillers && !yield(Pair{telling, term}) {
				return
			}
			telling, fillers = term, 0
		}
	}
}
