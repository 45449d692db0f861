// Package markdown finds the headings, blocks, front matter and MDX statements of
// a Markdown text, as byte offsets.
package markdown

import (
	"slices"
	"sort"
	"strings"
	"unicode"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/parser"
	"github.com/yuin/goldmark/text"
	"github.com/yuin/goldmark/util"

	"github.com/ragtest/ragtest/internal/text/span"
)

// Outline is the structure of one text. Its lists are in ascending order.
type Outline struct {
	Sections []Section   // cover the text
	Blocks   []int       // edges of top-level blocks, except between a heading and its prose
	Inner    []int       // edges of blocks within lists, quotes and paragraphs
	Unbroken []span.Span // code, tables, HTML and front matter
	Rows     []int       // edges of the lines of unbroken blocks

	headings []heading
}

// Section is a heading and what lies between it and the next. A heading that
// leads straight to a deeper one shares that one's section.
type Section struct {
	span.Span
	Body int // where the text under the headings begins
}

type heading struct {
	start, level int
	path         []string
}

// HeadingsBefore returns the path of the last heading that begins before
// offset, outermost first. The caller must not change it.
func (o *Outline) HeadingsBefore(offset int) []string {
	if i := sort.Search(len(o.headings), func(i int) bool { return o.headings[i].start >= offset }); i > 0 {
		return o.headings[i-1].path
	}
	return nil
}

// Of returns the outline of text.
func Of(text string) *Outline {
	text = withLineFeeds(text)
	from := len(text) - len(strings.TrimPrefix(text, "\ufeff"))
	b := builder{text: text, Outline: Outline{Sections: []Section{{}}}}
	if n := frontMatterLen(text[from:]); n > 0 {
		from += n
		b.unbroken(0, from, &b.Blocks)
	}
	b.from = from
	for n := parse([]byte(text[from:])).FirstChild(); n != nil; n = n.NextSibling() {
		if h, ok := n.(*ast.Heading); ok && b.tableStart(h) < 0 {
			b.heading(h)
		} else {
			b.block(n, &b.Blocks)
		}
	}
	last := &b.Sections[len(b.Sections)-1]
	last.End = len(text)
	slices.Sort(b.Blocks)
	slices.Sort(b.Inner)
	return &b.Outline
}

// withLineFeeds replaces each lone CR, which ends a line in CommonMark but not
// for goldmark. Offsets stay the same.
func withLineFeeds(text string) string {
	if strings.Count(text, "\r") == strings.Count(text, "\r\n") {
		return text
	}
	return strings.NewReplacer("\r\n", "\r\n", "\r", "\n").Replace(text)
}

type builder struct {
	Outline
	text string
	from int       // where the parsed part of text begins
	open []heading // the current heading and those above it
	bare bool      // nothing has come under the current heading yet
}

func (b *builder) heading(n *ast.Heading) {
	h := heading{start: b.start(n), level: n.Level}
	current := &b.Sections[len(b.Sections)-1]
	if h.start = max(h.start, current.Start); !b.bare || b.open[len(b.open)-1].level >= h.level {
		current.End = h.start
		b.Sections = append(b.Sections, Section{Span: span.Span{Start: h.start}, Body: h.start})
	}
	for len(b.open) > 0 && b.open[len(b.open)-1].level >= h.level {
		b.open = b.open[:len(b.open)-1]
	}
	if len(b.open) > 0 {
		h.path = b.open[len(b.open)-1].path
	}
	var words []string
	for i := range n.Lines().Len() {
		words = append(words, strings.Fields(b.line(n, i).Of(b.text))...)
	}
	if len(words) > 0 {
		h.path = append(slices.Clip(h.path), strings.Join(words, " "))
	}
	b.open, b.headings, b.bare = append(b.open, h), append(b.headings, h), true
}

// block records the edges of n in edges, and those of its children in Inner.
func (b *builder) block(n ast.Node, edges *[]int) {
	start, section := b.start(n), &b.Sections[len(b.Sections)-1]
	if b.bare {
		section.Body, b.bare = start, false
	}
	if start > section.Body {
		*edges = append(*edges, start)
	}
	switch n := n.(type) {
	case *ast.FencedCodeBlock:
		end := b.end(n, start)
		closing := b.text[end:b.lineEnd(end)]
		if marks := strings.Trim(closing, "> \t\r\n"); len(marks) >= 3 && strings.Trim(marks, "`~") == "" {
			end += len(closing)
		}
		b.unbroken(start, end, edges)
	case *ast.CodeBlock:
		b.unbroken(start, b.end(n, start), edges)
	case *ast.HTMLBlock:
		end := b.end(n, start)
		if n.HasClosure() {
			end = b.lineEnd(b.from + n.ClosureLine.Start)
		}
		b.unbroken(start, end, edges)
	case *ast.Paragraph, *ast.TextBlock, *ast.Heading:
		if table := b.tableStart(n); table == start {
			b.unbroken(table, b.end(n, start), edges)
		} else if table >= 0 {
			b.unbroken(table, b.end(n, start), &b.Inner)
		}
	default:
		for child := n.FirstChild(); child != nil; child = child.NextSibling() {
			b.block(child, &b.Inner)
		}
	}
}

