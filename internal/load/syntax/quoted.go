package syntax

import (
	"strconv"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// quoted reads a string. One with no escapes shares the memory of the input.
func (p *parser) quoted() (string, *Error) {
	quote := p.text[p.pos]
	p.pos++
	start := p.pos
	var out []byte
	for p.pos < len(p.text) {
		switch c := p.text[p.pos]; {
		case c == quote:
			rest := p.text[start:p.pos]
			p.pos++
			if out == nil {
				return rest, nil
			}
			return string(append(out, rest...)), nil
		case c == '\\':
			out = append(out, p.text[start:p.pos]...)
			r, err := p.escapedRune()
			if err != nil {
				return "", err
			}
			out, start = utf8.AppendRune(out, r), p.pos
		case c == '\n' && !p.python:
			return "", p.fail("a string is not closed on its line")
		default:
			p.pos++
		}
	}
	return "", p.fail("a string is not closed")
}

func (p *parser) escapedRune() (rune, *Error) {
	start := p.pos
	r, ok := p.nextEscape()
	if ok && utf16.IsSurrogate(r) {
		low, _ := p.nextEscape()
		if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
			return 0, p.fail("%s is half of a character", p.text[start:start+6])
		}
	}
	if !ok {
		return 0, p.fail("bad escape in %.8q", p.text[start:])
	}
	return r, nil
}

// nextEscape reads one escape sequence, if one is next.
func (p *parser) nextEscape() (rune, bool) {
	rest := p.text[p.pos:]
	if len(rest) < 2 || rest[0] != '\\' {
		return 0, false
	}
	names, values, hex := `"\/bfnrt`, "\"\\/\b\f\n\r\t", "u"
	if p.python {
		names, values, hex = `"\'abfnrtv`, "\"\\'\a\b\f\n\r\t\v", "uxU"
	}
	if i := strings.IndexByte(names, rest[1]); i >= 0 {
		p.pos += 2
		return rune(values[i]), true
	}
	i := strings.IndexByte(hex, rest[1])
	if i < 0 {
		return 0, false
	}
	size := 2 + [...]int{4, 2, 8}[i]
	if len(rest) < size {
		return 0, false
	}
	n, err := strconv.ParseUint(rest[2:size], 16, 32)
	if err != nil || n > utf8.MaxRune || i > 0 && utf16.IsSurrogate(rune(n)) {
		return 0, false
	}
	p.pos += size
	return rune(n), true
}
