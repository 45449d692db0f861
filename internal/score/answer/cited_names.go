package answer

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

func (f *finder) roundBracket(line string, at int) int {
	inner, n := enclosed(line[at:])
	before, end := line[:at], at+n
	if last := lastRune(before); inner == "" || isAlphanumeric(last) && !isIdeograph(last) && (!strings.ContainsAny(inner, " .") || strings.ContainsAny(inner, `"'=`)) {
		return 0 // "f(x)"
	}
	closes := closesClause(line[end:])
	switch {
	case !strings.ContainsAny(inner, "0123456789.:：_/") && !strings.ContainsFunc(inner, unicode.IsUpper): // for speed: it names nothing
		return 0
	case !strings.ContainsFunc(inner, unicode.IsLetter), valuePattern.MatchString(inner):
		return 0
	case inner[0] == '[' && opensWithSource(inner) && closes:
		f.bracketed(line, at, end, Certain)
	case addressEnd(inner, 0) == len(inner):
		f.bracketed(line, at, end, Possible)
	case fileNameEnd(inner, 0, 0) == len(inner), areIDs(inner) && closes:
		f.bracketed(line, at, end, Likely)
	case isCitation(inner, closes):
		certainty := Certain
		if ws, _ := readWords(inner, nil); ws.opensWith(referring) || !ws.has(heading|citing|locator|source) && !authorPattern.MatchString(inner) {
			certainty = Likely // "(see fees.md)"
		}
		f.bracketed(line, at, end, certainty)
	case opensWithKey(inner), closes && strings.Contains(inner, " ") && namesDocument(inner, false):
		f.bracketed(line, at, end, Likely)
	default:
		return 0
	}
	return end
}

// opensWithKey reports whether text starts as "Source: ..." or "Document ID: ..." does.
func opensWithKey(text string) bool {
	ws, _ := readWords(text[:max(strings.IndexAny(text, ":："), 0)], nil)
	return ws.opensWith(heading|source|work) && ws.only(heading|source|work|locator)
}

// bracketed reads the brackets at line[start:end] as a reference. A sole citation is written with them.
func (f *finder) bracketed(line string, start, end int, certainty Certainty) {
	n, bracket := len(f.found), len(string(firstRune(line[start:])))
	f.reference(line, start+bracket, end-bracket, certainty)
	if len(f.found) == n+1 {
		c := &f.found[n]
		c.Text, c.Before, c.After = line[start:end], line[:start], line[end:]
	}
}

var sentenceEndPattern = regexp.MustCompile(`(?:[\pL\d]{4}|\.md|\.pdf|\.txt|\d|[\])])\. \p{Lu}|。|"}`)

// note reads "Source: fees.md, p. 3", given the offsets of the colon.
func (f *finder) note(line string, colon, start int) int {
	lead := strings.TrimRight(withoutCount(line[max(0, colon-longestHeading):colon]), "*_\" \u00a0\u202f")
	if last := lastWord(lead); rolesOf(strings.TrimLeft(last, "_"))&(heading|given|source) == 0 && !isIdeograph(lastRune(last)) && last != "used" {
		return 0
	}
	// The heading opens a clause, or has a capital: "open source: ..." is none.
	lead = lead[len(strings.TrimRightFunc(lead, func(r rune) bool { return unicode.IsLetter(r) || r == ' ' })):]
	certainty := headingCertainty(lead)
	if last := lastWord(lead); certainty == 0 && unicode.IsUpper(firstRune(last)) {
		certainty = min(headingCertainty(last), Likely)
	}
	if certainty == 0 {
		return 0
	}
	end := len(line)
	if m := sentenceEndPattern.FindStringIndex(line[start:]); m != nil {
		end = start + m[0] + strings.LastIndexAny(line[start+m[0]:start+m[1]], `.。"`)
	}
	if strings.HasPrefix(strings.ToLower(lastWord(lead)), "ref") && isID(strings.Trim(line[start:end], "*_# .")) {
		certainty = Likely // "Reference: AB-1234"
	}
	n := len(f.found)
	f.reference(line, start, end, certainty)
	if len(f.found) == n+1 && markerEnd(line) > 0 && colon < len("10. **Source**:") && f.found[n].Number == NoNumber && !strings.Contains(f.found[n].Text, ".") {
		f.found[n].Certainty = min(certainty, Likely) // one property among others: "- Source: coconut meat"
	}
	return end
}