func (b *builder) unbroken(start, end int, edges *[]int) {
	*edges = append(*edges, start, end)
	b.Unbroken = append(b.Unbroken, span.Span{Start: start, End: start + len(strings.TrimRightFunc(b.text[start:end], unicode.IsSpace))})
	for at := start; at < end; {
		at = b.lineEnd(at)
		b.Rows = append(b.Rows, at)
	}
}

// tableStart returns the start of the header row of the table that runs to the
// end of paragraph n, or -1.
func (b *builder) tableStart(n ast.Node) int {
	for i := 1; i < n.Lines().Len(); i++ {
		row := b.line(n, i).Of(b.text)
		if strings.Trim(row, "|-: \t\r\n") == "" && strings.Contains(row, "|") && strings.Contains(row, "-") {
			return b.lineStart(b.line(n, i-1).Start)
		}
	}
	return -1
}

// start returns the start of the line on which n begins.
func (b *builder) start(n ast.Node) int {
	if n.Kind() != ast.KindFencedCodeBlock && n.Lines().Len() > 0 {
		return b.lineStart(b.line(n, 0).Start)
	}
	return b.lineStart(min(b.from+max(n.Pos(), 0), len(b.text)))
}

// end returns the end of the last line of content of n, which begins at start.
func (b *builder) end(n ast.Node, start int) int {
	if lines := n.Lines().Len(); lines > 0 {
		start = b.line(n, lines-1).Start
	}
	return b.lineEnd(start)
}

func (b *builder) line(n ast.Node, i int) span.Span {
	s := n.Lines().At(i)
	start := min(b.from+s.Start, len(b.text))
	return span.Span{Start: start, End: min(max(start, b.from+s.Stop), len(b.text))}
}

func (b *builder) lineStart(i int) int { return strings.LastIndexByte(b.text[:i], '\n') + 1 }

func (b *builder) lineEnd(i int) int {
	if n := strings.IndexByte(b.text[i:], '\n'); n >= 0 {
		return i + n + 1
	}
	return len(b.text)
}

// frontMatterLen returns the length of leading YAML or TOML front matter, which
// would otherwise parse as a rule and a heading. Stored chunk boundaries hang on
// its rule, so it does not follow [FrontMatterOf].
func frontMatterLen(text string) int {
	fence, n, keyed := "", 0, false
	for raw := range strings.Lines(text) {
		line := strings.TrimRight(raw, " \t\r\n")
		n += len(raw)
		switch {
		case fence == "":
			if fence = line; fence != "---" && fence != "+++" {
				return 0
			}
		case line == fence || line == "...":
			return n
		case keyed || strings.HasPrefix(line, "#"):
		case strings.ContainsAny(line, ":=["):
			keyed = true
		default: // a rule, then prose
			return 0
		}
	}
	return 0
}

// parse reads block structure alone. Inline markup, link definitions and the
// table extension do not move a block's edges, and each has quadratic cases.
func parse(source []byte) ast.Node {
	return parser.NewParser(parser.WithBlockParsers(
		util.Prioritized(parser.NewSetextHeadingParser(), 100),
		util.Prioritized(parser.NewThematicBreakParser(), 200),
		util.Prioritized(shallow{parser.NewListParser()}, 300),
		util.Prioritized(parser.NewListItemParser(), 400),
		util.Prioritized(parser.NewCodeBlockParser(), 500),
		util.Prioritized(parser.NewATXHeadingParser(), 600),
		util.Prioritized(parser.NewFencedCodeBlockParser(), 700),
		util.Prioritized(shallow{parser.NewBlockquoteParser()}, 800),
		util.Prioritized(parser.NewHTMLBlockParser(), 900),
		util.Prioritized(parser.NewParagraphParser(), 1000),
	)).Parse(text.NewReader(source))
}

// maxDepth bounds nesting, since goldmark rereads a line once for each open
// block. A list and its item count as two.
const maxDepth = 16

// shallow stops a container from opening below maxDepth; it is then plain text.
type shallow struct{ parser.BlockParser }

func (s shallow) Open(parent ast.Node, reader text.Reader, pc parser.Context) (ast.Node, parser.State) {
	depth := 0
	for n := parent; n != nil; n = n.Parent() {
		depth++
	}
	if depth > maxDepth && parent.Kind() != ast.KindList {
		return nil, parser.NoChildren
	}
	return s.BlockParser.Open(parent, reader, pc)
}
