package answer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
)

// startsCitation holds the bytes at which scan looks closer.
var startsCitation = func() (set [256]bool) {
	for _, b := range []byte("[(<`:.0123456789\xc2\xe2\xe3\xee\xef") {
		set[b] = true
	}
	return set
}()

// scan finds the citations in a line. expected is 0 in prose, and otherwise tells that the text is there to name sources.
func (f *finder) scan(line string, expected Certainty) {
	// Text before cited is part of an earlier citation.
	for at, cited := 0, 0; at < len(line); {
		if !startsCitation[line[at]] {
			at++
			continue
		}
		n, end := len(f.found), 0
		switch r, size := utf8.DecodeRuneInString(line[at:]); {
		case r == '`' && expected == 0:
			end = f.code(line, at)
		case r == '[' || r == '【' || r == '［' || r == '〔':
			end = f.squareBracket(line, at, cited, expected)
		case (r == '(' || r == '（') && expected == 0:
			end = f.roundBracket(line, at)
		case r == '<':
			end = f.tag(line, at)
		case isSuperscript(r):
			end = len(line) - len(strings.TrimLeftFunc(line[at:], func(r rune) bool { return isSuperscript(r) || r == '˒' }))
			if isRaisedMark(line[:at], line[end:]) {
				f.numbers(line, at, end, lowered(line[at:end]))
			}
		case r == '\ue200':
			end = f.hostedMark(line, at)
		case strings.HasPrefix(line[at:], "://"):
			end = f.address(line, at, expected)
		case (r == ':' || r == '：') && expected == 0:
			end = f.note(line, at, at+size)
		case r == '.':
			end = f.file(line, at, cited, expected)
		case isDigit(line[at]):
			end = f.numberedSource(line, at, expected)
		}
		if at = max(end, at+1); len(f.found) > n {
			cited = at
		}
	}
}

// Each of the following reads what starts at an offset, and returns where to go on, or 0 for the next byte.

func (f *finder) code(line string, at int) int {
	inner, n := codeSpan(line[at:])
	start := at + (n-len(inner))/2
	if name, _, found := strings.Cut(inner, ":"); found && headingCertainty(name) > 0 && unicode.IsUpper(firstRune(name)) {
		f.note(line[:start+len(inner)], start+len(name), start+len(name)+1) // but `source: a.md` is YAML
	} else if inner != "" && fileNameEnd(inner, 0, 0) == len(inner) {
		return start // "as `fees.md` says"
	}
	return at + n
}

// widePattern matches the numbers that numbersPattern leaves alone: "0, 2", "1-5000", "1 and 2".
var widePattern = regexp.MustCompile(`^(?:0(?:, ?\d\d?)+|[1-9]\d? ?[-–] ?[1-9]\d{3,}|\d\d?(?:, \d\d?)*,? (?:and|&) \d\d?)$`)

// pagePattern matches a mark with a place in its source: "2, p. 4".
var pagePattern = regexp.MustCompile(`^(\d{1,3}), (?:pp?\.|pages?|section|§) ?\d[\d.–-]*$`)

