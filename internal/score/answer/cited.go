package answer

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Certainty tells how sure it is, by form alone, that some text is meant as a citation.
type Certainty uint8

// The zero Certainty is that of ordinary prose.
const (
	Possible Certainty = iota + 1 // more often content, as a link in a sentence is
	Likely                        // a citation if the corpus has such names: "[Returns]", "see fees.md"
	Certain                       // "[3]", "Source: fees.md"
)

// NoNumber is the Number of a [Citation] that has none.
const NoNumber = -1

// Citation is one pointer to a source. "[1, 3]" holds two.
type Citation struct {
	Text          string // as written
	Before, After string // the rest of its line
	Certainty     Certainty

	Address  string   // a web address, or the target of a link
	Names    []string // readings of a file's name, an ID or a title, the longest first
	Number   int
	FromZero bool // Number counts from zero, as in 【4:0†source】
	InList   bool // Text holds other numbers too
}

// String returns the citation as written, and says which number of a list it is.
func (c Citation) String() string {
	if c.InList {
		return strconv.Itoa(c.Number) + " in " + c.Text
	}
	return c.Text
}

// Citations returns the citations of an answer in order, but none from code or thinking. A mark
// that refers to the answer's own list of sources is left out, since the entry stands for it.
func Citations(text string) []Citation {
	var f finder
	fence := ""
	for line := range strings.Lines(withoutEnvelope(withoutThinking(text))) {
		switch line = strings.TrimSpace(line); {
		case fence != "":
			if strings.HasPrefix(line, fence) {
				fence = ""
			}
		case (strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~")) && !strings.Contains(strings.TrimLeft(line, "`~"), line[:3]):
			fence = line[:3]
		case line != "" && !f.sourceLine(line):
			f.scan(line, 0)
			f.row(line)
		}
	}
	return f.citations()
}

// withoutEnvelope removes the fence from a reply that is one block of JSON with an "answer".
func withoutEnvelope(text string) string {
	body, opened := strings.CutPrefix(strings.TrimSpace(text), "```json")
	if body, closed := strings.CutSuffix(body, "```"); opened && closed && strings.Contains(body, `"answer"`) && !strings.Contains(body, "```") {
		return body
	}
	return text
}

// row reads the file or address in a table's "Source" column. As the first column, that is the table's subject.
func (f *finder) row(line string) {
	if line[0] != '|' {
		f.column = 0
		return
	}
	switch cells := splitCells(line); {
	case f.column == 0:
		f.column = slices.IndexFunc(cells, func(cell string) bool { return headingCertainty(cell) == Certain })
		if f.column == 0 {
			f.column = -1
		}
	case f.column > 0 && f.column < len(cells) && opensWithSource(cells[f.column]):
		f.reference(cells[f.column], 0, len(cells[f.column]), Likely)
	}
}

// finder collects citations line by line.
type finder struct {
	found  []found
	list   Certainty // that of the entries, while a list of sources goes on
	column int       // the one that names sources, while a table goes on; -1 if it has none

	marks, entries set // the labels of the marks so far, and of the entries that they refer to
}

type set map[string]bool

func (s *set) add(key string) {
	if *s == nil {
		*s = set{}
	}
	(*s)[key] = true
}

type found struct {
	Citation
	label    string // by which it may refer to an entry
	doubtful bool   // it may be a value: "if you want to [2]."
}

func (f *finder) citations() []Citation {
	var all []Citation
	for _, c := range f.found {
		// Where other sentences end in a mark, a doubtful one is a mark too.
		if !f.entries[c.label] && (!c.doubtful || len(f.marks) > 0) {
			all = append(all, c.Citation)
		}
	}
	return all
}

// add records a citation that stands at line[start:end].
func (f *finder) add(line string, start, end int, c Citation) *found {
	c.Text, c.Before, c.After = line[start:end], line[:start], line[end:]
	f.found = append(f.found, found{Citation: c})
	return &f.found[len(f.found)-1]
}

// entryPattern matches the label of an entry: "[1]", "[^a]:", "¹", "1." or "Source 1:".
var entryPattern = regexp.MustCompile(`^(?:[-*•] +)?\**(?:[\[【［](\^?\d{1,3}|\^[\w-]+)[\]】］]|([⁰¹²³⁴⁵⁶⁷⁸⁹]+)|\(?(\d{1,3})[.)、]\**\s|\[?Source (\d{1,3})[\]:])\**:?\s*`)

// sourceLine reads the heading or an entry of a list of sources, or a footnote. It reports whether the line is one.
func (f *finder) sourceLine(line string) bool {
	if certainty := headingCertainty(line); certainty > 0 {
		f.list = certainty
		return true
	}
	if f.list == 0 && !strings.ContainsAny(line[:min(len(line), 6)], "[【［¹²³⁴⁵⁶⁷⁸⁹") {
		return false
	}
	label, start, isFootnote := "", markerEnd(line), false
	if m := entryPattern.FindStringSubmatch(within(line)); m != nil && !strings.HasPrefix(line[len(m[0]):], "(http") {
		label, start, isFootnote = strings.TrimPrefix(m[1], "^")+plainDigits(m[2])+m[3]+m[4], len(m[0]), m[3] == ""
	}
	entry := line[start:]
	isNote := isFootnote && strings.Contains(line[:start], "^")
	isSentence := start == 0 && strings.ContainsRune(".!?。", lastRune(entry)) && !strings.Contains(entry, "). ")
	names := opensWithSource(entry) || entry != "" && !isSentence && isReference(cleanLine(within(entry)), start > 0 && f.list > 0 || f.marks[label])
	certainty := max(f.list, Likely)
	switch {
	case isFootnote && f.list == 0 && !f.marks[label] && strings.HasSuffix(strings.TrimSpace(line[:start]), "]:") && opensWithSource(entry):
		certainty = Possible // the target of "[sign up][1]"
	case isFootnote && names && f.list == 0:
		certainty = Certain
	case f.list > 0 && names:
		certainty = f.list
	case isNote, f.list > 0 && start > 0 && !isFootnote:
		certainty = min(certainty, Likely)
	default:
		if start == 0 {
			f.list = 0
		}
		return false
	}
	n := len(f.found)
	if f.reference(line, start, len(line), certainty); len(f.found) == n && isFootnote && !isNote {
		return false // "[3] The provided context" is a mark
	}
	for i := n; i < len(f.found); i++ {
		f.found[i].label = "" // "1. Passage 3" cites a context, and not the third entry
	}
	if label != "" && (certainty == Certain || isNote) {
		f.entries.add(label)
	}
	return true
}

// opensWithSource reports whether text starts with a link, an address or a file's name, whatever is said of it next.
func opensWithSource(text string) bool {
	text = strings.TrimLeft(within(text), "*_`\"< ")
	if strings.HasPrefix(text, "[") {
		_, n := enclosed(text)
		_, n = linkTarget(text[n:])
		return n > 0
	}
	return text != "" && (addressEnd(text, 0) > 0 || fileNameEnd(text, 0, 0) > 0)
}

// headingCertainty returns the certainty of what follows a heading such as "**Sources:**", and 0 for other text.
func headingCertainty(text string) Certainty {
	if len(text) > longestHeading {
		return 0
	}
	text = withoutCount(text)
	if _, summary, found := strings.Cut(text, "<summary>"); found {
		text, _, _ = strings.Cut(summary, "</summary>")
	}
	var buffer [8]word
	ws, _ := readWords(text, buffer[:0])
	switch {
	case len(ws) == 2 && ws.has(source) && !ws.has(heading) && consultedPattern.MatchString(text):
		return Likely // "Documents consulted"
	case !isSourceHeading(ws), ws.has(numbered):
		return 0
	case slices.ContainsFunc(ws, func(w word) bool { return suggestsReading[strings.ToLower(w.Of(text))] }):
		return Possible
	}
	return Certain
}

var consultedPattern = regexp.MustCompile(`(?i)\b(?:cited|consulted|referenced|retrieved|used)\b`)

var countPattern = regexp.MustCompile(` ?\((?:s|\d\d?)\)`)

// withoutCount shortens "Source(s)" and "Sources (2)".
func withoutCount(heading string) string {
	if !strings.Contains(heading, "(") {
		return heading
	}
	return countPattern.ReplaceAllString(heading, "")
}

// suggestsReading holds the headings of lists that need not be what the answer rests on.
var suggestsReading = set{"learn more": true, "further reading": true}

// plainDigits turns raised and full-width digits into plain ones.
func plainDigits(text string) string {
	return strings.Map(func(r rune) rune {
		switch {
		case isSuperscript(r):
			return '0' + rune(slices.Index([]rune("⁰¹²³⁴⁵⁶⁷⁸⁹"), r))
		case r >= '０' && r <= '９':
			return '0' + r - '０'
		case r == '˒':
			return ','
		}
		return r
	}, text)
}
