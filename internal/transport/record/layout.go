package record

import "strings"

// shortValue is the most bytes of an object or list that stay on one line.
const shortValue = 80

// layout appends a compact JSON value, indented for review. Unlike
// json.Indent it does not spend ten lines on a list of ten numbers.
func layout(out, value []byte, depth int) []byte {
	if len(value) <= shortValue || value[0] != '{' && value[0] != '[' {
		return append(out, value...)
	}
	newline := "\n" + strings.Repeat("  ", depth)
	out = append(out, value[0])
	s := scanner{rest: value[1 : len(value)-1]}
	for separator := ""; len(s.rest) > 0; separator = "," {
		out = append(out, separator+newline+"  "...)
		if value[0] == '{' {
			out = append(append(out, s.raw()...), ": "...)
		}
		out = layout(out, s.raw(), depth+1)
	}
	return append(append(out, newline...), value[len(value)-1])
}

// raw returns the next value of compact JSON as it is spelled.
func (s *scanner) raw() []byte {
	s.next()
	depth := 0
	for i := 0; i < len(s.rest); i++ {
		switch s.rest[i] {
		case '"':
			i += quotedLen(s.rest[i:]) - 1
		case '{', '[':
			depth++
		case '}', ']':
			depth--
		case ',', ':':
			if depth == 0 {
				return s.take(i)
			}
		}
	}
	return s.take(len(s.rest))
}
