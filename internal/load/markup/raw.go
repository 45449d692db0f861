package markup

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/htmltext"
)

var (
	commentEnds   = map[string]string{"<!--": "-->", "{/*": "*/}"}
	closerPattern = regexp.MustCompile(`(?:</|\{\{[<%]-? */ *)([A-Za-z][\w./-]*)`)

	rawElement = regexp.MustCompile(`^(?:(<!--|\{/\*)|<(script|style|head|svg|pre|table|CodeBlock)(?:[\s>]|$))`)
	// Docsy's tabs hold code if they name its language.
	rawShortcode = regexp.MustCompile(`^\{\{[<%]-? *(?:(highlight|code|code-toggle|mermaid|comment)|(tab) .*\blang=)(?:[ "].*)?[>%]\}\}$`)
)

// closedNames returns the tags, shortcodes and kinds of comment that text closes.
func closedNames(text string) map[string]bool {
	closed := map[string]bool{}
	for _, m := range closerPattern.FindAllStringSubmatch(text, -1) {
		closed[m[1]] = true
	}
	for start, end := range commentEnds {
		closed[start] = strings.Contains(text, end)
	}
	return closed
}

// rawBlock is as block, for those that are not Markdown inside and may have empty lines.
func (c *markdownConverter) rawBlock(lines []string) (n int, write func()) {
	first := strings.TrimSpace(lines[0])
	if m := rawElement.FindStringSubmatch(first); m != nil {
		return c.rawHTML(m[1]+m[2], lines)
	}
	m := rawShortcode.FindStringSubmatch(first)
	if m == nil || strings.Contains(first, "text=true") || strings.HasSuffix(first, "/>}}") || strings.Count(first, "{{") > 1 {
		return 0, nil
	}
	name := m[1] + m[2]
	end := c.closingLine(name, lines, func(line string) bool {
		closer := closerPattern.FindStringSubmatch(line[max(strings.LastIndex(line, "{{"), 0):])
		return closer != nil && closer[1] == name && closer[0][0] == '{'
	})
	if end <= 0 {
		return 0, nil
	}
	code := append(slices.Clone(lines[1:end]), lines[end][:strings.LastIndex(lines[end], "{{")])
	if name != "comment" && strings.HasPrefix(strings.TrimSpace(strings.Join(code, "")), "```") {
		return end + 1, func() { c.prose(lines[:1]); c.nested(0, code, c.blocks) }
	}
	return end + 1, func() {
		named, positional := arguments(first[3 : len(first)-3])
		if name == "highlight" && len(positional) > 1 {
			named["lang"] = positional[1]
		}
		if name != "comment" {
			c.paragraph(shownArguments(named))
			c.code(named["lang"], code)
		}
	}
}

// closingLine returns the index of the line that ends the block with that name, or -1.
func (c *markdownConverter) closingLine(name string, lines []string, closes func(string) bool) int {
	if !c.closed[name] {
		return -1
	}
	end := slices.IndexFunc(lines, closes)
	c.closed[name] = end >= 0 // so that the rest is searched in vain only once
	return end
}

func (c *markdownConverter) rawHTML(name string, lines []string) (n int, write func()) {
	closer, isComment := commentEnds[name]
	if !isComment {
		closer = "</" + name + ">"
	}
	tables := 0
	end := c.closingLine(name, lines, func(line string) bool {
		// Such a table may hold Markdown, so its tags are taken one by one.
		tables += strings.Count(line, "<table")
		return strings.Contains(line, closer) || name == "table" && (isBlank(line) || tables > 1 || strings.Contains(line, "{"))
	})
	if end < 0 || end == 0 && isComment || !strings.Contains(lines[end], closer) {
		return 0, nil
	}
	source, after, _ := strings.Cut(strings.Join(lines[:end+1], "\n"), closer)
	return end + 1, func() {
		switch name {
		case "pre", "table":
			c.line("")
			c.verbatim(strings.Split(strings.TrimSpace(htmltext.Parse(source+closer).Text), "\n"))
			c.line("")
		case "CodeBlock":
			c.codeComponent(source)
		}
		if !isBlank(after) {
			c.prose([]string{strings.TrimSpace(after)})
		}
	}
}

// codeComponent writes Docusaurus' <CodeBlock>, whose child is text, a literal or a variable.
func (c *markdownConverter) codeComponent(source string) {
	tag, code, _ := strings.Cut(source, ">")
	named, _ := arguments(tag)
	if literal, ok := strings.CutPrefix(strings.TrimSpace(code), "{`"); ok {
		code = strings.TrimSuffix(literal, "`}")
	} else if strings.HasPrefix(strings.TrimSpace(code), "{") {
		c.notExpanded("<CodeBlock>")
		code = ""
	}
	c.paragraph(named["title"])
	c.code(named["language"], strings.Split(code, "\n"))
}
