package answer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// longestCitation bounds, in bytes, the search for a closing bracket.
const longestCitation = 300

var (
	// "1", "1, 3", "1-3", "^1"
	numbersPattern = regexp.MustCompile(`^\^?\d{1,3}(?:\s*[-–,;，、]\s*\^?[1-9]\d{0,2})*\^?$`)
	// "doc2", "citation:2", "^note", "4:0†source", "S1"
	labelPattern = regexp.MustCompile(`(?i)^(?:\^[\w-]+|.*†.*|(?:(?:doc(?:ument)?|source|src|ref|cite|citation|chunk|passage|context|ctx|kb|id|web|file|s)[ _:#=-]*\d[\w.:#-]{0,36}[,; ]*)+)$`)
	// "Okafor, 2021", "Okafor et al. 2021, p. 3", "Okafor & Lee, 2021a"
	authorPattern = regexp.MustCompile(`^(?:see |cf\. |vgl\. )?(\p{Lu}[\pL'’-]+)(?:,| et al\.?,?|(?:, \p{Lu}[\pL'’-]+)*,? (?:&|and|und) \p{Lu}[\pL'’-]+,?) (?:1[89]|20)\d\d[a-z]?(?:[,:] ?(?:pp?\. ?|S\. ?)?\d+(?:[-–]\d+)?)?$`)
	// What has the form of a citation and is more often a fact: "ref 48213", "Reference: AB-1234", "line 12", "Paris, 1889"
	valuePattern = regexp.MustCompile(`^(?:(?i:ref|reference|id)[.:]? #?[A-Z]{0,3}-?\d{4,}|(?:line|table) \d+|\pL+, 1(?:8\d|9[0-8])\d)$`)
)

// isMark reports whether the text in square brackets is a citation by its form alone.
func isMark(inner string) bool {
	return numbersPattern.MatchString(inner) && !strings.HasPrefix(inner, "0,") || labelPattern.MatchString(inner)
}

// isValue reports whether a bracket that looks like a citation is part of the sentence:
// "a[1]", "the range is [1, 3]", "not [3] days".
func isValue(before, inner, after string) bool {
	if !isDigit(inner[0]) && !strings.Contains(inner, ".") || strings.Contains(inner, "†") {
		return false
	}
	if before == "" {
		return precedesUnit(after) || strings.Trim(after, ". ") == "" && strings.Contains(inner, ",") // the whole answer is a list
	}
	if strings.HasSuffix(before, "]") || strings.HasSuffix(before, "] or ") {
		return true // the bracket before it was a value
	}
	if !strings.HasSuffix(before, " ") {
		name := lastWord(before)
		return name != "" && !isIdeograph(lastRune(name)) && !isDigit(name[0]) && (isIdentifier(name) || inner == "0" || strings.HasPrefix(after, " ="))
	}
	last := lastWord(before[:len(before)-1])
	previous := rolesOf(last)
	if strings.HasSuffix(before, "-"+last+" ") || strings.HasSuffix(before, "per "+last+" ") {
		previous = 0 // "sign-on [1]", "per key [1]"
	}
	return precedesUnit(after) || previous&(copula|determiner|preposition|negation|choice) != 0 && previous&(pronoun|yes) == 0 && !citesAt(before)
}

// citesAt reports whether text ends in words that a citation completes: "according to", "as stated in".
func citesAt(text string) bool {
	ws, _ := readWords(text[max(0, len(text)-24):], nil)
	n := len(ws)
	return n > 0 && ws[n-1].is(citing) && !ws[n-1].is(preposition) || n > 1 && ws[n-2].is(saying)
}

func precedesUnit(after string) bool {
	after = strings.TrimPrefix(after, " ")
	return strings.HasPrefix(after, "%") || after != "" && rolesOf(after[:wordEnd(after[:min(len(after), 16)], 0)])&unit != 0
}

// lastWord returns the word or identifier that text ends with, up to a length.
func lastWord(text string) string {
	text = text[max(0, len(text)-32):]
	return text[len(strings.TrimRightFunc(text, func(r rune) bool { return isAlphanumeric(r) || r == '_' })):]
}

// isIdentifier reports whether a word is more likely a variable than prose.
func isIdentifier(name string) bool {
	switch name {
	case "arr", "array", "args", "argv", "list", "items", "row", "rows", "values", "buf", "nums", "matrix", "grid", "vec", "str":
		return true
	}
	short := len(name) == 1 || len(name) == 2 && rolesOf(name) == 0 && strings.ToLower(name) == name
	return short || strings.Contains(name, "_") || unicode.IsLower(firstRune(name)) && strings.ContainsFunc(name, unicode.IsUpper)
}

