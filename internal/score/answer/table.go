package answer

import (
	"slices"
	"strings"
	"unicode"
)

// Context returns a context with each table rewritten as statements, a line for each cell.
// Other text is untouched, and so are rows whose header the context lacks.
func Context(text string) string {
	if !strings.Contains(text, "|") {
		return text
	}
	lines := strings.Split(text, "\n")
	out := make([]string, 0, len(lines))
	for i, inCode := 0, false; i < len(lines); {
		inCode = inCode != strings.HasPrefix(strings.TrimSpace(lines[i]), "```")
		n := countRows(lines[i:])
		rows := lines[i : i+max(n, 1)]
		i += len(rows)
		if n > 0 && !inCode {
			if t := readTable(rows); t.header != nil {
				rows = t.statements(languageOf(text))
			}
		}
		out = append(out, rows...)
	}
	return strings.Join(out, "\n")
}

// Contexts is [Context] for each text.
func Contexts(texts []string) []string {
	passages := make([]string, len(texts))
	for i, text := range texts {
		passages[i] = Context(text)
	}
	return passages
}

// tableStatements returns what the rows of an answer's table say. text is the whole answer.
func tableStatements(rows []string, text string) []string {
	t := readTable(rows)
	if t.header != nil {
		return t.statements(languageOf(text))
	}
	var out []string
	for _, row := range t.rows {
		if s := joinCells(row); s != "" {
			out = append(out, s)
		}
	}
	return out
}

// languageOf goes by the start of a text, so that many tables cost no more than one.
func languageOf(text string) language {
	const sample = 600
	ws, l := readWords(text[:min(len(text), sample)], nil)
	// A word or two of another language may be chance.
	if l != chinese && len(ws)-ws.others(glue|affirmed|denied|corner) < 2 {
		return english
	}
	return l
}

// countRows counts the lines at the start that are rows of one table. It takes two.
func countRows(lines []string) int {
	n := 0
	for n < len(lines) && strings.Contains(lines[n], "|") {
		// A row above a second separator is the header of another table.
		if n > 1 && n+1 < len(lines) && isSeparator(lines[n+1]) {
			break
		}
		if line := strings.TrimSpace(lines[n]); line[0] != '|' && line[len(line)-1] != '|' && !strings.Contains(line, " | ") &&
			!isSeparator(line) && (n+1 == len(lines) || !isSeparator(lines[n+1])) && (n < 2 || !isSeparator(lines[1])) {
			break
		}
		n++
	}
	if n < 2 {
		return 0
	}
	return n
}

func isSeparator(line string) bool {
	return strings.Trim(line, "|-:+= \t\r") == "" && strings.Contains(line, "-") && strings.Contains(line, "|")
}

type table struct {
	header []string // nil: unknown
	rows   [][]string
}

func readTable(lines []string) table {
	var t table
	for _, line := range lines {
		if !isSeparator(line) {
			t.rows = append(t.rows, splitCells(line))
		}
	}
	if len(t.rows) < 2 || isSeparator(lines[0]) {
		return t
	}
	first, rest := t.rows[0], t.rows[1:]
	// A chunk may start within the header. Its cells are then the last ones, and the rest get a generic name.
	if isSeparator(lines[1]) && len(first) < len(splitCells(lines[1])) {
		missing := len(splitCells(lines[1])) - len(first)
		first = append(slices.Repeat([]string{"name"}, missing), first...)
	}
	if len(first) > 1 && (isSeparator(lines[1]) && !isData(first, rest[0]) || looksLikeHeader(first, rest)) {
		t.header, t.rows = first, rest
	}
	return t
}

func splitCells(line string) []string {
	line = strings.ReplaceAll(strings.TrimSpace(line), `\|`, "\x00")
	cells := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range cells {
		cell = strings.TrimSpace(strings.ReplaceAll(cell, "\x00", "|"))
		if _, ok := truth(cell); !ok {
			cell = cleanLine(cell)
		}
		cells[i] = cell
	}
	return cells
}

// isData reports whether an underlined row is data like the next. Our HTML reader underlines
// the first row of any table, even "Weight | 2 kg".
func isData(row, next []string) bool {
	for col := 1; col < min(len(row), len(next)); col++ {
		cell, below := row[col], next[col]
		if _, ok := truth(cell); ok && isDatum(below) && rolesOf(cell)&yes != 0 {
			return true
		}
		if isDatum(cell) && isYear(cell) == isYear(below) && (len(row) == 2 || withoutDigits(cell) == withoutDigits(below)) {
			return true
		}
	}
	return false
}

func withoutDigits(cell string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsDigit(r) || r == ',' || r == '.' {
			return -1
		}
		return r
	}, cell)
}

// looksLikeHeader reports whether a row has only names, and one stands over a column of numbers or ticks.
func looksLikeHeader(row []string, below [][]string) bool {
	if len(row) != len(below[0]) || slices.ContainsFunc(row, func(cell string) bool { return isDatum(cell) && !isYear(cell) }) {
		return false
	}
	for col := 1; col < len(row); col++ {
		if !isDataColumn(below, col) || len(row[col]) < 2 || isPlaceholder(row[col]) {
			continue
		}
		// Years head columns if there are several, and what is under them is no year.
		if !isYear(row[col]) || isYear(row[len(row)-1]) && isYear(row[len(row)-2]) && len(below[0][col]) != len(row[col]) {
			return true
		}
	}
	return false
}

// isPlaceholder reports whether a word is one that stands in a column of numbers.
func isPlaceholder(cell string) bool {
	return slices.Contains([]string{"free", "custom", "unlimited", "none", "n/a", "tbd", "varies", "contact us", "on request", "closed", "—", "–"}, strings.ToLower(cell))
}

func isDataColumn(rows [][]string, col int) bool {
	const sample = 8
	return col < len(rows[0]) && !slices.ContainsFunc(rows[:min(len(rows), sample)], func(row []string) bool { return col < len(row) && !isDatum(row[col]) })
}

// isDatum reports whether a cell is an amount, a yes or a no.
func isDatum(cell string) bool {
	_, ok := truth(cell)
	return ok || unicode.IsDigit(firstRune(strings.TrimLeftFunc(cell, func(r rune) bool { return !isAlphanumeric(r) })))
}

// truth reads a cell that says yes or no.
func truth(cell string) (value, ok bool) {
	const longest = 20
	cell = strings.Trim(cell, "* \ufe0f")
	if cell == "" || len(cell) > longest {
		return false, false
	}
	if mark := firstRune(cell); strings.ContainsRune(ticks+crosses+"×", mark) {
		rest := strings.Trim(cell[len(string(mark)):], " \ufe0f")
		return strings.ContainsRune(ticks, mark), rest == "" || rolesOf(rest)&yes != 0
	}
	ws, _ := readWords(cell, nil)
	if len(ws) == 2 && ws[0].is(negation) && ws[1].is(affirmed) { // "not included"
		return false, true
	}
	if len(ws) != 1 || !ws[0].is(affirmed|denied) {
		return false, false
	}
	return ws[0].is(affirmed), true
}

func joinCells(row []string) string {
	var cells []string
	for _, cell := range row {
		if value, ok := truth(cell); ok && !unicode.IsLetter(firstRune(cell)) {
			cell = "no"
			if value {
				cell = "yes"
			}
		}
		if cell != "" {
			cells = append(cells, cell)
		}
	}
	if len(cells) < 2 {
		return strings.Join(cells, "")
	}
	return cells[0] + ": " + strings.Join(cells[1:], ", ") + "."
}
