// Package mdblock writes a document's blocks as Markdown, for the readers of
// formats that have blocks but no markup.
package mdblock

import "strings"

// Heading returns a heading of a level from 1.
func Heading(level int, text string) string {
	return strings.Repeat("#", min(level, 6)) + " " + OneLine(text)
}

// OneLine collapses the white space of text.
func OneLine(text string) string { return strings.Join(strings.Fields(text), " ") }

// Indent returns what goes before a list item at a depth from 0.
func Indent(depth int) string { return strings.Repeat("   ", min(depth, 8)) }

// Row returns one line of a table.
func Row(cells []string) string {
	var row strings.Builder
	for _, cell := range cells {
		row.WriteString("| ")
		if cell = OneLine(cell); cell != "" {
			row.WriteString(strings.ReplaceAll(cell, "|", `\|`) + " ")
		}
	}
	return row.String() + "|"
}

// HeaderRule returns the line below a table's first row.
func HeaderRule(columns int) string { return strings.Repeat("| --- ", columns) + "|" }

// Plain keeps the lines of a paragraph from opening a section or a code block.
func Plain(text string) string {
	lines := strings.Split(text, "\n")
	for i, line := range lines {
		if strings.HasPrefix(line, "#") && strings.HasPrefix(strings.TrimLeft(line, "#"), " ") ||
			strings.HasPrefix(line, "```") || strings.HasPrefix(line, "~~~") {
			lines[i] = `\` + line
		}
	}
	return strings.Join(lines, "\n")
}

// Raised returns raised text as it is written after other text. Run together, 10 and a raised 6 would read as 106.
func Raised(before, text string) string {
	if before != "" && text != "" && isDigit(before[len(before)-1]) &&
		(isDigit(text[0]) || text[0] == '-' || strings.HasPrefix(text, "−")) {
		return "^" + text
	}
	return text
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }
