package markup

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
	"github.com/ragtest/ragtest/internal/text/markdown"
)

// Markdown converts the Markdown of Hugo, Docusaurus, MkDocs or MyST, after its
// front matter, which has those fields. Links and emphasis stay as they are.
func Markdown(text string, fields map[string]string, isMDX bool) Page {
	isMDX = isMDX || importsComponents(text)
	closed, isMyST := closedNames(text), mystPattern().MatchString(text)
	convert := func(paired map[string]bool) *markdownConverter {
		c := &markdownConverter{
			fields: fields, closed: closed, unended: map[string]bool{}, isMDX: isMDX, isMyST: isMyST,
			tags: tags{paired: paired, ended: map[string]bool{}},
		}
		c.blocks(strings.Split(text, "\n"))
		return c
	}
	// Only a reading tells which end tags are in code, and those close nothing.
	c := convert(closed)
	for name, isEnded := range c.ended {
		if !isEnded && c.paired[name] {
			return convert(c.ended).page()
		}
	}
	return c.page()
}

var (
	themeImport   = lazyregexp.New(`["']@(?:theme|site|docusaurus)\b`)
	componentName = lazyregexp.New(`\b[A-Z]\w*`)
	componentLine = lazyregexp.New(`(?m)^ {0,3}<([A-Z]\w*)`)
)

// importsComponents tells MDX in a .md file from a page that quotes an import.
func importsComponents(text string) bool {
	imports := markdown.Statements(text, false)
	if len(imports) == 0 {
		return false
	}
	used := map[string]bool{}
	for _, m := range componentLine().FindAllStringSubmatch(text, -1) {
		used[m[1]] = true
	}
	for _, at := range imports {
		if themeImport().MatchString(at.Of(text)) || slices.ContainsFunc(componentName().FindAllString(at.Of(text), -1), func(name string) bool { return used[name] }) {
			return true
		}
	}
	return isBlank(text[:imports[0].Start])
}

// A markdownConverter goes by lines, since no one parser reads all the dialects:
// to CommonMark, the body of a MkDocs box is code.
type markdownConverter struct {
	output
	tags
	fields        map[string]string
	closed        map[string]bool // the tags and shortcodes that the page closes somewhere
	unended       map[string]bool // those whose end was looked for in vain
	isMDX, isMyST bool
}

var (
	mystPattern    = lazyregexp.New("(?m)^(?:(?:```+|:::+)\\{[a-z][\\w:-]*\\}|\\([\\w.:-]+\\)=$)")
	mystDirective  = lazyregexp.New(`^\{([a-z][\w:.-]+)\}(.*)`)
	indentedBox    = lazyregexp.New(`^(?:(?:!!!|\?\?\?\+?) *([\w-]+)|===[+!]* +)([^"]*)(?:"(.*)")?\s*$`) // !!! note "Title", === "Tab"
	fencedBox      = lazyregexp.New(`^(?::{3,}|/{3,}) *(?:([a-zA-Z][\w.-]*)(?:\[(.*)\]| *\|)?(?:\{[^}]*\})?(.*))?$`)
	unseenLine     = lazyregexp.New(`^(?:\[TOC\]|\[\[_?(?:TOC|toc)_?\]\]|\([\w.:/-]+\)=|\[(?://|comment)\]: +(?:#|<>).*)$`)
	snippetLine    = lazyregexp.New(`^(?:-+8<-+ +\S|\{!.+!\}$|\{%-? *include)`)
	containerMarks = lazyregexp.New(`^(?:[ \t>]|[-*+] |\d{1,9}[.)] )*`)
)

func (c *markdownConverter) blocks(lines []string) {
	var items []int // where the text of each open list item begins
	from := 0       // the first line of prose that is yet to be written
	for i := 0; i < len(lines); {
		line := lines[i]
		if isBlank(line) {
			c.prose(lines[from:i])
			c.line("")
			i++
			from = i
			continue
		}
		indent, margin := indentOf(line), 0
		for len(items) > 0 && indent < items[len(items)-1] {
			items = items[:len(items)-1]
		}
		if len(items) > 0 {
			margin = items[len(items)-1]
		}
		// MDX has no indented code. An indented shortcode, or a box or fence in a list, is seldom meant as code.
		isCode := indent >= margin+4 && !c.isMDX && !strings.HasPrefix(strings.TrimSpace(line), "{{") &&
			(i == 0 || isBlank(lines[i-1]) || strings.HasPrefix(lines[i-1], "#"))
		var n int
		var write func()
		if !isCode || margin > 0 {
			n, write = c.block(lines[i:])
		}
		if isCode && n == 0 {
			code := indentedBy(margin+4, lines[i:])
			n, write = len(code), func() { c.verbatim(code) }
		} else if marker := listMarkerPattern().FindString(line); marker != "" {
			items = append(items, len(marker))
		}
		if n == 0 {
			if i += 1 + c.commentLines(lines[i:]); strings.HasPrefix(line, "#") { // a heading ends its paragraph
				c.prose(lines[from:i])
				from = i
			}
			continue
		}
		c.prose(lines[from:i])
		write()
		i += n
		from = i
	}
	c.prose(lines[from:])
}

