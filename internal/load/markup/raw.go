package markup

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/lazyregexp"
	"github.com/ragtest/ragtest/internal/load/htmltext"
)

var (
	commentEnds   = map[string]string{"<!--": "-->", "{/*": "*/}"}
	closerPattern = lazyregexp.New(`(?:</|\{\{[<%]-? */ *)([A-Za-z][\w./-]*)`)

	rawElement = lazyregexp.New(`^(?:(<!--|\{/\*)|<(script|style|head|svg|pre|table|CodeBlock)(?:[\s>]|$))`)
	openingTag = lazyregexp.New(`^<([a-z]\w*)\s[^<>]*>`)
	// Docsy's tabs hold code if they name its language.
	rawShortcode = lazyregexp.New(`^\{\{[<%]-? *(?:(highlight|code|code-toggle|mermaid|comment)|(tab) .*\blang=)(?:[ "].*)?[>%]\}\}$`)
)

// closedNames returns the tags, shortcodes and kinds of comment that text closes.
func closedNames(text string) map[string]bool {
	closed := map[string]bool{}
	for _, m := range closerPattern().FindAllStringSubmatch(text, -1) {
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
	if m := rawElement().FindStringSubmatch(first); m != nil {
		return c.rawHTML(m[1]+m[2], lines)
	}
	if m := openingTag().FindStringSubmatch(first); m != nil && c.hides(m[0], m[1]) {
		if end := c.closingLine(m[1], lines, elementEnd(m[1])); end > 0 {
			return end + 1, func() { c.prose(lines[:end+1]) }
		}
	}
	m := rawShortcode().FindStringSubmatch(first)
	if m == nil || strings.Contains(first, "text=true") || strings.HasSuffix(first, "/>}}") || strings.Count(first, "{{") > 1 {
		return 0, nil
	}
	name := m[1] + m[2]
	end := c.closingLine(name, lines, func(line string) bool {
		closer := closerPattern().FindStringSubmatch(line[max(strings.LastIndex(line, "{{"), 0):])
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
	if !c.closed[name] || c.unended[name] {
		return -1
	}
	end := slices.IndexFunc(lines, closes)
	c.unended[name] = end < 0 // so that the rest is searched in vain only once
	return end
}

// longestSearch, in lines, keeps a search that fails from being repeated at length for each line.
const longestSearch = 100

// elementEnd returns a test, for one line after another, of whether an element that the first opens has ended.
func elementEnd(name string) func(string) bool {
	depth := 0
	return func(line string) bool {
		depth += strings.Count(line, "<"+name) - strings.Count(line, "</"+name+">")
		return depth <= 0
	}
}

// commentLines returns how many more lines belong to a comment that the first leaves open.
// A heading or code on the way says that the mark was only mentioned.
func (c *markdownConverter) commentLines(lines []string) int {
	for start, end := range commentEnds {
		if !strings.Contains(lines[0], start) || !leavesOpen(withoutCode(lines[0]), start) {
			continue
		}
		for i, line := range lines[1:min(len(lines), longestSearch)] {
			text := withoutCode(line)
			mark, _ := fenceOf(line)
			if strings.Contains(text, end) && !leavesOpen(text, start) {
				return i + 1
			} else if mark != "" || strings.HasPrefix(line, "#") || strings.Contains(text, start) && !strings.Contains(text, end) {
				break
			}
		}
	}
	return 0
}

func leavesOpen(line, start string) bool {
	at := strings.LastIndex(line, start)
	return at >= 0 && !strings.Contains(line[at:], commentEnds[start])
}

func (c *markdownConverter) rawHTML(name string, lines []string) (n int, write func()) {
	closer, isComment := commentEnds[name]
	if !isComment {
		closer = "</" + name + ">"
	}
	closes := func(line string) bool {
		return strings.Contains(line, closer) && (!isComment || !leavesOpen(line, name))
	}
	if name == "table" {
		// The tags of a table that holds code blocks are taken one by one.
		ends := elementEnd(name)
		closes = func(line string) bool { mark, _ := fenceOf(line); return ends(line) || mark != "" }
	}
	end := c.closingLine(name, lines, closes)
	if end < 0 || end == 0 && isComment || !strings.Contains(lines[end], closer) {
		c.unended[name] = c.unended[name] || name == "table" && end > longestSearch
		return 0, nil
	}
	whole := strings.Join(lines[:end+1], "\n")
	source, after, _ := strings.Cut(whole, closer)
	if name == "table" {
		at := strings.LastIndex(whole, closer)
		source, after = whole[:at], whole[at+len(closer):]
	}
	return end + 1, func() {
		switch name {
		case "pre", "table":
			if name == "table" {
				source = c.asHTML(source)
			}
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
