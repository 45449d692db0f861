package answer

import "unicode"

// IsEnglish is false only on good evidence of another language or script. A text too short
// to tell, or all names and figures, counts as English.
func IsEnglish(text string) bool {
	latin, other := 0, 0
	for _, r := range text {
		switch {
		case unicode.Is(unicode.Latin, r):
			latin++
		case isIdeograph(r):
			other += 3 // it stands for about as many letters
		case unicode.IsLetter(r):
			other++
		}
	}
	if other > max(latin, 3) {
		return false
	}
	own, foreign, unknown := 0, 0, 0
	for i, w := range scanWords(text, nil) {
		switch form := w.Of(text); {
		case w.is(figure|numbered) || w.Len() == 1 || i > 0 && w.capital: // a name is no evidence
		case w.entry != nil && w.entry.roles[english] != 0:
			own++
		case w.entry != nil && rolesOf(form) != 0, !w.capital && hasAccent(form):
			foreign++
		default:
			unknown++
		}
	}
	// Prose in a language without a word list shows by how few of its words are English.
	const longestWithoutEnglish = 12
	return (foreign < 2 || foreign <= own) && unknown+foreign <= longestWithoutEnglish*(own+1)
}

func hasAccent(word string) bool {
	for _, r := range word {
		if r > unicode.MaxASCII && unicode.Is(unicode.Latin, r) {
			return true
		}
	}
	return false
}
