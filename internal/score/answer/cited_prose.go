package answer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

var listPattern = regexp.MustCompile(`^\d{1,3}(?:(?: ?[-–,&、和] ?|,? (?:and|or|to|through|und|et|y) )\d{1,3}\b)*`)

// numberedSource reads "passage 2", "Documents 1 and 3" or "doc2", given the offset of the first digit.
func (f *finder) numberedSource(line string, at, cited int, expected Certainty) int {
	digits := numberEnd(line, at)
	lead := strings.TrimSuffix(strings.TrimSuffix(line[:at], "#"), " ")
	if expected > 0 {
		lead = strings.TrimRight(line[:at], " _:#=-")
		if strings.HasSuffix(strings.ToLower(lastWord(strings.TrimSuffix(lead, "."))), "ref") {
			lead = strings.TrimSuffix(lead, ".")
		}
	}
	noun := sourceNoun(lead, expected > 0)
	if noun == "" || expected == 0 && len(lead) == at && !isIdeograph(firstRune(noun)) {
		return digits
	}
	if expected > 0 && cited > 0 && f.found[len(f.found)-1].Number == NoNumber && strings.EqualFold(noun, "chunk") {
		return digits // "fees.md, chunk 9" is a place in that file
	}
	start, list := len(lead)-len(noun), listPattern.FindString(within(line[at:]))
	if expected == 0 && !strings.HasSuffix(noun, "s") && !strings.HasSuffix(noun, "n") {
		list, _, _ = strings.Cut(list, ",") // "in passage 2, 40 people"
		list, _, _ = strings.Cut(list, " to ")
	}
	end := at + len(list)
	after := line[end:]
	next := firstRune(after)
	goesOn := isAlphanumeric(next) && !isIdeograph(next) || len(after) > 1 && strings.ContainsRune("._-/:", next) && (isLetter(after[1]) || isDigit(after[1]))
	if goesOn || precedesUnit(after) || strings.ContainsRune("-_/", lastRune(line[:start])) || expected == 0 && !citesByNumber(line[:start], noun, after) {
		return digits
	}
	n := len(f.found)
	f.numbers(line, start, end, list)
	if c := &f.found[n]; !c.InList && !strings.Contains(c.Text, " ") {
		if c.Names = []string{c.Text}; strings.Contains(c.Text, "-") {
			c.Certainty = Likely // "doc-17" is as often an ID
		}
	}
	return end
}

// sourceNoun returns the word for a context that text ends with, or "". The short forms count in brackets.
func sourceNoun(text string, short bool) string {
	noun := lastWord(text)
	if isIdeograph(lastRune(noun)) {
		if ws, _ := readWords(noun, nil); ws[len(ws)-1].is(source) {
			return ws[len(ws)-1].Of(noun)
		}
		return ""
	}
	noun = strings.TrimLeft(noun, "_")
	switch r := rolesOf(noun); {
	case r&source != 0 && (short || !strings.HasPrefix(strings.ToLower(noun), "text") && !strings.EqualFold(noun, "ref")):
	case short && (r&heading != 0 || noun == "S" || slices.Contains([]string{"src", "ctx", "id", "web", "file", "result"}, strings.ToLower(noun))):
	default:
		return ""
	}
	return noun
}

// citesByNumber tells "in document 2" and "Document 2 says" from "document 2 cases".
func citesByNumber(before, noun, after string) bool {
	if isIdeograph(firstRune(noun)) {
		return citesAt(before) || strings.ContainsRune("中，。的", firstRune(after))
	}
	previous := lastWord(strings.TrimRight(before, " *"))
	after = strings.TrimLeft(within(after), " *")
	next := rolesOf(after[:wordEnd(after, 0)])
	return strings.HasPrefix(strings.ToLower(noun), "passage") || certaintyInProse(before, "") > 0 || next&(saying|holding|unsaid) != 0 ||
		rolesOf(previous)&preposition != 0 && previous != "to" && (next != 0 || !isAlphanumeric(firstRune(after))) || previous == "" && unicode.IsUpper(firstRune(noun))
}

// originPattern matches "I found this in", "This comes from" and the dash before a quotation's source.
var originPattern = regexp.MustCompile(`(?i)(?:\bfound (?:this|that|it) in|\b(?:this|information|answer) (?:comes|came|is) from|^from:|^(?:> ?)?—)$`)

// placePattern matches the page that follows a file's name.
var placePattern = regexp.MustCompile(`^(?:, |\()(?:pp?\.|pages?) ?\d`)

// certaintyInProse tells by the words around a name whether it is cited: "according to X" and "X says"
// do, "see X" may, and "edit X" does not.
func certaintyInProse(before, after string) Certainty {
	const quotes = "`*_\"'“”<> "
	before = strings.TrimRight(before[max(0, len(before)-longestHeading):], quotes+"./")
	after = strings.TrimLeft(within(after), quotes)
	ws, _ := readWords(before, nil)
	for len(ws) > 0 && (ws[len(ws)-1].is(determiner|source|given) || ws[len(ws)-1].Of(before) == "file") {
		ws = ws[:len(ws)-1]
	}
	var last word
	if len(ws) > 0 && !strings.ContainsAny(before[ws[len(ws)-1].End:], ",.;!?") {
		last = ws[len(ws)-1]
	}
	switch next := after[:wordEnd(after, 0)]; {
	case last.is(referring) && last.is(citing):
		return Likely
	case last.is(citing) && !last.is(preposition) && last.Of(before) != "via":
		return Certain
	case last.is(preposition) && len(ws) > 1 && ws[len(ws)-2].is(saying|knowledge), last.is(citing) && len(ws) == 1, rolesOf(next)&saying != 0:
		return Likely // "as described in X", but also "the packages specified in requirements.txt"
	case originPattern.MatchString(before), placePattern.MatchString(after):
		return Likely
	}
	return 0
}
