package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// DeriveID returns the ID of a question that has none: its first words and a
// hash. Baselines are keyed by it, so it must never change.
func DeriveID(question string) string {
	question = normalizeQuestion(question)
	sum := sha256.Sum256([]byte(question))
	plain := strings.Map(func(r rune) rune {
		switch {
		case r == '\'' || unicode.IsMark(r):
			return -1
		case r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r):
			return ' '
		}
		return unicode.ToLower(r)
	}, norm.NFD.String(question))
	const limit = 32
	var slug []byte
	for word := range strings.FieldsSeq(plain) {
		if len(slug)+len(word) > limit {
			break
		}
		slug = append(append(slug, word...), '-')
	}
	if slug == nil {
		slug = []byte("q-")
	}
	return string(hex.AppendEncode(slug, sum[:6]))
}

// normalizeQuestion undoes what passing through another program does to a question.
func normalizeQuestion(question string) string {
	return strings.Map(func(r rune) rune {
		switch r {
		case '‘', '’':
			return '\''
		case '“', '”':
			return '"'
		case '–', '—':
			return '-'
		}
		return r
	}, strings.Join(strings.Fields(norm.NFC.String(question)), " "))
}
