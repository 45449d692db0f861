package locate

import (
	"regexp"
	"strings"

	"github.com/ragtest/ragtest/internal/text/span"
)

// Rendering is one way in which text is copied from a page. None drops a word
// of the prose, and struck text keeps its marks, since it no longer holds.
type Rendering struct {
	keepsMarks bool // of lists, quotes, headings and tables
	keepsAside bool // an image's description and a footnote's number
}

// Renderings are the ways that are tried, in order.
var Renderings = [...]Rendering{{}, {keepsAside: true}, {keepsMarks: true, keepsAside: true}}

// Markup is overwritten with a space where it parts words, and otherwise with these. Folding drops all three.
const (
	hidden     = '\x01'
	entityTail = '\x02' // the rest of an entity, after the character that it stands for
)

// Document returns text with its Markdown, HTML tags and reStructuredText links
// and roles overwritten. Every offset stays as it is.
//
// A parser would not do: goldmark's inline parsers have quadratic cases, and a
// passage may start in the middle of a link, far from the definitions.
func (r Rendering) Document(text string) string {
	p := &page{Rendering: r, src: text, out: []byte(text), labels: map[string]bool{}, closed: map[string]bool{}}
	for line := range strings.Lines(text) {
		if label, ok := definedLabel(line); ok {
			p.labels[label] = true
		}
	}
	for _, rest := range strings.Split(text, "</")[1:] {
		p.closed[tagName(rest)] = true
	}
	return p.render()
}

// Passage is [Rendering.Document] for a part of one.
func (r Rendering) Passage(text string) string {
	return (&page{Rendering: r, src: text, out: []byte(text), partial: true}).render()
}

var pastedBullet = regexp.MustCompile(`(?m)^[ \t]*[•◦▪‣]`)

// Quote overwrites the bullets that a word processor puts into copied text.
func (r Rendering) Quote(text string) string {
	if r.keepsMarks {
		return text
	}
	return pastedBullet.ReplaceAllStringFunc(text, func(bullet string) string { return strings.Repeat(" ", len(bullet)) })
}

// WithEntity returns s with the rest of an entity that it ends in. text is rendered.
func WithEntity(text string, s span.Span) span.Span {
	for s.End < len(text) && text[s.End] == entityTail {
		s.End++
	}
	return s
}

// FitRendered is [FitAt] for rendered text, in which markup may stand inside a word.
func FitRendered(text string, s span.Span, needle string) Fit {
	if fit := FitAt(text, s, needle); fit != Respaced {
		return fit
	}
	return compare(withoutMarkup.Replace(s.Of(text)), withoutMarkup.Replace(needle))
}

var withoutMarkup = strings.NewReplacer(string(hidden), "", string(entityTail), "", "*", "", "`", "")

// page is a text that is being rendered.
type page struct {
	Rendering
	src     string
	out     []byte
	partial bool            // it is a passage, so any link may be defined and any tag closed elsewhere
	labels  map[string]bool // of its link definitions
	closed  map[string]bool // the names of its closing tags
}

func (p *page) fill(start, end int, with byte) {
	for i := start; i < end; i++ {
		if p.out[i] != '\n' {
			p.out[i] = with
		}
	}
}

func (p *page) hide(start, end int) { p.fill(start, end, hidden) }

// hideMark overwrites what gives a block its form.
func (p *page) hideMark(start, end int) {
	if !p.keepsMarks {
		p.fill(start, end, ' ')
	}
}

var (
	definition = regexp.MustCompile(`^ {0,3}\[([^\[\]^][^\[\]]*)\]:\s*\S+(\s+["'(].*["')])?\s*$`)
	listMark   = regexp.MustCompile(`^([-+*•◦▪‣]|\d{1,9}[.)]|#\.)[ \t]+(\[[ xX]\][ \t])?`)
	headingEnd = regexp.MustCompile(`([ \t]+#+)?([ \t]*\{:? ?#[^{}]*\})?\s*$`)
)

func definedLabel(line string) (string, bool) {
	if strings.Contains(line, "]:") {
		if m := definition.FindStringSubmatch(line); m != nil {
			return labelOf(m[1]), true
		}
	}
	return "", false
}

