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
				f.numbers(line, at, end, plainDigits(line[at:end]))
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
			end = f.numberedSource(line, at, cited, expected)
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
	end, label := at+n+linkLength, plainDigits(strings.Trim(inner, `[]\ `))
	before, after := strings.TrimSuffix(line[:at], `\`), line[end:]
	gap := before[min(cited, len(before)):]
	follows := cited > 0 && len(gap) <= len(", and ") && f.found[len(f.found)-1].Certainty == Certain // "[1][2]", "[1] or [2]"
	switch {
	case label == "" || linkLength > 0 && strings.HasSuffix(before, "!"):
	case address != "" && address[0] != '#':
		f.link(line, at, end, label, address, expected)
	case strings.Contains(label, "†"):
		f.daggerMark(line, at, end, label)
	case numbersPattern.MatchString(label) && !strings.HasPrefix(label, "0,") || widePattern.MatchString(label):
		n := len(f.found)
		if expected > 0 || follows || label[0] == '^' || line[at] != '[' || strings.HasSuffix(before, ". ") || !isValue(before, label, after) && !namesValue(before, label, after) {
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
		f.numbers(line, at, end, pagePattern.ReplaceAllString(label, "$1"))
	case label[0] == '^':
		f.marks.add(label[1:])
		f.add(line, at, end, Citation{Certainty: Likely, Number: NoNumber, Names: []string{label[1:]}}).label = label[1:]
	case expected > 0 && strings.Trim(within(gap), ", ") == "" && closesClause(after):
		f.bracketed(line, at, at+n, expected) // "Sources: [Returns], [Fees]"
	case expected > 0:
		return 0
	case isMark(strings.Replace(label, ". ", " ", 1)) || isCitation(label, true) && (follows || !awaitsValue(strings.TrimSpace(before)) || citesAt(before) || strings.ContainsAny(label, ":：")):
		f.bracketed(line, at, at+n, Certain)
	case follows || citesAt(before) || !isAlphanumeric(lastRune(before)) && !awaitsValue(strings.TrimSpace(before)) && closesClause(after), areIDs(label), opensWithKey(label):
		f.bracketed(line, at, at+n, Likely)
	default:
		return 0
	}
	return end
}

// valueNouns come before numbers in brackets that are data.
var valueNouns = strings.Fields("range interval array list vector tuple shape slice bounds indices values returns returned equals becomes prints yields gives")

// namesValue recognises the values that isValue does not: "the range [1, 5]", "x = [2]", "hosts[3].name", "[0-9]+".
func namesValue(before, inner, after string) bool {
	if citesAt(before) {
		return false
	}
	if slices.Contains([]string{"data", "result", "results"}, lastWord(before)) && !closesClause(after) {
		return true
	}
	before = strings.TrimRight(before, " ")
	return strings.ContainsAny(inner, ",-–") && slices.Contains(valueNouns, strings.ToLower(lastWord(before))) || inner == "0-9" ||
		strings.ContainsRune("=∈+[{", lastRune(before)) || strings.HasPrefix(after, "{") || len(after) > 1 && after[0] == '.' && after[1]-'a' < 26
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
	isArea := slices.Contains([]string{"mile", "yard", "kilometre", "kilometer"}, strings.TrimSuffix(lastWord(before), "s"))
	return !isArea && !isExponent(before) && !strings.ContainsRune("⁻⁺)", lastRune(before)) && !strings.ContainsRune("⁺⁻⁄/", next) && (!isAlphanumeric(next) || isIdeograph(next))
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

var attributePattern = regexp.MustCompile(`\s(?:source|doc|id|file|url)="([^"]+)"`)

func (f *finder) tag(line string, at int) int {
	rest := within(line[at:])
	m := tagPattern.FindStringSubmatch(rest)
	if m == nil {
		return 0
	}
	start := at + len(m[0])
	inner, _, closed := strings.Cut(rest[len(m[0]):], "</"+m[1]+">")
	end := start + len(inner) + len("</>") + len(m[1])
	name := strings.ToLower(m[1])
	cites := slices.Contains([]string{"cite", "ref", "source", "citation"}, name)
	switch value := attributePattern.FindStringSubmatchIndex(m[0]); {
	case cites && value != nil:
		f.reference(line, at+value[2], at+value[3], Certain)
	case !closed:
	case name == "code", name == "sup" && numbersPattern.MatchString(inner) && !isRaisedMark(line[:at], line[end:]):
		return end
	case name == "sup" && numbersPattern.MatchString(inner):
		f.numbers(line, at, end, inner)
		return end
	case name == "sup":
		f.scan(inner, Certain)
		return end
	case cites && !strings.Contains(m[0], "="):
		f.reference(line, start, start+len(inner), Certain)
		return end
	}
	return start
}