// block recognises a block other than prose at the first line. It returns how
// many lines that has, or 0, and a function that writes it.
func (c *markdownConverter) block(lines []string) (n int, write func()) {
	text, indent := strings.TrimSpace(lines[0]), indentOf(lines[0])
	if mark, info := fenceOf(lines[0]); mark != "" {
		return c.fenced(lines, mark, info)
	}
	switch text[0] {
	case 'i', 'e':
		return c.statementLines(lines), func() {}
	case '!', '?', '=':
		if m := indentedBox().FindStringSubmatch(text); m != nil && m[1]+m[3] != "" {
			body := indentedBy(indent+2, lines[1:])
			title := m[3]
			if title == "" && !strings.HasPrefix(strings.TrimSpace(m[2]), "inline") {
				title = strings.TrimSpace(m[2])
			}
			return 1 + len(body), func() {
				c.nested(indent, append([]string{"", label(m[1], title), ""}, dedent(body)...), c.blocks)
				c.line("")
			}
		}
	case ':', '/':
		if m := fencedBox().FindStringSubmatch(text); m != nil {
			return c.fencedBox(lines, m[1], strings.TrimSpace(m[2]+m[3]))
		}
	case '<', '{':
		if n, write := c.rawBlock(lines); n > 0 {
			return n, write
		}
	}
	switch {
	case unseenLine().MatchString(text), c.isMyST && strings.HasPrefix(text, "% "):
		return 1, func() {}
	case snippetLine().MatchString(text):
		return 1, func() { c.notExpanded("include") }
	}
	return 0, nil
}

// fenceOf returns the mark of the fence that line is, and what follows it.
// Colons count only as MyST writes them.
func fenceOf(line string) (mark, info string) {
	if !strings.Contains(line, "```") && !strings.Contains(line, "~~~") && !strings.Contains(line, ":::{") {
		return "", ""
	}
	text := line[len(containerMarks().FindString(line)):]
	info = strings.TrimLeft(text, text[:1])
	mark = text[:len(text)-len(info)]
	switch {
	case strings.HasPrefix(mark, "```") && !strings.Contains(info, "```") && (!strings.Contains(info, "`") || info[0] == '{'),
		strings.HasPrefix(mark, "~~~"), strings.HasPrefix(mark, ":::") && mystDirective().MatchString(info):
		return mark, strings.TrimSpace(info)
	}
	return "", ""
}

func (c *markdownConverter) fenced(lines []string, mark, info string) (n int, write func()) {
	margin, end := strings.Index(lines[0], mark), 1
	for ; end < len(lines); end++ {
		if text := strings.Trim(lines[end], "> \t"); strings.HasPrefix(text, mark) && strings.Trim(text, mark[:1]) == "" && strings.Index(lines[end], mark) < margin+4 {
			break
		}
	}
	n, body := min(end+1, len(lines)), lines[1:end]
	m := mystDirective().FindStringSubmatch(info)
	switch {
	case info == "mdx-code-block": // which Docusaurus runs
		return n, func() { c.isMDX = true; c.nested(0, body, c.blocks) }
	case m == nil, isBlank(m[2]) && (m[1] == "python" || m[1] == "bash"): // Quarto's cells
		return n, func() { c.verbatim(lines[:n]) }
	case m[1] == "eval-rst":
		page := RST(strings.Join(body, "\n"))
		return n, func() {
			c.verbatim(strings.Split(page.Text, "\n"))
			for _, name := range page.Unexpanded {
				c.notExpanded(name)
			}
		}
	}
	if len(body) > 0 && body[0] == "---" { // options as YAML
		body = body[slices.Index(body[1:], "---")+2:]
	}
	return n, func() {
		c.nested(margin, body, func(body []string) { c.directive(newDirective(m[1], m[2], body), c.blocks) })
	}
}

// fencedBox converts the line that opens or closes a box, as ":::tip Title" does.
func (c *markdownConverter) fencedBox(lines []string, kind, title string) (n int, write func()) {
	switch {
	case strings.Contains(kind, "."): // mkdocstrings, with its options below
		return 1 + len(indentedBy(indentOf(lines[0])+1, lines[1:])), func() { c.notExpanded("::: " + kind[:strings.IndexByte(kind, '.')]) }
	case kind == "tab" || kind == "details" || kind == "admonition":
		kind = ""
	}
	return 1, func() { c.nested(indentOf(lines[0]), []string{"", label(kind, title), ""}, c.blocks) }
}

// statementLines returns the number of lines of the import or export at the first.
func (c *markdownConverter) statementLines(lines []string) int {
	if !c.isMDX || !strings.HasPrefix(lines[0], "import") && !strings.HasPrefix(lines[0], "export") {
		return 0
	}
	for most := 64; ; most *= 2 {
		text := strings.Join(lines[:min(most, len(lines))], "\n") + "\n"
		if n := max(markdown.ImportLen(text), markdown.ExportLen(text)); n < len(text) || most >= len(lines) {
			return strings.Count(text[:n], "\n")
		}
	}
}