func labelOf(text string) string { return strings.ToLower(strings.Join(strings.Fields(text), " ")) }

// isRule reports whether a trimmed line is a rule, a heading's underline or a line of a table's frame.
func isRule(line string) bool {
	return len(line) >= 3 && strings.Trim(line, "-=_~^+|: \t") == "" && strings.ContainsAny(line, "-=_~^")
}

// render goes through the lines, and hands each paragraph, item, heading and row to [page.inline].
func (p *page) render() string {
	var (
		fence           string // that opened the code which the line is in
		quotedFence     bool
		inList, inTable bool
		from, end       int // the prose that is not yet rendered starts at from
	)
	for line := range strings.Lines(p.src) {
		start := end
		end += len(line)
		body := strings.TrimLeft(line, " \t\ufeff")
		if fence != "" {
			if quotedFence {
				body = strings.TrimLeft(body, "> \t")
				p.hideMark(start, end-len(body))
			}
			if strings.HasPrefix(body, fence) && strings.Trim(body, fence[:1]+" \t\r\n") == "" {
				fence = ""
				p.hideMark(start, end)
			}
			from = end
			continue
		}

		body, isItem := withoutContainerMarks(body, inList || from == start)
		at, trimmed := end-len(body), strings.TrimSpace(body)
		p.hideMark(start, at)
		_, isDefinition := definedLabel(body)
		next, _, _ := strings.Cut(p.src[end:], "\n")
		next = strings.Trim(next, "> \t\r")
		inList = isItem || inList && trimmed != ""
		inTable = trimmed != "" && (inTable || strings.Contains(body, "|") && strings.Contains(next, "|") && isRule(next))
		opened, level := p.fenceOf(trimmed, from == start), headingLevel(body)
		isRow := inTable || strings.HasPrefix(trimmed, "|") || strings.HasSuffix(trimmed, "|")
		if !isItem && !isRow && level == 0 && trimmed != "" && opened == "" && !isDefinition && !isRule(trimmed) {
			continue
		}
		p.inline(from, start, false)
		from = end
		switch {
		case opened != "":
			fence, quotedFence = opened, strings.Contains(p.src[start:at], ">")
			p.hideMark(at, end)
		case isDefinition:
			p.fill(at, end, ' ')
		case isRule(trimmed):
			p.hideMark(at, end)
		case level > 0:
			last := at + headingEnd.FindStringIndex(body)[0]
			p.hideMark(at, at+level)
			p.hideMark(last, end)
			p.inline(at, last, false)
		case isRow:
			p.inline(at, end, true)
		case trimmed != "":
			from = at
		}
	}
	p.inline(from, end, false)
	return string(p.out)
}

// withoutContainerMarks drops the marks of quotes and lists from a line. In the middle
// of a paragraph, a number other than 1 only ends a sentence.
func withoutContainerMarks(line string, mayNumber bool) (body string, isItem bool) {
	for {
		if rest, ok := strings.CutPrefix(line, ">"); ok && !strings.HasPrefix(rest, "=") {
			line = strings.TrimLeft(rest, " \t")
			continue
		}
		mark := listMark.FindString(line[:min(len(line), maxMark)])
		if mark == "" || !mayNumber && '0' <= mark[0] && mark[0] <= '9' && !strings.HasPrefix(mark, "1. ") {
			return line, isItem
		}
		line, isItem = strings.TrimLeft(line[len(mark):], " \t"), true
	}
}

// maxMark is the most bytes of a list's mark, a role's name or an entity.
const maxMark = 40

// fenceOf returns the fence with which a trimmed line opens code, if it does. Tildes
// right under a line are its underline, and in a passage a fence may as well close code.
func (p *page) fenceOf(line string, startsBlock bool) string {
	if p.partial || !strings.HasPrefix(line, "```") && (!startsBlock || !strings.HasPrefix(line, "~~~")) {
		return ""
	}
	info := strings.TrimLeft(line, line[:1])
	if strings.Contains(info, line[:1]) {
		return ""
	}
	return line[:len(line)-len(info)]
}

func headingLevel(line string) int {
	rest := strings.TrimLeft(line, "#")
	if level := len(line) - len(rest); level <= 6 && strings.IndexAny(rest, " \t") == 0 {
		return level
	}
	return 0
}
