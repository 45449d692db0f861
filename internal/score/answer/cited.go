package answer

import "strings"

// Citations returns what stands in the square brackets that cite by number.
func Citations(text string) []string {
	var found []string
	for at := range len(text) {
		if text[at] != '[' {
			continue
		}
		if inner, n := enclosed(text[at:]); numbersPattern.MatchString(inner) && !isValue(text[:at], inner, text[at+n:]) {
			found = append(found, strings.Trim(inner, "^"))
		}
	}
	return found
}