// isExponent reports whether a raised number after this text is a power, as in m² and 10³.
func isExponent(before string) bool {
	base := lastWord(before)
	if base == "" || isIdeograph(lastRune(base)) {
		return false
	}
	if isDigit(base[len(base)-1]) {
		return !isYear(base)
	}
	base = strings.TrimLeft(base, "0123456789")
	return len(base) <= 2 && (rolesOf(base)&pronoun == 0) || slices.Contains([]string{"meter", "meters", "metre", "metres", "feet", "inch", "inches", "sec", "sin", "cos"}, base)
}

func isYear(s string) bool {
	return len(s) == 4 && strings.Trim(s, "0123456789") == "" && s >= "1800" && s < "2100"
}

// isCitation reports whether the text in round or square brackets only names a source.
// closes tells that the brackets end a clause.
func isCitation(inner string, closes bool) bool {
	if strings.Contains(inner, ";") {
		all := true
		for part := range strings.SplitSeq(inner, ";") {
			all = all && isCitation(strings.TrimSpace(part), closes)
		}
		if all {
			return true
		}
	}
	ws, _ := readWords(inner, nil)
	switch {
	case len(ws) == 0, valuePattern.MatchString(inner):
		return false
	case isSourceNote(inner, ws):
		return true
	case ws.only(citingWords|heading) && !ws.has(verb):
		i := ws.index(numbered)
		if i >= 0 && ws[i].is(source) || ws.has(citing) && ws.has(source|work|numbered) && !ws[0].is(preposition) || ws.only(heading) {
			return true
		}
		return closes && i >= 0 && !strings.HasPrefix(strings.ToLower(inner), "step")
	case !closes || !ws.has(figure|numbered):
		return false
	}
	if m := authorPattern.FindStringSubmatch(inner); m != nil {
		return rolesOf(m[1])&month == 0
	}
	// "Kettle manual, p. 12"
	return labelPattern.MatchString(inner) && len(inner) > 3 || ws[len(ws)-1].is(numbered) && ws[len(ws)-1].is(locator) && ws.has(work|source) && isTitle(inner, ws)
}

// isSourceNote recognises "Source: kettle manual, p. 12".
func isSourceNote(text string, ws words) bool {
	n := ws.run(heading)
	if n == 0 || !startsWithColon(text[ws[n-1].End:]) || valuePattern.MatchString(text) {
		return false
	}
	rest := strings.TrimLeft(text[ws[n-1].End:], ":： ")
	return isReference(rest, true) || isPath(rest)
}

// isPath recognises a site and a page of it, or a title of a few words: "Tallowdesk help, deleted projects".
func isPath(text string) bool {
	ws, l := readWords(text, nil)
	if len(ws) > longestTitle || ws.has(claiming|figure|glue) || !isTitle(text, ws) || strings.Contains(text, ". ") {
		return false
	}
	n := countTitle(text, ws, l)
	return n > 0 && (n == len(ws) || ws[n].parted) || len(ws) > 1 && len(ws) <= 4 && ws[0].capital && ws[1].capital
}

// isSourceHeading recognises the line above a list of sources.
func isSourceHeading(ws words) bool {
	return ws.has(heading) && ws.only(heading|given|source|determiner)
}

// isReference reports whether text names a document and asserts nothing. Where one is
// expected, a short title will do.
func isReference(text string, expected bool) bool {
	if len(text) > longestCitation {
		return false
	}
	ws, l := readWords(text, nil)
	if !isTitle(text, ws) || ws.has(promising) {
		return false
	}
	longest := 3 // words in lower case; more are likely a statement
	if l == chinese {
		longest *= 3
	}
	// What follows the name of a document is no part of it: "Kettle manual. Dogs travel free."
	lower, trailing, named, dated := 0, 0, -1, false
	for i, w := range ws {
		dated = dated || isYear(w.Of(text))
		if w.is(source|work|numbered) && named < 0 {
			named = i
		}
		if !w.capital && !w.is(citingWords|figure) {
			if lower++; named >= 0 {
				trailing++
			}
		}
	}
	switch {
	case dated && strings.Contains(text, "). "): // "Okafor, N. (2021). A title of some length."
		return true
	case lower > 1 && strings.Contains(text, ". ") && !ws.has(numbered):
		return false // more than one sentence
	case named >= 0 || dated:
		return lower <= longest && trailing < longest-1
	}
	return expected && (lower == 0 || len(ws) <= longest && lower < longest && !strings.ContainsAny(text, ".!。！"))
}

// isTitle reports whether words lack the signs of a statement: a verb, a negation or an amount.
func isTitle(text string, ws words) bool {
	for i, w := range ws {
		// A line this short may be taken for the wrong language.
		if !w.capital && (w.is(verb|negation) || w.Len() > 2 && rolesOf(w.Of(text))&copula != 0) || w.is(figure) && (!isDigit(text[w.Start]) || ws[i+1:].opensWith(unit)) {
			return false
		}
	}
	return true
}
