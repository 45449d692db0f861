package syntax

import (
	"fmt"
	"slices"
	"strings"
)

// Python parses what repr writes for lists, tuples and dicts of strings and
// numbers, and for NumPy arrays, whose items may have no commas between them.
func Python(text string) (Value, *Error) {
	p := parser{text: text, line: 1, python: true}
	v, err := p.value(0)
	if err == nil && p.peek() != endOfText {
		err = p.unexpected("the end")
	}
	return v, err
}

// parser reads JSON, or Python literals.
type parser struct {
	text      string
	pos, line int
	python    bool
	values    int
	stack     []Value // the items of the open collections
}

const endOfText = -1

func (p *parser) sequence(values []Value) ([]Value, *Error) {
	for p.peek() != endOfText {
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
	return endOfText
}

func (p *parser) accept(c byte) bool {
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
	if p.peek() == endOfText {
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
		return v, TooManyValues(p.line)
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
			err = checkDuplicateKeys(v.Items)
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
	for !p.accept(closer) {
		if len(p.stack) > base {
			comma := p.accept(',')
			if !comma && (!p.python || closer != ']') {
				return nil, p.unexpected(fmt.Sprintf("a comma or %c", closer))
			}
			if p.accept(closer) {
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
	if !p.accept(':') {
		return Value{}, p.unexpected("a colon")
	}
	v, err := p.value(depth)
	return v.WithKey(key), err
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
	case p.python && (word == "array" || strings.HasPrefix(word, "np.")) && p.accept('('):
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
	if p.accept(',') && p.peek() == 'd' && strings.HasPrefix(p.text[p.pos:], "dtype=") {
		p.pos += max(strings.IndexByte(p.text[p.pos:], ')'), 0)
	}
	if !p.accept(')') {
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