func (f *finder) squareBracket(line string, at, cited int, expected Certainty) int {
	inner, n := enclosed(line[at:])
	if n == 0 {
		return 0
	}
	address, linkLength := linkTarget(line[at+n:])
	end, label := at+n+linkLength, strings.Trim(inner, `[]\ `)
	before, after := strings.TrimSuffix(line[:at], `\`), line[end:]
	follows := cited > 0 && len(before)-cited <= len(", and ") // "[1][2]", "[1] or [2]"
	switch {
	case label == "" || linkLength > 0 && strings.HasSuffix(before, "!"):
	case address != "" && address[0] != '#':
		f.link(line, at, end, label, address, expected)
	case strings.Contains(label, "†"):
		f.daggerMark(line, at, end, label)
	case numbersPattern.MatchString(label) && !strings.HasPrefix(label, "0,") || widePattern.MatchString(label):
		n := len(f.found)
		if expected > 0 || follows || label[0] == '^' || line[at] != '[' || !isValue(before, label, after) && !namesValue(before, label, after) {
			f.numbers(line, at, end, label)
		} else if mayBeMark(before, label, after) {
			number, _ := strconv.Atoi(label)
			c := f.add(line, at, end, Citation{Certainty: Certain, Number: number})
			c.label, c.doubtful = label, true
		}
		if expected == 0 && strings.HasPrefix(label, "0,") {
			for i := n; i < len(f.found); i++ {
				f.found[i].Certainty = Possible // as often an interval
			}
		}
	case pagePattern.MatchString(label):
		f.numbers(line, at, end, pagePattern.FindStringSubmatch(label)[1])
	case label[0] == '^':
		f.marks.add(label[1:])
		f.add(line, at, end, Citation{Certainty: Likely, Number: NoNumber, Names: []string{label[1:]}}).label = label[1:]
	case expected > 0:
		return 0
	case isMark(label) || isCitation(label, true) && (follows || !awaitsValue(strings.TrimSpace(before)) || citesAt(before) || strings.ContainsAny(label, ":：")):
		f.bracketed(line, at, at+n, Certain)
	case follows || citesAt(before) || !isAlphanumeric(lastRune(before)) && !awaitsValue(strings.TrimSpace(before)) && closesClause(after), areIDs(label), opensWithKey(label):
		f.bracketed(line, at, at+n, Likely)
	default:
		return 0
	}
	return end
}

// valueNouns come before numbers in brackets that are data.
var valueNouns = strings.Fields("range interval array list vector tuple shape slice bounds indices values returns returned equals becomes prints yields")

// namesValue recognises the values that isValue does not: "the range [1, 5]", "x = [2]", "hosts[3].name", "[0-9]+".
func namesValue(before, inner, after string) bool {
	if citesAt(before) {
		return false
	}
	before = strings.TrimRight(before, " ")
	return strings.ContainsAny(inner, ",-–") && slices.Contains(valueNouns, strings.ToLower(lastWord(before))) || inner == "0-9" ||
		strings.ContainsRune("=∈[{", lastRune(before)) || strings.HasPrefix(after, "{") || len(after) > 1 && after[0] == '.' && after[1]-'a' < 26
}

// mayBeMark reports whether what reads as a value could be a mark: "on your iPhone[2].", "if you want to [2].".
func mayBeMark(before, inner, after string) bool {
	last := lastWord(strings.TrimSuffix(before, " "))
	if strings.Trim(inner, "0123456789") != "" || !closesClause(after) || last == "" || rolesOf(last)&choice != 0 {
		return false
	}
	return strings.HasSuffix(before, " ") || !strings.Contains(last, "_") && strings.ContainsFunc(last, unicode.IsUpper)
}

// isRaisedMark tells a footnote's number from a power, an isotope (¹⁴C), a charge (Ca²⁺) and a fraction (¹⁄₂).
func isRaisedMark(before, after string) bool {
	next := firstRune(after)
	return !isExponent(before) && !strings.ContainsRune("⁻⁺)", lastRune(before)) && !strings.ContainsRune("⁺⁻⁄/", next) && (!isAlphanumeric(next) || isIdeograph(next))
}

var rangePattern = regexp.MustCompile(`(\d+)(?:\s*(?:[-–]|to|through)\s*\^?(\d+))?`)

// longestRange is the most numbers that a range stands for. A longer one cites its two ends.
const longestRange = 20

// numbers records a citation for each number of a list, such as "1, 3-5".
func (f *finder) numbers(line string, start, end int, list string) {
	var numbers []int
	for _, m := range rangePattern.FindAllStringSubmatch(list, -1) {
		first, _ := strconv.Atoi(m[1]) // too many digits give the largest int
		numbers = append(numbers, first)
		if m[2] != "" {
			last, _ := strconv.Atoi(m[2])
			for between := 1; last-first < longestRange && between < last-first; between++ {
				numbers = append(numbers, first+between)
			}
			numbers = append(numbers, last)
		}
	}
	for _, n := range numbers {
		c := f.add(line, start, end, Citation{Certainty: Certain, Number: n, InList: len(numbers) > 1})
		c.label = strconv.Itoa(n)
		f.marks.add(c.label)
	}
}

// daggerMark reads 【3†source】 and 【4:0†fees.md】, which is result 0 of message 4.
func (f *finder) daggerMark(line string, start, end int, label string) {
	index, name, _ := strings.Cut(label, "†")
	c := Citation{Certainty: Certain, Number: NoNumber, FromZero: strings.Contains(index, ":")}
	if n, err := strconv.ParseUint(index[strings.IndexByte(index, ':')+1:], 10, 16); err == nil {
		c.Number = int(n)
	}
	if name, _, _ = strings.Cut(name, "†"); strings.Contains(name, ".") {
		c.Names = []string{name}
	}
	if c.Number != NoNumber || c.Names != nil {
		f.add(line, start, end, c)
	}
}

var hostedPattern = regexp.MustCompile(`turn\d+(?:file|search)(\d{1,3})`)

// hostedMark reads the marks that some hosted models enclose in private characters.
func (f *finder) hostedMark(line string, at int) int {
	inner, _, _ := strings.Cut(within(line[at:]), "\ue201")
	for _, m := range hostedPattern.FindAllStringSubmatchIndex(inner, -1) {
		n, _ := strconv.Atoi(inner[m[2]:m[3]])
		f.add(line, at+m[0], at+m[1], Citation{Certainty: Certain, Number: n, FromZero: true})
	}
	return at + len(inner)
}

func (f *finder) tag(line string, at int) int {
	rest := within(line[at:])
	m := tagPattern.FindStringSubmatch(rest)
	if m == nil {
		return 0
	}
	start := at + len(m[0])
	inner, _, closed := strings.Cut(rest[len(m[0]):], "</"+m[1]+">")
	end := start + len(inner) + len("</>") + len(m[1])
	switch name := strings.ToLower(m[1]); {
	case !closed:
	case name == "code", name == "sup" && numbersPattern.MatchString(inner) && !isRaisedMark(line[:at], line[end:]):
		return end
	case name == "sup" && numbersPattern.MatchString(inner):
		f.numbers(line, at, end, inner)
		return end
	case name == "sup":
		f.scan(inner, Certain)
		return end
	case slices.Contains([]string{"cite", "ref", "source", "citation"}, name):
		f.reference(line, start, start+len(inner), Certain)
		return end
	}
	return start
}

var listPattern = regexp.MustCompile(`^\d{1,3}(?:(?: ?[-–,&、和] ?|,? (?:and|or|to|through|und|et|y) )\d{1,3}\b)*`)

// numberedSource reads "passage 2", "Documents 1 and 3" or "doc2", given the offset of the first digit.
func (f *finder) numberedSource(line string, at int, expected Certainty) int {
	digits := numberEnd(line, at)
	lead := strings.TrimSuffix(strings.TrimSuffix(line[:at], "#"), " ")
	if expected > 0 {
		lead = strings.TrimRight(line[:at], " _:#=-")
	}
	noun := sourceNoun(lead, expected > 0)
	if noun == "" || expected == 0 && len(lead) == at && !isIdeograph(firstRune(noun)) {
		return digits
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
	case short && (r&heading != 0 || noun == "S" || slices.Contains([]string{"src", "ctx", "web", "file", "result"}, strings.ToLower(noun))):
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
