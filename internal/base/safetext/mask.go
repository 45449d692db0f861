package safetext

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"
)

// Redacted stands where a key was.
const Redacted = "[redacted]"

// Mask returns s with [Redacted] for every API key in it, and every piece of one.
func Mask(s string) string {
	if len(s) < window {
		return s
	}
	return currentKeys().mask(s)
}

// MaskKeepingOffsets is [Mask] with an asterisk for each byte.
func MaskKeepingOffsets(s string) string {
	return currentKeys().replace(s, func(size int) string { return strings.Repeat("*", size) })
}

func (k *keyring) mask(s string) string { return k.replace(s, func(int) string { return Redacted }) }

func (k *keyring) replace(s string, with func(size int) string) string {
	pieces := k.find(s)
	if len(pieces) == 0 {
		return s
	}
	var b strings.Builder
	done := 0
	for _, p := range pieces {
		for p.start > done && !utf8.RuneStart(s[p.start]) {
			p.start--
		}
		for p.end < len(s) && !utf8.RuneStart(s[p.end]) {
			p.end++
		}
		p.start = max(p.start, done)
		b.WriteString(s[done:p.start])
		b.WriteString(with(p.end - p.start))
		done = p.end
	}
	return b.String() + s[done:]
}

// HoldsKey reports whether s has a whole key or a long piece of one. Unlike
// what [Mask] also takes, that is sure enough to refuse a file for.
func HoldsKey(s string) bool {
	return slices.ContainsFunc(currentKeys().find(s), func(p piece) bool { return p.certain })
}

// RefuseKey returns an error if the text of a file [HoldsKey]. It is for files
// that are compared later: masked, they would differ on a machine without the key.
func RefuseKey(text string) error {
	if !HoldsKey(text) {
		return nil
	}
	var line string
	for line = range strings.Lines(text) {
		if HoldsKey(line) {
			break
		}
	}
	return fmt.Errorf("it would hold an API key, in the line: %s", Clip(line, 200))
}

// MaskJSON masks the strings in data, and leaves it valid.
func MaskJSON(data []byte) []byte {
	keys := currentKeys()
	if keys.empty() {
		return data
	}
	var out []byte
	done := 0
	for i := 0; i < len(data); i++ {
		if data[i] != '"' {
			continue
		}
		start := i
		for i++; i < len(data) && data[i] != '"'; i++ {
			if data[i] == '\\' {
				i++
			}
		}
		var text string
		if i >= len(data) || i-start <= window || json.Unmarshal(data[start:i+1], &text) != nil {
			continue
		}
		if masked := keys.mask(text); masked != text {
			out, done = append(append(out, data[done:start]...), quoteJSON(masked)...), i+1
		}
	}
	if out == nil {
		return data
	}
	return append(out, data[done:]...)
}

func quoteJSON(s string) []byte {
	var b bytes.Buffer
	enc := json.NewEncoder(&b)
	enc.SetEscapeHTML(false)
	_ = enc.Encode(s) // every string has an encoding
	return bytes.TrimSpace(b.Bytes())
}

// MaskFields returns a copy of v with every string masked that exported
// fields, pointers, slices and maps lead to. v must have no cycle.
func MaskFields[T any](v T) T {
	if keys := currentKeys(); !keys.empty() {
		keys.maskValue(reflect.ValueOf(&v).Elem())
	}
	return v
}

// maskValue changes v, but copies whatever v shares.
func (k *keyring) maskValue(v reflect.Value) {
	maskedCopy := func(of reflect.Value) reflect.Value {
		c := reflect.New(of.Type()).Elem()
		c.Set(of)
		k.maskValue(c)
		return c
	}
	switch kind := v.Kind(); {
	case !v.CanSet() || v.IsZero():
	case kind == reflect.String:
		v.SetString(k.mask(v.String()))
	case kind == reflect.Pointer:
		v.Set(maskedCopy(v.Elem()).Addr())
	case kind == reflect.Struct:
		for i := range v.NumField() {
			k.maskValue(v.Field(i))
		}
	case kind == reflect.Slice:
		v.Set(reflect.AppendSlice(reflect.MakeSlice(v.Type(), 0, v.Len()), v))
		for i := range v.Len() {
			k.maskValue(v.Index(i))
		}
	case kind == reflect.Map:
		masked := reflect.MakeMapWithSize(v.Type(), v.Len())
		for key, value := range v.Seq2() {
			masked.SetMapIndex(maskedCopy(key), maskedCopy(value))
		}
		v.Set(masked)
	}
}

// MaskError returns err, or an error that stands for it with its text masked.
func MaskError(err error) error {
	if err == nil {
		return nil
	}
	text := fmt.Sprint(err) // which survives a panic in Error
	if masked := Mask(text); masked != text {
		return &maskedError{masked, func() error { return err }}
	}
	return err
}

// maskedError keeps its cause from %#v, and from code that prints each error of a chain.
type maskedError struct {
	text  string
	cause func() error
}

func (e *maskedError) Error() string        { return e.text }
func (e *maskedError) Is(target error) bool { return errors.Is(e.cause(), target) }
func (e *maskedError) As(target any) bool   { return errors.As(e.cause(), target) }
