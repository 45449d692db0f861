package textfile

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"strings"
	"unicode/utf16"
	"unicode/utf8"
)

// Decode reads UTF-8, UTF-16 or Windows-1252, drops a byte order mark and
// turns every line end into LF.
func Decode(data []byte) (string, error) {
	if what := signature(data); what != "" {
		return "", fmt.Errorf("is %s, not text", what)
	}
	text, err := toUTF8(data)
	if err != nil {
		return "", err
	}
	// DOS tools end a file with Ctrl-Z.
	text = Newlines(strings.TrimSuffix(strings.TrimLeft(text, "\ufeff"), "\x1a"))
	if err := checkControls(text); err != nil {
		return "", err
	}
	return text, nil
}

// Newlines turns CRLF and CR into LF, and likewise the CR CR LF of a file
// that was converted twice.
func Newlines(s string) string {
	if !strings.Contains(s, "\r") {
		return s
	}
	for _, end := range []string{"\r\r\n", "\r\n", "\r"} {
		s = strings.ReplaceAll(s, end, "\n")
	}
	return s
}

// signature names the formats that users mistake for text, some of which are all ASCII.
func signature(data []byte) string {
	for _, s := range [...]struct{ prefix, what string }{
		{"%PDF-", "a PDF"},
		{"%!PS", "PostScript"},
		{`{\rtf`, "an RTF document"},
		{"PK\x03\x04", "a zip archive or an Office file"},
		{"\xd0\xcf\x11\xe0", "an old or password-protected Office file"},
		{"\x1f\x8b", "a gzip archive"},
		{"\x89PNG", "an image"},
		{"\xff\xd8\xff", "an image"},
		{"GIF87a", "an image"},
		{"GIF89a", "an image"},
		{"PAR1\x15", "a Parquet file"},
		{"version https://git-lfs.", "a Git LFS pointer (run git lfs pull)"},
	} {
		if bytes.HasPrefix(data, []byte(s.prefix)) {
			return s.what
		}
	}
	return ""
}

func toUTF8(data []byte) (string, error) {
	starts := func(prefix string) bool { return bytes.HasPrefix(data, []byte(prefix)) }
	switch even, odd := zeros(data); {
	case starts("\xff\xfe\x00\x00"), starts("\x00\x00\xfe\xff"):
		return "", errors.New("is UTF-32; save it as UTF-8")
	case starts("\xff\xfe"):
		return fromUTF16(data, binary.LittleEndian)
	case starts("\xfe\xff"):
		return fromUTF16(data, binary.BigEndian)
	// With no mark, UTF-16 shows in the zero halves of its ASCII characters.
	case odd > 0.25 && even < odd/8:
		return fromUTF16(data, binary.LittleEndian)
	case even > 0.25 && odd < even/8:
		return fromUTF16(data, binary.BigEndian)
	case utf8.Valid(data):
		return string(data), nil
	}
	if err := checkControls(string(data)); err != nil {
		return "", err
	}
	return fromWindows1252(data)
}

// zeros returns the share of zero bytes at even and at odd offsets near the start.
func zeros(data []byte) (even, odd float64) {
	data = data[:min(len(data), 4096)]
	var n [2]float64
	for i, b := range data {
		if b == 0 {
			n[i%2]++
		}
	}
	pairs := float64(max(len(data)/2, 4))
	return n[0] / pairs, n[1] / pairs
}

func fromUTF16(data []byte, order binary.ByteOrder) (string, error) {
	if len(data)%2 != 0 {
		return "", errors.New("is not text, or is UTF-16 that was cut short or had its line ends converted")
	}
	out := make([]byte, 0, len(data)/2)
	for i := 0; i < len(data); i += 2 {
		r := rune(order.Uint16(data[i:]))
		if utf16.IsSurrogate(r) {
			var low rune
			if i += 2; i < len(data) {
				low = rune(order.Uint16(data[i:]))
			}
			if r = utf16.DecodeRune(r, low); r == utf8.RuneError {
				return "", fmt.Errorf("is not text, or is UTF-16 that is damaged on line %d", lineAt(out, len(out)))
			}
		}
		out = utf8.AppendRune(out, r)
	}
	return string(out), nil
}

// checkControls allows the stray control characters that text taken from PDFs has.
func checkControls(text string) error {
	if i := strings.IndexByte(text, 0); i >= 0 {
		return fmt.Errorf("is not text: line %d has a NUL byte", 1+strings.Count(text[:i], "\n"))
	}
	controls := 0
	for i := range len(text) {
		if b := text[i]; b < ' ' && (b < '\t' || b > '\r') && b != '\x1b' {
			controls++
		}
	}
	if controls > 1 && controls*20 > len(text) {
		return errors.New("is not text: it is full of control characters")
	}
	return nil
}

func lineAt(data []byte, offset int) int { return 1 + bytes.Count(data[:offset], []byte("\n")) }
