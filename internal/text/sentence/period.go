package sentence

import (
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	maxWord = 32  // bytes of a word that are worth reading
	maxLine = 240 // bytes searched for a line's ends, or for a capital
)

// endsSpacedSentence decides on the ambiguous marks: . ! ? and the ellipsis.
// The mark is at i, and whatever closes the sentence runs to end.
func endsSpacedSentence(text string, i, end int) bool {
	if next := firstRune(text[end:]); !unicode.IsSpace(next) {
		// Chinese and Japanese are often typed with ASCII marks.
		return text[i] < utf8.RuneSelf && unspaced(lastRune(text[:i])) && (unspaced(next) || text[i] != '.')
	}
	rest := strings.TrimLeftFunc(after(text, end, maxLine), unicode.IsSpace)
	if strings.HasPrefix(rest, ".") && !unicode.IsLetter(firstRune(rest[1:])) { // ". . ."
		return false
	}
	next := firstWord(rest)
	if text[i] == '.' {
		if ends, known := afterShortForm(text, i, next); known {
			return ends
		}
	}
	// A small letter continues the sentence, unless the text has no capitals at all.
	if unicode.IsLower(firstRune(next)) && !strings.ContainsFunc(next, upperOrDigit) {
		return !hasCapital(before(text, i, maxLine))
	}
	return true
}

// afterShortForm decides on a full stop at i that follows an abbreviation, an
// initial or an ordinal. Next is the word after it.
func afterShortForm(text string, i int, next string) (ends, known bool) {
	word := lastWord(text[:i])
	if word == "" || word[len(word)-1] == '.' {
		return false, false
	}
	lead := before(text, i-len(word), maxWord)
	if len(word) <= 3 && strings.Trim(word, "0123456789") == "" {
		return false, ordinal(lead, next)
	}
	capital := unicode.IsUpper(firstRune(word))
	switch abbreviation(word) {
	case prefix:
		return false, true
	case title:
		if capital || !unicode.IsUpper(firstRune(next)) {
			return opensSentence(next), true
		}
	case numbering:
		return false, unicode.IsDigit(firstRune(next)) || unicode.IsLower(firstRune(next)) || capital && label(next)
	case suffix:
		return opensSentence(next) || !capital && unicode.IsUpper(firstRune(next)) && !followsTime(next), true
	}
	if initials(word) && !strings.HasSuffix(lead, "'") && !strings.HasSuffix(lead, "’") {
		return opensSentence(next), true
	}
	return false, false
}

// ordinal reports whether a short number with a full stop is a list marker or
// a German ordinal, given the text before it and the word after.
func ordinal(lead, next string) bool {
	lead = strings.TrimRight(lead, " \t#*>")
	if lead == "" || strings.HasSuffix(lead, "\n") || germanDateWord(next) {
		return true
	}
	if rest, ok := strings.CutSuffix(lead, "."); ok { // a list within a line, or else "Fig. 2."
		word := lastWord(rest)
		return abbreviation(word) == none && !initials(word)
	}
	return (strings.HasSuffix(lead, ":") || germanArticle(lastWord(lead))) && !opensSentence(next)
}

// label reports whether word numbers something without being a number, as "IV"
// and "S2" do. "I" is left out.
func label(word string) bool {
	return len(word) > 1 && (strings.Trim(word, "IVXL") == "" || unicode.IsDigit(rune(word[1])))
}

// initials reports whether word looks like "J", "U.S" or "Ph.D".
func initials(word string) bool {
	if r, w := utf8.DecodeRuneInString(word); w == len(word) {
		return unicode.IsUpper(r) || unicode.IsLower(r) || unicode.Is(unicode.Arabic, r)
	}
	if !strings.Contains(word, ".") {
		return false
	}
	for part := range strings.SplitSeq(word, ".") {
		if n := utf8.RuneCountInString(part); n == 0 || n > 2 || strings.ContainsFunc(part, unicode.IsDigit) {
			return false
		}
	}
	return true
}

func hasCapital(s string) bool {
	for i := len(s) - 1; i >= 0; i-- {
		if b := s[i]; b-'A' < 26 || b >= 0xc3 && unicode.IsUpper(firstRune(s[i:])) {
			return true
		}
	}
	return false
}

func upperOrDigit(r rune) bool { return unicode.IsUpper(r) || unicode.IsDigit(r) }

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r)
}

// firstWord returns the word that s begins with, past any opening quotes.
func firstWord(s string) string {
	s = strings.TrimLeftFunc(after(s, 0, maxWord), unicode.IsPunct)
	return s[:len(s)-len(strings.TrimLeftFunc(s, inWord))]
}

// lastWord returns the word that s ends with, inner full stops included.
func lastWord(s string) string {
	s = before(s, len(s), maxWord)
	return s[len(strings.TrimRightFunc(s, func(r rune) bool { return r == '.' || inWord(r) })):]
}
