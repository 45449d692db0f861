package textfile

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding/charmap"
)

// fromWindows1252 decodes data, which is not valid UTF-8. Nearly any bytes
// decode, so it first looks for signs that the result would be garbage.
func fromWindows1252(data []byte) (string, error) {
	if at, damaged := damagedUTF8(data); damaged {
		return "", fmt.Errorf("is only partly UTF-8 (see byte 0x%02X on line %d); save all of it as UTF-8", data[at], lineAt(data, at))
	}
	if at, foreign := otherEncoding(data); foreign {
		return "", fmt.Errorf("is not text in UTF-8, UTF-16 or Windows-1252 (see line %d); save it as UTF-8", lineAt(data, at))
	}
	out := make([]byte, 0, len(data)+len(data)/8)
	for _, b := range data {
		out = utf8.AppendRune(out, charmap.Windows1252.DecodeByte(b))
	}
	return string(out), nil
}

// damagedUTF8 reports whether data was meant as UTF-8, and its first bad byte.
// A few Windows-1252 sequences, such as ß“ and é », are valid UTF-8 by chance.
func damagedUTF8(data []byte) (at int, damaged bool) {
	at = -1
	var valid, invalid int
	for i := 0; i < len(data); {
		r, size := utf8.DecodeRune(data[i:])
		switch {
		case size > 1:
			valid++
			damaged = damaged || r <= 0xff || r == '\ufeff' || data[i] == 0xe2 || size == 4
		case r == utf8.RuneError:
			if invalid++; at < 0 {
				at = i
			}
		}
		i += size
	}
	return at, damaged || valid > invalid
}

// otherEncoding finds bytes that no Western text has: undefined ones, whole
// words of accented letters (Cyrillic, Greek, CJK), or many capitals and symbols
// inside lower-case words (Central European, Mac Roman).
func otherEncoding(data []byte) (at int, found bool) {
	lower := func(i int) bool { return 0 <= i && i < len(data) && 'a' <= data[i] && data[i] <= 'z' }
	var run, letters, high, odd int
	for i, b := range data {
		if b < utf8.RuneSelf {
			run, letters = 0, 0
			continue
		}
		r := charmap.Windows1252.DecodeByte(b)
		if run++; unicode.IsLetter(r) {
			letters++
		}
		undefined := r == utf8.RuneError || unicode.IsControl(r)
		if undefined || letters > 4 || letters > 1 && run > 5 {
			return i, true
		}
		high++
		if lower(i-1) && lower(i+1) && !unicode.IsLower(r) && !strings.ContainsRune("’‘“”´·•–—…×±°²®™\u00a0\u00ad", r) {
			at, odd = i, odd+1
		}
	}
	return at, odd*20 > high
}
