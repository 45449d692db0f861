// Package markup turns the source of a documentation page into plain Markdown:
// the words that readers see, without what only steers the site's generator.
// Code is never changed, beyond the indentation of a box that holds it.
//
// A .md file is read as MDX if an import opens it, comes from Docusaurus, or names a
// component that starts a line. An admonition or a tab becomes a line with its label,
// and then its body. A tag that is never closed, such as List<String>, is text.
// Hidden elements go, unless they have an id or the page has a button or a script.
//
// Some things are lost. HTML lists outside a table lose their nesting, and a reversed
// one its numbers. A table that holds a fenced block loses its grid. In
// reStructuredText, a word that ends in "_" is taken for a link and loses it.
package markup

import (
	"regexp"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/load/mdblock"
)

// Page is a converted page.
type Page struct {
	Text   string
	Fields map[string]string // reStructuredText's opening field list

	// Unexpanded names the markup whose text comes from elsewhere, such as
	// "literalinclude". That text is missing from Text.
	Unexpanded []string
}

// maxDepth bounds nesting, since each level reads its lines again. Deeper lines stay as they are.
const maxDepth = 12

// output collects the lines of a page, with at most one empty line between blocks.
type output struct {
	lines      []string
	indent     string // of the list item that the lines are in
	depth      int
	unexpanded []string
}

func (o *output) line(text string) {
	if !isBlank(text) {
		o.lines = append(o.lines, o.indent+text)
	} else if n := len(o.lines); n > 0 && o.lines[n-1] != "" {
		o.lines = append(o.lines, "")
	}
}

func (o *output) paragraph(text string) {
	o.line("")
	for line := range strings.SplitSeq(text, "\n") {
		o.line(line)
	}
	o.line("")
}

func (o *output) verbatim(lines []string) {
	for _, line := range lines {
		if line != "" {
			line = o.indent + line
		}
		o.lines = append(o.lines, line)
	}
}

// code writes a fenced block.
func (o *output) code(language string, lines []string) {
	if lines = trimBlank(lines); len(lines) == 0 {
		return
	}
	fence := mdblock.Fence(strings.Join(lines, "\n"))
	o.line("")
	o.line(fence + language)
	o.verbatim(lines)
	o.line(fence)
	o.line("")
}

// nested converts the body of a box whose first line has that indent.
func (o *output) nested(indent int, body []string, convert func([]string)) {
	if o.depth == maxDepth {
		o.verbatim(body)
		return
	}
	outer := o.indent
	o.indent, o.depth = outer+strings.Repeat(" ", min(indent, maxIndent)), o.depth+1
	convert(body)
	o.indent, o.depth = outer, o.depth-1
}

// maxIndent keeps one far-indented box from multiplying the size of its body.
const maxIndent = 16

// maxUnexpanded is more names than a log has room for.
const maxUnexpanded = 20

func (o *output) notExpanded(name string) {
	if len(o.unexpanded) < maxUnexpanded && !slices.Contains(o.unexpanded, name) {
		o.unexpanded = append(o.unexpanded, name)
	}
}

func (o *output) page() Page {
	text := strings.Join(trimBlank(o.lines), "\n")
	if text != "" {
		text += "\n"
	}
	return Page{Text: text, Unexpanded: o.unexpanded}
}

// longestPiece bounds the text that is searched at once, since each mark that is
// never closed makes a pattern read on to the end.
const longestPiece = 16 << 10

// replaceMatches replaces each match in text. replace gets the piece of text that
// holds it, and the offsets there of the match and its groups.
func replaceMatches(pattern *regexp.Regexp, text string, replace func(piece string, at []int) string) string {
	var out strings.Builder
	for text != "" {
		piece := text[:min(len(text), longestPiece)]
		if end := strings.LastIndexByte(piece, '\n'); len(piece) < len(text) && end >= 0 {
			piece = piece[:end+1]
		}
		done := 0
		for _, at := range pattern.FindAllStringSubmatchIndex(piece, -1) {
			out.WriteString(piece[done:at[0]] + replace(piece, at))
			done = at[1]
		}
		out.WriteString(piece[done:])
		text = text[len(piece):]
	}
	return out.String()
}

// label is the first line of a box, such as "Warning: Hot surface".
func label(kind, title string) string {
	if kind == "" {
		return title
	}
	return strings.TrimSpace(strings.ToUpper(kind[:1]) + kind[1:] + ": " + title)
}

// digitsMeet reports whether two texts would run together into another number.
func digitsMeet(before, after string) bool {
	isDigit := func(c byte) bool { return '0' <= c && c <= '9' }
	return before != "" && after != "" && isDigit(before[len(before)-1]) && isDigit(after[0])
}

func isBlank(line string) bool { return strings.TrimSpace(line) == "" }

func trimBlank(lines []string) []string {
	for len(lines) > 0 && isBlank(lines[0]) {
		lines = lines[1:]
	}
	for len(lines) > 0 && isBlank(lines[len(lines)-1]) {
		lines = lines[:len(lines)-1]
	}
	return lines
}

// indentOf counts a tab as four columns.
func indentOf(line string) int {
	space := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	return len(space) + 3*strings.Count(space, "\t")
}

// indentedBy returns the leading lines that have at least that indent, up to the last with text.
func indentedBy(indent int, lines []string) []string {
	end := 0
	for i, line := range lines {
		if isBlank(line) {
			continue
		}
		if indentOf(line) < indent {
			break
		}
		end = i + 1
	}
	return lines[:end]
}

// dedent removes the indent that all lines share.
func dedent(lines []string) []string {
	shared := -1
	for _, line := range lines {
		if indent := indentOf(line); !isBlank(line) && (shared < 0 || indent < shared) {
			shared = indent
		}
	}
	out := make([]string, len(lines))
	for i, line := range lines {
		n := 0
		for columns := 0; n < len(line) && columns < shared && (line[n] == ' ' || line[n] == '\t'); n++ {
			columns += indentOf(line[n : n+1])
		}
		out[i] = line[n:]
	}
	return out
}

func words(list string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		set[word] = true
	}
	return set
}
