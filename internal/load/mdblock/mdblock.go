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
			row.WriteString(EscapePipes(cell) + " ")
		}
	}
	return row.String() + "|"
}

// EscapePipes keeps the text of a cell from ending the cell.
func EscapePipes(text string) string { return strings.ReplaceAll(text, "|", `\|`) }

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

// Fence returns the line that opens and closes a block of code. It is longer than any run of backticks in the code.
func Fence(code string) string {
	longest, run := 2, 0
	for i := range len(code) {
		if run++; code[i] != '`' {
			run = 0
		}
		longest = max(longest, run)
	}
	return strings.Repeat("`", longest+1)
}
