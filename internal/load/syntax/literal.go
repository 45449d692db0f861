package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// JSON parses a sequence of JSON values: one document, or JSON Lines. It also
// takes the NaN and Infinity that Python writes. If the text is one value to a
// line, a bad line is reported and the rest are still read.
func JSON(text string) (values []Value, errs []*Error) {
	if len(text) > MaxValues && countValues(text) > MaxValues {
		return nil, []*Error{TooMany(0)}
	}
	p := parser{text: text, line: 1}
	if !oneToALine(text) {
		values, err := p.sequence(nil)
		if err != nil {
			return nil, []*Error{err}
		}
		return values, nil
	}
	number := 0
	for line := range strings.Lines(text) {
		number++
		p.text, p.pos, p.line, p.stack = strings.TrimSuffix(line, "\n"), 0, number, p.stack[:0]
		// Files that were joined keep their byte order marks.
		p.text = strings.TrimPrefix(p.text, "\ufeff")
		var err *Error
		if values, err = p.sequence(values); err == nil {
			continue
		}
		if errs = append(errs, err); err.Limit || len(errs) == maxErrors {
			break
		}
	}
	return values, errs
}

const maxErrors = 10_000

// countValues lets a file with too many values be refused before they take any
// memory. It stops where the parser will find the nesting too deep.
func countValues(text string) (n int) {
	var inString, inWord, afterString bool
	for i, depth := 0, 0; i < len(text) && n <= MaxValues+1 && depth <= MaxDepth+1; i++ {
		c := text[i]
		word := !inString && isWordByte(c)
		switch {
		case inString && c == '\\':
			i++
		case inString:
			inString = c != '"' && c != '\n'
		case c == '[', c == '{':
			n, depth = n+1, depth+1
		case c == ']', c == '}':
			depth--
		case c == '"', word && !inWord:
			n++
			inString, afterString = c == '"', c == '"'
		case c == ':' && afterString:
			n, afterString = n-1, false // it was a key
		}
		inWord = word
	}
	return n
}

func oneToALine(text string) bool {
	first, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	first = strings.TrimSpace(first)
	// After [ : or a comma, the brace on the next line opens a nested object.
	return len(first) > 1 && first[0] == '{' && !strings.ContainsAny(first[len(first)-1:], "[:,") &&
		strings.HasPrefix(strings.TrimLeft(rest, " \t\n\ufeff"), "{")
}

// Python parses what repr writes for lists, tuples and dicts of strings and
// numbers, and for NumPy arrays, whose items may have no commas between them.
func Python(text string) (Value, *Error) {
	p := parser{text: text, line: 1, python: true}
	v, err := p.value(0)
	if err == nil && p.peek() != end {
		err = p.unexpected("the end")
	}
	return v, err
}

type parser struct {
	text      string
	pos, line int
	python    bool
	values    int
	stack     []Value // the items of the open collections
}

const end = -1

func (p *parser) sequence(values []Value) ([]Value, *Error) {
	for p.peek() != end {
		v, err := p.value(0)
		if err != nil {
			return values, err
		}
		values = append(values, v)
	}
	return values, nil
}

// peek skips white space and returns the next byte.
func (p *parser) peek() int {
	for ; p.pos < len(p.text); p.pos++ {
		switch c := p.text[p.pos]; c {
		case '\n':
			p.line++
		case ' ', '\t', '\r':
		default:
			return int(c)
		}
	}
	return end
}

func (p *parser) take(c byte) bool {
	if p.peek() != int(c) {
		return false
	}
	p.pos++
	return true
}

func (p *parser) fail(format string, args ...any) *Error {
	cause := fmt.Sprintf(format, args...)
	if !p.python {
		cause = "invalid JSON: " + cause
	}
	return &Error{Line: p.line, Cause: cause}
}

func (p *parser) unexpected(want string) *Error {
	if p.peek() == end {
		return p.fail("it ends where %s should be", want)
	}
	rest, _, _ := strings.Cut(p.text[p.pos:], "\n")
	if strings.HasPrefix(rest, "//") || strings.HasPrefix(rest, "/*") || rest[0] == '#' {
		return p.fail("comments are not allowed")
	}
	return p.fail("found %.20q where %s should be", rest, want)
}

