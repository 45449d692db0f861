package markup

import (
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
	"github.com/ragtest/ragtest/internal/load/mdblock"
)

// RST converts reStructuredText. Tables that are drawn in text stay as they are.
func RST(text string) Page {
	c := rstConverter{replacements: map[string]string{}}
	for _, m := range replacementPattern().FindAllStringSubmatch(text, -1) {
		c.replacements[m[1]] = mdblock.OneLine(m[2])
	}
	lines := trimBlank(strings.Split(text, "\n"))
	opening := newDirective("", "", lines) // a page's fields look like a directive's options
	c.blocks(opening.body)
	page := c.page()
	if len(opening.options) > 0 {
		page.Fields = opening.options
	}
	return page
}

type rstConverter struct {
	output
	replacements map[string]string // for |name|
	styles       []string          // of headings, in the order met, which gives their levels
}

var (
	replacementPattern = lazyregexp.New(`(?m)^\.\. +\|([^|\n]+)\| +replace::(.{0,1000}(?:\n +\S.{0,200}){0,5})`)
	directivePattern   = lazyregexp.New(`^\.\. +([\w.+:-]+?) ?::(?: +(.*))?$`)
	footnotePattern    = lazyregexp.New(`^\.\. +\[#?([^\]\s]*)\](.*)`)
	listMarkerPattern  = lazyregexp.New(`^\s*(?:[-*+]|\d{1,9}[.)]|#\.)[ \t]+`)
)

func (c *rstConverter) blocks(lines []string) {
	for len(lines) > 0 {
		lines = lines[c.block(lines):]
	}
}

// block converts the first block, and returns how many lines it has.
func (c *rstConverter) block(lines []string) int {
	text := strings.TrimSpace(lines[0])
	switch {
	case text == "":
		c.line("")
		return 1
	case text == ".." || strings.HasPrefix(text, ".. "):
		body := indentedBy(indentOf(lines[0])+1, lines[1:])
		if text == ".." && len(body) > 0 && isBlank(body[0]) {
			return 1 // an empty comment, and then a quotation
		}
		c.nested(indentOf(lines[0]), body, func(body []string) { c.explicit(text, body) })
		return 1 + len(body)
	case len(lines) > 2 && isAdornment(lines[0]) && !isBlank(lines[1]) && strings.TrimSpace(lines[2]) == text:
		c.heading(lines[1], text[:2])
		return 3
	case len(lines) > 1 && indentOf(lines[0]) == 0 && isAdornment(lines[1]) && len(strings.TrimSpace(lines[1])) >= min(4, utf8.RuneCountInString(text)):
		c.heading(text, lines[1][:1])
		return 2
	case isAdornment(lines[0]) && len(text) >= 4:
		c.paragraph("---")
		return 1
	}
	n := 1
	for n < len(lines) && !isBlank(lines[n]) && !directivePattern().MatchString(strings.TrimSpace(lines[n])) {
		n++
	}
	if strings.HasPrefix(text, ">>>") {
		c.nested(indentOf(lines[0]), dedent(lines[:n]), func(code []string) { c.code("pycon", code) })
		return n
	}
	return n + c.prose(lines[:n], lines[n:])
}

// prose writes a paragraph and the code that its "::" announces, and returns how many lines that has.
func (c *rstConverter) prose(paragraph, rest []string) int {
	last := paragraph[len(paragraph)-1]
	indent := max(indentOf(last), len(listMarkerPattern().FindString(last)))
	text, announces := strings.CutSuffix(strings.TrimRight(strings.Join(paragraph, "\n"), " \t"), "::")
	if announces && text == strings.TrimRight(text, " \n") && text != "" {
		text += ":"
	}
	for line := range strings.SplitSeq(c.inline(text), "\n") {
		c.line(strings.TrimRight(line, " "))
	}
	if !announces {
		return 0
	}
	code := indentedBy(indent+1, rest)
	c.nested(indent, dedent(code), func(code []string) { c.code("", code) })
	return len(code)
}

// explicit converts a block that starts with two dots. Comments and link targets are not shown.
func (c *rstConverter) explicit(first string, body []string) {
	if m := directivePattern().FindStringSubmatch(first); m != nil && m[1][0] != '_' {
		c.directive(newDirective(m[1], m[2], body), c.blocks)
	} else if m := footnotePattern().FindStringSubmatch(first); m != nil {
		c.blocks(append([]string{"[" + m[1] + "]" + m[2]}, dedent(body)...))
	}
}

func (c *rstConverter) heading(title, style string) {
	if !slices.Contains(c.styles, style) {
		c.styles = append(c.styles, style)
	}
	c.paragraph(strings.Repeat("#", min(slices.Index(c.styles, style)+1, 6)) + " " + c.inline(strings.TrimSpace(title)))
}

func isAdornment(line string) bool {
	line = strings.TrimRight(line, " \t")
	return len(line) > 1 && line != "::" && strings.ContainsRune("=-~^\"'`#*+_.:<>", rune(line[0])) && strings.Trim(line, line[:1]) == ""
}

var rstInlinePattern = lazyregexp.New("(?s)``(.+?)``" + // 1: code
	"|:([\\w.+:-]+):`([^`]+)`" + // 2, 3: a role
	"|`([^`]+)`__?" + // 4: a link
	"|`[^`]+`" +
	`|\|([^|\s][^|\n]*)\|_{0,2}` + // 5: a replacement
	`|\[#?([\w-]*)\]_` + // 6: a footnote's mark
	`|(^|[\s(])([\pL\d][\pL\d.-]*)_([\s.,;:)]|$)` + // 7, 8, 9: a link of one word
	`|(\\\s)`) // 10: an escaped space, which joins markup to a word

func (c *rstConverter) inline(text string) string {
	if !strings.ContainsAny(text, "`|_\\") {
		return text
	}
	return replaceMatches(rstInlinePattern(), text, func(text string, at []int) string {
		group := func(i int) string { return text[max(at[2*i], 0):max(at[2*i+1], 0)] }
		shown := group(0)
		switch {
		case group(1) != "" && !strings.Contains(group(1), "`"):
			shown = "`" + group(1) + "`"
		case strings.HasPrefix(group(2), "sub") && digitsMeet(strings.TrimSuffix(text[:at[0]], `\ `), group(3)):
			shown = "_" + group(3)
		case group(10) != "" && (strings.ContainsAny(text[max(at[0]-1, 0):at[0]], "`*|_") || strings.ContainsAny(text[at[1]:min(at[1]+1, len(text))], ":`*|[")):
			shown = ""
		case group(2) != "":
			shown = roleText(group(2), group(3))
		case group(4) != "":
			shown = roleText("ref", group(4))
		case c.replacements[group(5)] != "":
			shown = (&rstConverter{}).inline(c.replacements[group(5)])
		case at[2*6] >= 0:
			shown = "[" + group(6) + "]"
		case group(8) != "":
			shown = group(7) + group(8) + group(9)
		}
		return shown
	})
}
