package answer

import (
	"fmt"
	"strings"
	"unicode"
)

// wording is how one language says yes, and states a cell. The arguments are its owner, its property and its value.
type wording struct{ yes, value, inYear, has, lacks string }

var wordings = [languages]wording{
	english: {"Yes.", "The %[2]s of %[1]s is %[3]s.", "%[1]s had %[3]s in %[2]s.", "%[1]s has %[2]s.", "%[1]s does not have %[2]s."},
	german:  {"Ja.", "%[2]s von %[1]s ist %[3]s.", "%[1]s hatte %[2]s %[3]s.", "%[1]s hat %[2]s.", "%[1]s hat kein %[2]s."},
	spanish: {"Sí.", "%[2]s de %[1]s es %[3]s.", "%[1]s tuvo %[3]s en %[2]s.", "%[1]s tiene %[2]s.", "%[1]s no tiene %[2]s."},
	french:  {"Oui.", "%[2]s de %[1]s est %[3]s.", "%[1]s avait %[3]s en %[2]s.", "%[1]s a %[2]s.", "%[1]s n'a pas de %[2]s."},
	chinese: {"是的。", "%[1]s的%[2]s是%[3]s。", "%[1]s在%[2]s年是%[3]s。", "%[1]s有%[2]s。", "%[1]s没有%[2]s。"},
}

// longestHeader bounds, in bytes, what is repeated for each cell.
const longestHeader = 120

// statements returns a sentence for each cell.
func (t table) statements(l language) []string {
	var out []string
	kind := t.header[0]
	transposed := kind == "" || rolesOf(kind)&corner != 0
	if len(t.header) == 2 && !isDataColumn(t.rows, 1) && rolesOf(t.header[1])&generic == 0 {
		out = append(out, joinCells(t.header)) // it may be a pair like the rest: "Colour | Red"
	}
	name := ""
	for _, row := range t.rows {
		if row[0] != "" { // an empty cell continues the one above
			name = row[0]
		}
		said := len(out)
		if len(row) > len(t.header) || name == "" || len(name) > longestHeader || len(kind) > longestHeader {
			out = append(out, joinCells(row))
			continue
		}
		for col, value := range row[1:] {
			switch column := t.header[col+1]; {
			case value == "":
			case column == "" || len(column) > longestHeader || rolesOf(column)&generic != 0:
				out = append(out, joinCells([]string{name, value}))
			case transposed && !isYear(column):
				out = append(out, stateCell(l, column, name, value))
			default:
				out = append(out, stateCell(l, owner(l, kind, name), column, value))
			}
		}
		if len(out) == said && row[0] != "" {
			out = append(out, name)
		}
	}
	return out
}

// owner names a row by its first cell and that column's header: "the Solo plan", "version 2".
func owner(l language, kind, name string) string {
	switch {
	case kind == "" || rolesOf(kind)&(generic|corner) != 0 || strings.Contains(strings.ToLower(name), strings.ToLower(kind)):
		return name
	case l == chinese:
		return name + kind
	case l != english:
		return kind + " " + name
	case isDigit(name[0]):
		return lowerFirst(kind) + " " + name
	}
	return "the " + name + " " + lowerFirst(kind)
}

func stateCell(l language, owner, property, value string) string {
	w := wordings[l]
	format := w.value
	property = strings.TrimRight(property, "?:")
	if l == english {
		property = lowerFirst(property)
		if isAdjective(property) {
			w.has, w.lacks = "%[1]s is %[2]s.", "%[1]s is not %[2]s."
		}
	}
	switch holds, ok := truth(value); {
	case ok && holds:
		return capitalise(fmt.Sprintf(w.has, owner, property))
	case ok:
		return capitalise(fmt.Sprintf(w.lacks, owner, property))
	case isYear(property):
		format = w.inYear
	}
	// "Weight (kg)" over "2" is a weight of 2 kg.
	if name, unit, ok := strings.Cut(property, " ("); ok && strings.HasSuffix(unit, ")") && strings.Trim(value, "0123456789.,-") == "" && isDatum(value) {
		property, unit = name, strings.TrimPrefix(strings.TrimSuffix(unit, ")"), "in ")
		if r := firstRune(unit); unicode.Is(unicode.Sc, r) && unit == string(r) {
			value = unit + value
		} else {
			value += " " + unit
		}
	}
	return capitalise(fmt.Sprintf(format, owner, property, strings.TrimRight(value, ".。")))
}

// isAdjective reports whether a row is its column, as with "refundable" or "in stock", rather than has it.
func isAdjective(property string) bool {
	if first, _, several := strings.Cut(property, " "); several {
		return rolesOf(first)&preposition != 0 || first == "available" || first == "open"
	}
	for _, ending := range []string{"able", "ible", "ed", "proof", "less", "free", "active", "open", "optional", "vegan"} {
		if strings.HasSuffix(property, ending) && property != "cable" && property != "table" {
			return true
		}
	}
	return false
}

// lowerFirst undoes the capital that a header has only for being one. "RAM" and "New York" keep theirs.
func lowerFirst(header string) string {
	r := firstRune(header)
	if !unicode.IsUpper(r) {
		return header
	}
	rest := header[len(string(r)):]
	if words, _, _ := strings.Cut(rest, "("); words == "" || strings.ContainsFunc(words, unicode.IsUpper) {
		return header
	}
	return string(unicode.ToLower(r)) + rest
}