func (p *parser) value(depth int) (v Value, err *Error) {
	c := p.peek()
	if p.values++; p.values > MaxValues {
		return v, TooMany(p.line)
	}
	if depth > MaxDepth {
		return v, tooDeep(p.line)
	}
	v.Line = int32(p.line)
	switch {
	case c == '"', c == '\'' && p.python:
		v.Kind = String
		v.Text, err = p.quoted()
	case c == '{':
		v.Kind = Object
		if v.Items, err = p.items('}', depth); err == nil {
			err = repeated(v.Items)
		}
	case c == '[':
		v.Kind = List
		v.Items, err = p.items(']', depth)
	case c == '(' && p.python:
		v.Kind = List
		v.Items, err = p.items(')', depth)
	default:
		return p.word(depth)
	}
	return v, err
}

func (p *parser) items(closer byte, depth int) ([]Value, *Error) {
	p.pos++
	base := len(p.stack)
	for !p.take(closer) {
		if len(p.stack) > base {
			comma := p.take(',')
			if !comma && (!p.python || closer != ']') {
				return nil, p.unexpected(fmt.Sprintf("a comma or %c", closer))
			}
			if p.take(closer) {
				if !p.python {
					return nil, p.fail("a comma follows the last item")
				}
				break
			}
		}
		item, err := p.item(closer == '}', depth+1)
		if err != nil {
			return nil, err
		}
		p.stack = append(p.stack, item)
	}
	items := slices.Clone(p.stack[base:])
	p.stack = p.stack[:base]
	return items, nil
}

func (p *parser) item(keyed bool, depth int) (Value, *Error) {
	if !keyed {
		return p.value(depth)
	}
	if c := p.peek(); c != '"' && (c != '\'' || !p.python) {
		return Value{}, p.unexpected("a key in double quotes")
	}
	key, err := p.quoted()
	if err != nil {
		return Value{}, err
	}
	if !p.take(':') {
		return Value{}, p.unexpected("a colon")
	}
	v, err := p.value(depth)
	return v.Named(key), err
}

func (p *parser) word(depth int) (Value, *Error) {
	start := p.pos
	for p.pos < len(p.text) && isWordByte(p.text[p.pos]) {
		p.pos++
	}
	word := p.text[start:p.pos]
	v := Value{Line: int32(p.line)}
	switch {
	case word == "null", word == "NaN", p.python && (word == "None" || word == "nan"):
		return v, nil
	case word == "true", word == "false", word == "Infinity", word == "-Infinity", isNumber(word),
		p.python && (word == "True" || word == "False"):
		v.Kind, v.Text = Literal, word
		return v, nil
	case p.python && (word == "array" || strings.HasPrefix(word, "np.")) && p.take('('):
		return p.numpy(depth)
	}
	p.pos = start
	return v, p.unexpected("a value")
}

// numpy reads the argument of array([...], dtype=object) or np.str_('...').
func (p *parser) numpy(depth int) (Value, *Error) {
	v, err := p.value(depth + 1)
	if err != nil {
		return v, err
	}
	if p.take(',') && p.peek() == 'd' && strings.HasPrefix(p.text[p.pos:], "dtype=") {
		p.pos += max(strings.IndexByte(p.text[p.pos:], ')'), 0)
	}
	if !p.take(')') {
		return v, p.unexpected(")")
	}
	return v, nil
}

func isWordByte(c byte) bool {
	return 'a' <= c|0x20 && c|0x20 <= 'z' || '0' <= c && c <= '9' || c == '-' || c == '+' || c == '.' || c == '_'
}

// isNumber reports whether s is a number by JSON's grammar.
func isNumber(s string) bool {
	digits := func() int {
		n := len(s)
		s = strings.TrimLeft(s, "0123456789")
		return n - len(s)
	}
	skip := func(chars string) bool {
		if s == "" || strings.IndexByte(chars, s[0]) < 0 {
			return false
		}
		s = s[1:]
		return true
	}
	skip("-")
	if !skip("0") && digits() == 0 || skip(".") && digits() == 0 {
		return false
	}
	if skip("eE") {
		if skip("+-"); digits() == 0 {
			return false
		}
	}
	return s == ""
}
