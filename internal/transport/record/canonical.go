package record

import (
	"bytes"
	"encoding/json"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// canonical returns body in a form that does not depend on the SDK that wrote
// it: members sorted, no spaces, one spelling for each string and number.
// Recordings are named by its hash, so it can never change.
func canonical(body []byte) json.RawMessage {
	if !json.Valid(body) {
		return marshal(body) // as base64
	}
	s := scanner{rest: body}
	return s.value(make([]byte, 0, len(body)), false)
}

// scanner walks JSON that is known to be valid. It is here because
// encoding/json has no tree that keeps the order of members.
type scanner struct{ rest []byte }

// next skips to the next token, and returns its first byte.
func (s *scanner) next() byte {
	s.rest = bytes.TrimLeft(s.rest, " \t\r\n,:")
	return s.rest[0]
}

func (s *scanner) take(n int) []byte {
	token := s.rest[:n]
	s.rest = s.rest[n:]
	return token
}

func (s *scanner) value(out []byte, ordered bool) []byte {
	switch s.next() {
	case '{':
		return s.object(out, ordered)
	case '[':
		out = append(out, s.take(1)...)
		for first := true; s.next() != ']'; first = false {
			if !first {
				out = append(out, ',')
			}
			out = s.value(out, false)
		}
		return append(out, s.take(1)...)
	case '"':
		return appendQuoted(out, s.text())
	}
	end := bytes.IndexAny(s.rest, " \t\r\n,]}")
	if end < 0 {
		end = len(s.rest)
	}
	token := s.take(end)
	if bytes.ContainsAny(token, ".eE") {
		if n, err := strconv.ParseFloat(string(token), 64); err == nil {
			return strconv.AppendFloat(out, n, 'f', -1, 64)
		}
	}
	return append(out, token...)
}

func (s *scanner) object(out []byte, ordered bool) []byte {
	type member struct {
		name  string
		value []byte
	}
	var members []member
	for s.take(1); s.next() != '}'; {
		name := s.text()
		// A model writes its fields in the order of a schema's properties.
		members = append(members, member{name, s.value(nil, name == "properties")})
	}
	s.take(1)
	if !ordered {
		slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.name, b.name) })
	}
	out = append(out, '{')
	for i, m := range members {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(append(appendQuoted(out, m.name), ':'), m.value...)
	}
	return append(out, '}')
}

func (s *scanner) text() string {
	quoted := s.take(quotedLen(s.rest))
	if bytes.IndexByte(quoted, '\\') < 0 && utf8.Valid(quoted) {
		return string(quoted[1 : len(quoted)-1])
	}
	var text string
	_ = json.Unmarshal(quoted, &text)
	return text
}

// quotedLen returns the length of the string that data begins with.
func quotedLen(data []byte) int {
	end := 1
	for ; data[end] != '"'; end++ {
		if data[end] == '\\' {
			end++
		}
	}
	return end + 1
}

// appendQuoted escapes only what JSON requires. The escapes that encoding/json
// chooses have changed between Go releases.
func appendQuoted(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	out = append(slices.Grow(out, len(text)+2), '"')
	for i := range len(text) {
		switch c := text[i]; {
		case c == '"' || c == '\\':
			out = append(out, '\\', c)
		case c == '\n':
			out = append(out, '\\', 'n')
		case c < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[c>>4], hex[c&15])
		default:
			out = append(out, c)
		}
	}
	return append(out, '"')
}

// marshal is for values that cannot fail to encode.
func marshal[T any](value T) json.RawMessage {
	data, _ := json.Marshal(value)
	return data
}
