package htmltext

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/load/mdblock"
)

// deepestFormula bounds the recursion. What lies deeper keeps its text and loses its form.
const deepestFormula = 40

// mathForms has the signs between the operands of MathML's elements.
var mathForms = map[string][]string{
	"mfrac": {"/"}, "msup": {"^"}, "msub": {"_"}, "msubsup": {"_", "^"},
	"mover": {"^"}, "munder": {"_"}, "munderover": {"_", "^"},
}

// formula returns MathML's element i on one line, as in (a+b)/2 and x^2.
func (d *document) formula(i int32, depth int) string {
	e := &d.tokens[i]
	name := e.data[strings.IndexByte(e.data, ':')+1:]
	switch {
	case e.kind == textToken:
		return strings.Map(withoutInvisibleOperator, e.data)
	case name == "annotation", name == "annotation-xml", name == "mphantom", slices.Contains(unshownElements, e.atom):
		return ""
	case name == "mspace":
		return " "
	case depth == deepestFormula:
		var flat strings.Builder
		for _, t := range d.tokens[i:e.end] {
			if t.kind == textToken {
				flat.WriteString(t.data + " ")
			}
		}
		return flat.String()
	}
	var row strings.Builder
	var operands []string
	apart := false // the part before must not run into a letter or digit
	for child := range d.children(i) {
		part, isElement := d.formula(child, depth+1), d.tokens[child].kind == startTag
		if isElement {
			operands = append(operands, strings.TrimSpace(part))
		}
		if part == "" {
			continue
		}
		last, _ := utf8.DecodeLastRuneInString(row.String())
		first, _ := utf8.DecodeRuneInString(part)
		tag := d.tokens[child].data
		if endsOperand(last) && beginsOperand(first) && (apart || isElement && tag == "mfrac" || isDigit(last) && isDigit(first)) {
			row.WriteByte(' ')
		}
		row.WriteString(part)
		apart = isElement && (mathForms[tag] != nil || tag == "msqrt")
	}
	return arrange(e, name, operands, row.String())
}

// arrange writes an element from its operands, or from all of them in a row.
func arrange(e *token, name string, operands []string, row string) string {
	switch signs := mathForms[name]; {
	case name == "mtable", e.traits.has(barless):
		return strings.Join(operands, "; ")
	case name == "mover" && len(operands) == 2 && !strings.ContainsFunc(operands[1], beginsOperand): // an accent
		return grouped(operands[0]) + operands[1]
	case signs != nil && len(operands) == len(signs)+1:
		text := operands[0]
		if signs[0] != "_" || strings.TrimFunc(text, unicode.IsLetter) != "" { // log_2 needs no brackets
			text = grouped(text)
		}
		for i, sign := range signs {
			text += sign + grouped(operands[i+1])
		}
		return text
	case name == "msqrt":
		return "√" + grouped(strings.TrimSpace(row))
	case name == "mroot" && len(operands) == 2:
		return grouped(operands[0]) + "^(1/" + grouped(operands[1]) + ")"
	case name == "mfenced":
		left, right, _ := strings.Cut(e.value, " ")
		return left + strings.Join(operands, ", ") + right
	case name == "mtr", name == "mlabeledtr", name == "mmultiscripts":
		return strings.Join(operands, " ")
	}
	return row
}

// grouped puts brackets around an operand that is more than a number or one character.
func grouped(operand string) string {
	number := strings.Trim(operand, "0123456789.") == ""
	bracketed := strings.HasPrefix(operand, "(") && strings.IndexByte(operand, ')') == len(operand)-1
	if number || bracketed || utf8.RuneCountInString(operand) == 1 {
		return operand
	}
	return "(" + operand + ")"
}

func beginsOperand(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) || r == '(' }

func endsOperand(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || r == ')' || r == '^'
}

// withoutInvisibleOperator makes the signs for "applied to" and "plus" a space, and drops the one for "times".
func withoutInvisibleOperator(r rune) rune {
	switch r {
	case '\u2061', '\u2063', '\u2064':
		return ' '
	case '\u2062':
		return -1
	}
	return r
}

// readFormula writes element i if it is a formula, and reports whether it was.
func (c *converter) readFormula(i int32) bool {
	var text string
	switch e := &c.tokens[i]; {
	case !e.closed:
		return false
	case e.data == "math" || strings.HasSuffix(e.data, ":math"):
		if text = c.formula(i, 0); c.pre != nil {
			text = mdblock.OneLine(text)
		}
	case e.traits.has(texScript) && c.tokens[i+1].kind == textToken:
		if before := &c.tokens[e.previous]; before.traits.has(mathJax2) && before.holds.has(anyText) {
			return false
		}
		text = `\(` + strings.TrimSpace(c.tokens[i+1].data) + `\)`
	case e.traits.has(drawnFormula) && !e.holds.has(formula) && (e.holds.has(stack) || e.data == "mjx-container"):
		text = "[formula]" // its glyphs would read as another number
	default:
		return false
	}
	last, _ := utf8.DecodeLastRuneInString(c.tail())
	if first, _ := utf8.DecodeRuneInString(text); isDigit(last) && isDigit(first) {
		text = " " + text
	}
	c.show(text)
	return true
}
