package dataset

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

// anyTurn is [Turn] or golden.Turn, which this package cannot import.
type anyTurn interface {
	~struct{ Role, Content string }
}

// FillIDs gives each pair that has no ID that of its question. Where several such
// pairs share a question, those with a history get a hash of it as well, whatever
// their order. Pairs that are the same in both get the same ID.
func FillIDs[P any, T anyTurn](pairs []P, fields func(*P) (id *string, question string, history []T)) {
	var derived []int
	uses := map[string]int{}
	for i := range pairs {
		if id, question, _ := fields(&pairs[i]); *id == "" {
			*id, derived = DeriveID(question), append(derived, i)
			uses[*id]++
		}
	}
	for _, i := range derived {
		if id, _, history := fields(&pairs[i]); uses[*id] > 1 && len(history) > 0 {
			*id += "-" + historyKey(Turns(history))
		}
	}
}

// Turns converts a history of golden.Turn.
func Turns[T anyTurn](history []T) []Turn {
	turns := make([]Turn, len(history))
	for i, t := range history {
		turns[i] = Turn(t)
	}
	return turns
}

// historyKey is a short hash of a conversation, or "" if it has no turns.
// Baselines are keyed by it, so it must never change.
func historyKey(history []Turn) string {
	if len(history) == 0 {
		return ""
	}
	var text []byte
	for _, t := range history {
		text = fmt.Appendf(text, "%s\n%s\n", t.Role, normalizeQuestion(t.Content))
	}
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:4])
}

// isSharedQuestionID reports whether [FillIDs] made id for one of several pairs with that question.
func isSharedQuestionID(id, question string) bool {
	return strings.HasPrefix(id, DeriveID(question)+"-")
}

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