// reference reads line[start:end], which is there to name sources.
func (f *finder) reference(line string, start, end int, certainty Certainty) {
	for part := range strings.SplitSeq(line[start:end], ";") {
		n := len(f.found)
		if list := strings.Trim(part, "*_ ."); numbersPattern.MatchString(list) && certainty == Certain && start+len(part) == end {
			f.numbers(part, 0, len(part), list)
		} else if f.scan(part, certainty); len(f.found) == n {
			f.titles(part, certainty)
		}
		for i := n; i < len(f.found); i++ {
			c := &f.found[i]
			if i+1 < len(f.found) && c.label != "" && f.found[i+1].Number == NoNumber && len(f.found[i+1].Before)-len(c.Before)-len(c.Text) <= len(": ") && !strings.HasPrefix(c.After, ",") {
				f.entries.add(c.label) // "[3] fees.md"
			}
			c.Before, c.After = line[:start+len(c.Before)], line[start+len(part)-len(c.After):]
			c.Text = strings.TrimSpace(c.Text)
		}
		start += len(part) + 1
	}
}

// titles reads a reference that has no file, address or number: a title, or some IDs.
func (f *finder) titles(text string, certainty Certainty) {
	const decoration = "*_`\"'“”„«»[]<>. "
	if len(text) > longestCitation {
		return
	}
	ws, _ := readWords(text, nil)
	// "Source:", "see the" and "document ID" are no part of the name, unless they are: "Source control".
	lead := 0
	for lead < len(ws)-1 && ws[lead].is(heading|citing|determiner|source|locator) && !ws[lead].is(numbered) && strings.ContainsRune(" :：*", firstRune(text[ws[lead].End:])) {
		lead++
	}
	if len(ws) == 0 {
		return
	}
	start := ws[lead].Start
	if _, rest, found := strings.Cut(text, ": "); found && areIDs(rest) {
		start = len(text) - len(rest)
	}
	name := strings.TrimRight(text[start:], decoration)
	if areIDs(name) {
		for _, m := range idPattern.FindAllStringIndex(name, -1) {
			f.add(text, start+m[0], start+m[1], Citation{Certainty: certainty, Number: NoNumber, Names: []string{name[m[0]:m[1]]}})
		}
		return
	}
	if ws.only(citingWords|heading|locator|negation|nothing|knowledge) && !ws.has(work|paper) || slices.Contains([]string{"", "none", "n/a"}, strings.ToLower(name)) {
		return // "the provided context", "p. 3"
	}
	if ws.only(citingWords|heading) || !isReference(name, true) && !isTitle(text, ws) {
		certainty = min(certainty, Likely)
	}
	c := Citation{Certainty: certainty, Number: NoNumber}
	for _, w := range ws[:lead+1] {
		c.Names = append(c.Names, strings.TrimRight(text[w.Start:], decoration))
	}
	f.add(text, ws[0].Start, start+len(name), c)
}

var idPattern = regexp.MustCompile(`[\pL\d][\pL\d_./:#-]*`)

// isID reports whether text could be a document's ID, and is no plain word: "kb-1042", "faq_returns".
func isID(text string) bool {
	return strings.ContainsAny(text, "0123456789_/") && !strings.Contains(text, " ") && idPattern.FindString(text) == text
}

func areIDs(list string) bool {
	for id := range strings.SplitSeq(list, ",") {
		if !isID(strings.Trim(id, "\"'` ")) {
			return false
		}
	}
	return true
}

