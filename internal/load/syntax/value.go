// Package syntax parses JSON, YAML and Python literals into one kind of value,
// which keeps scalars as they were written and knows its line. It also splits CSV
// and its relatives into rows of cells.
package syntax

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
)

// Limits on one file.
const (
	MaxDepth  = 100
	MaxValues = 5_000_000
)

// Kind is the type of a [Value].
type Kind uint8

// The kinds of value.
const (
	Null    Kind = iota // also None and NaN
	String              // quoted text, or a table's cell
	Literal             // an unquoted number, boolean or YAML scalar
	List
	Object
)

// Value is a node of a parsed file. The zero Value is null.
type Value struct {
	Key   string // set on the members of an object
	Text  string
	Items []Value
	Doubt *Doubt
	Line  int32
	Kind  Kind
}

// Doubt says why a value may not be what its author meant. It matters only
// if the value is used.
type Doubt struct {
	Why   string
	Fatal bool
}

// Error is a fault in a file's syntax, or a limit that it passes.
type Error struct {
	Line  int // 0: unknown
	Cause string
	Limit bool // there is no point in reading on
}

func (e *Error) Error() string { return fmt.Sprintf("line %d: %s", e.Line, e.Cause) }

func tooDeep(line int) *Error {
	return &Error{line, fmt.Sprintf("nesting is deeper than the limit of %d levels", MaxDepth), true}
}

// TooManyValues is the error for a file with more than [MaxValues] values.
func TooManyValues(line int) *Error {
	return &Error{line, fmt.Sprintf("the file holds more than the limit of %d million values", MaxValues/1_000_000), true}
}

// Get returns the member of an object with that key, or null.
func (v Value) Get(key string) Value {
	if v.Kind == Object {
		for _, m := range v.Items {
			if m.Key == key {
				return m
			}
		}
	}
	return Value{}
}

// WithKey returns v as a member with that key.
func (v Value) WithKey(key string) Value {
	v.Key = key
	return v
}

// Scalar reports whether v is a string or a literal.
func (v Value) Scalar() bool { return v.Kind == String || v.Kind == Literal }

// Blank reports whether v is null, white space or an empty collection.
func (v Value) Blank() bool { return len(v.Items) == 0 && strings.TrimSpace(v.Text) == "" }

// String returns a scalar's text, and a collection as JSON.
func (v Value) String() string {
	if v.Kind != List && v.Kind != Object {
		return v.Text
	}
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	v.write(&b, func(s string) {
		_ = enc.Encode(s) // a string always encodes
		b.Truncate(b.Len() - 1)
	})
	return b.String()
}

func (v Value) write(b *bytes.Buffer, quote func(string)) {
	switch {
	case v.Kind == Null:
		b.WriteString("null")
	case v.Kind == Literal && (v.Text == "true" || v.Text == "false" || isNumber(v.Text)):
		b.WriteString(v.Text)
	case v.Scalar():
		quote(v.Text)
	default:
		brackets := "[]"
		if v.Kind == Object {
			brackets = "{}"
		}
		b.WriteByte(brackets[0])
		for i, item := range v.Items {
			if i > 0 {
				b.WriteByte(',')
			}
			if v.Kind == Object {
				quote(item.Key)
				b.WriteByte(':')
			}
			item.write(b, quote)
		}
		b.WriteByte(brackets[1])
	}
}

// checkDuplicateKeys finds a member whose key an earlier one has. Other parsers keep
// the last, which hides a row that lost its dash or its braces.
func checkDuplicateKeys(members []Value) *Error {
	var seen map[string]bool
	if len(members) > 16 {
		seen = make(map[string]bool, len(members))
	}
	for i, m := range members {
		again := seen[m.Key]
		if seen != nil {
			seen[m.Key] = true
		} else {
			for _, earlier := range members[:i] {
				again = again || earlier.Key == m.Key
			}
		}
		if again {
			return &Error{Line: int(m.Line), Cause: fmt.Sprintf("the key %.60q appears twice in one object", m.Key)}
		}
	}
	return nil
}

// WithDefaults returns the object v with those members of the defaults that it lacks.
// Earlier defaults win.
func (v Value) WithDefaults(defaults ...Value) Value {
	if len(defaults) == 0 {
		return v
	}
	var items []Value
	seen := map[string]bool{}
	for _, object := range append([]Value{v}, defaults...) {
		for _, m := range object.Items {
			if object.Kind == Object && !seen[m.Key] {
				seen[m.Key] = true
				items = append(items, m)
			}
		}
	}
	v.Kind, v.Items = Object, items
	return v
}
