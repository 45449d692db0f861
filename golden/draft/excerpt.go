package draft

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/markdown"
	"github.com/ragtest/ragtest/internal/text/sentence"
	"github.com/ragtest/ragtest/internal/text/span"
	"github.com/ragtest/ragtest/strategies"
)

// Sizes of a fact and its background. Weights are those of [locate.Weight], about one for each letter.
const (
	minFactWeight       = 25
	minShortFactWeight  = 3
	maxFactBytes        = 1200
	maxBackgroundWeight = 300
	maxBackgroundBytes  = 1200
)

// A source is a document, cut into the facts that questions can be about.
// It is cut at sentences, so no chunker under test has a say in it.
type source struct {
	strategies.Document
	outline   *markdown.Outline
	sentences []span.Span // all that a reader would read as text, in order
	facts     []fact      // in order
}

// A fact is a sentence, list item or table row that says enough to ask about.
type fact struct {
	*source
	sentence int // its index
	first    int // the index of the first sentence of its background
	section  int
}

func newSource(doc strategies.Document) *source {
	s := &source{Document: doc, outline: markdown.Of(doc.Text)}
	for number, section := range s.outline.Sections {
		opening := len(s.sentences)
		for _, found := range sentence.Split(doc.Text[section.Body:section.End]) {
			if found = found.Shift(section.Body); s.isText(found) {
				s.sentences = append(s.sentences, found)
			}
		}
		for i := opening; i < len(s.sentences); i++ {
			if s.statesSomething(i) {
				s.facts = append(s.facts, fact{s, i, s.backgroundStart(i, opening), number})
			}
		}
	}
	return s
}

// unbrokenAt returns the code block, table, HTML or front matter that a sentence is part of.
func (s *source) unbrokenAt(at span.Span) (span.Span, bool) {
	blocks := s.outline.Unbroken
	i, _ := slices.BinarySearchFunc(blocks, at.Start+1, func(b span.Span, offset int) int { return cmp.Compare(b.End, offset) })
	if i < len(blocks) && blocks[i].Overlaps(at) {
		return blocks[i], true
	}
	return span.Span{}, false
}

// tableHead returns the first row of the table that a sentence is part of, if any.
func (s *source) tableHead(at span.Span) (span.Span, bool) {
	block, ok := s.unbrokenAt(at)
	head, rest, _ := strings.Cut(block.Of(s.Text), "\n")
	rule, _, _ := strings.Cut(rest, "\n")
	isTable := ok && strings.Contains(head, "|") && strings.Contains(rule, "-") && strings.Trim(rule, "|-: \t\r") == ""
	return span.Span{Start: block.Start, End: block.Start + len(head)}, isTable
}

func (s *source) isText(at span.Span) bool {
	_, unbroken := s.unbrokenAt(at)
	head, inTable := s.tableHead(at)
	text := at.Of(s.Text)
	return (!unbroken || inTable && !head.Overlaps(at)) && len(text) <= maxFactBytes && locate.Weight(text) > 0 &&
		utf8.ValidString(text) && !safetext.HoldsKey(text) && !withdrawn.MatchString(text)
}

// withdrawn matches the marks of struck text and of comments, which no longer hold or are not shown.
var withdrawn = regexp.MustCompile(`~~|</?(?:del|s|strike)>|<!--|-->`)

// notProse matches links, which fill menus, and the markup of templates and MDX.
var notProse = regexp.MustCompile(`\[[^\]]*\]\([^)]*\)|https?://\S+|<[^>]*>|\{[{%][^}]*\}+|^(?:import|export|\.\.) .*`)

// figure matches a number that is not a list item's.
var figure = regexp.MustCompile(`\pL.*\d`)

func (s *source) statesSomething(i int) bool {
	text := s.sentences[i].Of(s.Text)
	least := minFactWeight
	// A table's head, a label or the question before says the rest.
	if s.headOver(s.sentences[i]) != "" || figure.MatchString(text) || i > 0 && isQuestion(s.sentences[i-1].Of(s.Text)) {
		least = minShortFactWeight
	}
	return locate.Weight(notProse.ReplaceAllString(text, "")) >= least && !isQuestion(text) && !strings.HasSuffix(text, ":")
}

// backgroundStart goes back from sentence i, but not before the sentence that opens its section.
func (s *source) backgroundStart(i, opening int) int {
	first := i
	for first > opening {
		text := s.Text[s.sentences[first-1].Start:s.sentences[i].Start]
		if len(text) > maxBackgroundBytes || locate.Weight(text) > maxBackgroundWeight {
			break
		}
		first--
	}
	return first
}

func (f fact) at() span.Span { return f.sentences[f.sentence] }

func (f fact) text() string { return f.at().Of(f.Text) }

// shown returns the sentences that the model sees: the background, and then the fact.
func (f fact) shown() []span.Span { return f.sentences[f.first : f.sentence+1] }

// around returns the fact, and up to n sentences on each side.
func (f fact) around(n int) []span.Span {
	return f.sentences[max(f.sentence-n, 0):min(f.sentence+n+1, len(f.sentences))]
}

// background is what leads up to the fact, which tells what "he" or a table's cell stands for.
func (f fact) background() string {
	return strings.TrimSpace(f.headOver(f.shown()[0]) + f.Text[f.shown()[0].Start:f.at().Start])
}

// headOver returns the line that heads the table which a sentence is part of, or "".
func (s *source) headOver(at span.Span) string {
	if head, inTable := s.tableHead(at); inTable && head.Len() <= maxBackgroundBytes {
		return head.Of(s.Text) + "\n"
	}
	return ""
}

// title names the document, and the headings above the fact.
func (f fact) title() string {
	parts := append([]string{cmp.Or(f.Meta["title"], f.ID)}, f.outline.HeadingsBefore(f.at().Start)...)
	return safetext.Clip(strings.Join(slices.Compact(parts), " > "), 300)
}

// subjectAt tells what the text at an offset is about, in a way that copies of a page in other folders share.
func (s *source) subjectAt(offset int) string {
	return strings.Join(append([]string{path.Base(s.ID), s.Meta["title"]}, s.outline.HeadingsBefore(offset)...), "\n")
}

// withContext is all that the model sees of the fact.
func (f fact) withContext() string { return f.title() + "\n" + f.background() + "\n" + f.text() }