// link reads a Markdown link. It is a sure citation only if its label or its place says so.
func (f *finder) link(line string, start, end int, label, address string, expected Certainty) {
	address, _, _ = strings.Cut(strings.Trim(address, "<>"), ` "`)
	c := Citation{Certainty: expected, Number: NoNumber, Address: address, Names: []string{label}}
	if expected == 0 {
		c.Certainty = max(certaintyInProse(line[:start], line[end:]), Possible)
		if isMark(label) || headingCertainty(label) == Certain || strings.Contains(label, ":") && isCitation(label, true) {
			c.Certainty = Certain
		}
	}
	if c.Certainty == Likely && strings.Contains(address, ":") {
		c.Certainty = Possible // "see [our prices](https://...)"
	}
	f.add(line, start, end, c)
}

// address reads a web address, given the offset of its "://".
func (f *finder) address(line string, at int, expected Certainty) int {
	start := max(0, at-len("https"))
	start += max(strings.Index(line[start:at], "http"), 0)
	end := addressEnd(line, start)
	if end <= at {
		return 0
	}
	if i := strings.IndexAny(line[start:end], "]\"`<|"); i > 0 {
		end = start + i
	}
	end = start + len(strings.TrimRight(line[start:end], "*_'.,"))
	if strings.Contains(line[start:end], "(") && strings.HasPrefix(line[end:], ")") {
		end++ // "/wiki/Go_(game)"
	}
	certainty := expected
	if expected == 0 {
		certainty = certaintyInProse(line[:start], line[end:])
	}
	if certainty == Likely {
		certainty = Possible // "see https://..."
	}
	if certainty > 0 {
		f.add(line, start, end, Citation{Certainty: certainty, Number: NoNumber, Address: line[start:end]})
	}
	return end
}

// longestFileName bounds, in bytes, the search for the start of a name.
const longestFileName = 160

// file reads a document's file name, given the offset of its last dot.
func (f *finder) file(line string, dot, cited int, expected Certainty) int {
	end := wordEnd(line, dot+1)
	if isIdeograph(firstRune(line[dot+1:])) || !isDocumentExtension(line[dot+1:end]) || end < len(line) && isDigit(line[end]) {
		return 0
	}
	from := max(cited, dot-longestFileName)
	// A name may have spaces, so it may start at several words. "Old Handbook.pdf" is not "Handbook.pdf".
	var starts []int
	for at := from; at < dot; at++ {
		if r := firstRune(line[at:]); isAlphanumeric(r) && startsName(line[from:at]) {
			starts = append(starts, at)
		}
	}
	if starts == nil {
		return end
	}
	c, start := Citation{Certainty: expected, Number: NoNumber}, starts[len(starts)-1]
	if gap := line[min(cited, start):start]; expected == 0 && cited > 0 && slices.Contains([]string{", ", " and ", ", and "}, gap) {
		c.Certainty = f.found[len(f.found)-1].Certainty // "according to a.md and b.md"
	} else if expected == 0 {
		c.Certainty = certaintyInProse(line[:start], line[end:])
	}
	for _, at := range starts {
		c.Names = append(c.Names, line[at:end])
	}
	if c.Certainty > 0 {
		f.add(line, start, end, c)
	}
	return end
}

// startsName reports whether a file's name may start after this text.
func startsName(before string) bool {
	trimmed := strings.TrimRight(before, `./\_`)
	switch last := lastRune(trimmed); {
	case trimmed == "":
		return true
	case last == ' ':
		previous := lastWord(strings.TrimSuffix(trimmed, " "))
		return !unicode.IsUpper(firstRune(previous)) || rolesOf(previous)&(glue|citing|preposition|determiner|heading|source) != 0 || previous == "File"
	case isIdeograph(last):
		return citesAt(before)
	default:
		return !isAlphanumeric(last) && !strings.ContainsRune("-%+&", last)
	}
}
