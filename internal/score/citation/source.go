package citation

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/strategies"
)

// source is what a document or a context goes by.
type source struct {
	names    []name   // IDs, paths, addresses and titles
	headings []name   // these name a part of it, and others may have them too
	numbers  []string // the IDs and labels that are numbers
	about    []string // whatever else its Meta says, such as an author

	tied bool // it is known which document it is from
}

func (s source) hasTitle() bool {
	return slices.ContainsFunc(s.names, func(n name) bool { return n.isTitle })
}

// fit returns how well a cited name fits the source. If that has an address, a cited one must be it.
func (s source) fit(cited name) fit {
	isAddress := func(n name) bool { return n.host != "" }
	switch {
	case isAddress(cited) && slices.ContainsFunc(s.names, isAddress):
		return bestFit(cited, slices.DeleteFunc(slices.Clone(s.names), func(n name) bool { return !isAddress(n) }))
	case !isAddress(cited) && cited.extension == "" && bestFit(cited, s.headings) == fits:
		return fits
	}
	return bestFit(cited, s.names)
}

func (s *source) addName(text string) {
	if text = strings.TrimSpace(text); text == "" {
		return
	}
	if strings.Trim(text, "0123456789") == "" {
		s.numbers = append(s.numbers, text)
	}
	s.names = append(s.names, parseName(text))
}

// namePattern matches the keys whose value names a source.
var namePattern = regexp.MustCompile(`(?i)^(?:.*[ _.-])?(?:(?:doc(?:ument)?|file|chunk|source|page)?(?:id|name|path|title|url|uri)|source|src|file|link|href|slug|doc|document|quelle|fuente|来源)$`)

// longestName bounds, in bytes, a name in Meta or in a label.
const longestName = 300

func (s *source) addMeta(key, value string) {
	switch {
	case len(value) > longestName || strings.TrimSpace(value) == "":
	case strings.HasSuffix(strings.ToLower(key), "title"):
		title := parseName(value)
		title.isTitle = true
		s.names = append(s.names, title)
	case namePattern.MatchString(key), strings.Contains(value, "://"), extensionPattern.MatchString(value):
		s.addName(value)
	default:
		s.about = append(s.about, value)
	}
}

func (s *source) addDocument(doc *strategies.Document) {
	s.addName(doc.ID)
	for key, value := range doc.Meta {
		s.addMeta(key, value)
	}
	if m := headingPattern.FindStringSubmatch(doc.Text[:min(len(doc.Text), longestName)]); m != nil && m[1] == "#" {
		s.addMeta("title", m[2])
	}
}

var (
	headingPattern = regexp.MustCompile(`(?m)^(#{1,6}) +(.+)$`)
	// "[12]", "Document 12:", "[Source 12]"
	numberLabelPattern = regexp.MustCompile(`(?im)^[-#*= ]*(?:[\[【](?:\pL+[ _:#]*)?(\d+)[\]】]|(?:doc|document|source|passage|context|chunk|excerpt|snippet) ?[\[(#]?(\d+)[\])]? ?(?:[:(*=-]|$))`)
	// "Source: fees.md", `id="a7"`, `"url": "..."`
	keyLabelPattern = regexp.MustCompile(`(?m)(?:^|[\[(|,] ?)[-#* ]*([\pL_ ]{2,16})\** ?[:：]\** *([^\n|\]"]+?)\)?(?:$| *[|\]]|, )|([\w-]+)["']?(?:=|: ?)["']([^"'\n]+)["']`)
	// "[kb-1042] ...", "fees.md: ...", "--- fees.md ---"
	nameLabelPattern = regexp.MustCompile(`^[-#*= ]*(?:\[\d+\] *)?(?:\[([^\]\n]+)\]|\(?(https?://[^\s)]+|[^\s:(]+\.[a-z]{2,4})(?:[:)\n]| [-=(|]|$)|([\w-]*\d[\w-]*): )`)
)

// addLabels adds the names that a system wrote into the text of a context.
func (s *source) addLabels(text string) {
	n := len(s.names)
	if startsWithNumber(text) { // it may be several passages in one
		for _, m := range numberLabelPattern.FindAllStringSubmatch(text, -1) {
			s.numbers = append(s.numbers, m[1]+m[2])
		}
	}
	for _, m := range keyLabelPattern.FindAllStringSubmatch(text, -1) {
		if key := strings.TrimSpace(m[1] + m[3]); namePattern.MatchString(key) {
			s.addMeta(key, m[2]+m[4])
		}
	}
	if m := nameLabelPattern.FindStringSubmatch(text); m != nil && strings.Trim(m[1]+m[2]+m[3], "0123456789") != "" && (m[1] == "" || !startsWithNumber(text)) {
		s.addName(m[1] + m[2] + m[3])
	}
	s.tied = s.tied || slices.ContainsFunc(s.names[n:], func(n name) bool { return n.shape() != "" })
}

func startsWithNumber(text string) bool {
	line, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return numberLabelPattern.MatchString(line[:min(len(line), 40)])
}

// corpus is an index of the documents' names.
type corpus struct {
	byID   map[string]*strategies.Document
	byBase map[string][]name
	shapes map[string]bool
}

func newCorpus(docs []strategies.Document) *corpus {
	c := &corpus{byID: make(map[string]*strategies.Document, len(docs)), byBase: make(map[string][]name, len(docs)), shapes: map[string]bool{}}
	for i := range docs {
		var s source
		s.addDocument(&docs[i])
		c.byID[docs[i].ID] = &docs[i]
		for _, n := range s.names {
			c.byBase[n.base()] = append(c.byBase[n.base()], n)
			c.shapes[n.shape()] = true
		}
	}
	return c
}

// sourceOf returns what a context goes by, given the IDs of its documents.
func (c *corpus) sourceOf(context strategies.Chunk, ids []string) source {
	var s source
	for _, id := range ids {
		if doc := c.byID[id]; doc != nil {
			s.addDocument(doc)
		} else {
			s.addName(id)
		}
	}
	for key, value := range context.Meta {
		s.addMeta(key, value)
	}
	s.tied = len(s.names) > 0
	if context.End == 0 { // otherwise all of it is the document's own text
		s.addLabels(context.Text)
	}
	first, _, _ := strings.Cut(strings.TrimSpace(context.Text), "\n")
	headings := slices.Clone(context.Headings)
	if len(first) < len(context.Text) && len(first) <= longestName {
		headings = append(headings, first)
	}
	for _, m := range headingPattern.FindAllStringSubmatch(context.Text, -1) {
		headings = append(headings, m[2])
	}
	for _, h := range headings {
		s.headings = append(s.headings, parseName(h))
	}
	return s
}
