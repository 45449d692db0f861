package record

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/provider/api"
)

// canonical returns body in a form that does not depend on the SDK that wrote
// it: members sorted, no spaces, one spelling for each string and number.
// Recordings are named by its hash, so it can never change.
func canonical(body []byte) json.RawMessage {
	if !gjson.ValidBytes(body) {
		return api.Marshal(body) // as base64
	}
	return appendCanonical(make([]byte, 0, len(body)), gjson.ParseBytes(body), false)
}

func appendCanonical(out []byte, value gjson.Result, ordered bool) []byte {
	switch {
	case value.Type == gjson.String:
		return appendQuoted(out, value.Str)
	case value.Type == gjson.Number && strings.ContainsAny(value.Raw, ".eE") && !math.IsInf(value.Num, 0):
		return strconv.AppendFloat(out, value.Num, 'f', -1, 64)
	case value.Type != gjson.JSON:
		return append(out, value.Raw...)
	}

	type member struct {
		name  string
		value gjson.Result
	}
	members := make([]member, 0, 12)
	for name, inner := range value.ForEach {
		members = append(members, member{validUTF8(name.Str), inner})
	}
	brackets := "[]"
	if value.IsObject() {
		brackets = "{}"
		if !ordered {
			slices.SortStableFunc(members, func(a, b member) int { return strings.Compare(a.name, b.name) })
		}
	}
	out = append(out, brackets[0])
	for i, m := range members {
		if i > 0 {
			out = append(out, ',')
		}
		if value.IsObject() {
			out = append(appendQuoted(out, m.name), ':')
		}
		// A model writes its fields in the order of a schema's properties.
		out = appendCanonical(out, m.value, m.name == "properties")
	}
	return append(out, brackets[1])
}

// validUTF8 replaces each stray byte, as a JSON decoder does.
func validUTF8(text string) string {
	if utf8.ValidString(text) {
		return text
	}
	return string([]rune(text))
}

// appendQuoted escapes only what JSON requires. The escapes that encoding/json
// chooses have changed between Go releases.
func appendQuoted(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	text = validUTF8(text)
	out = append(out, '"')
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
