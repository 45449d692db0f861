package tokenizer

import (
	"errors"
	"fmt"
	"strings"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// wordPiece is BERT's model: it takes the longest piece that fits, again and again.
type wordPiece struct {
	vocabulary
	continuations map[string]int32 // the pieces that go on with a word, without their "##"
	unknown       int32
	maxRunes      int // a longer word is unknown
}

func parseWordPiece(fields map[string]gjson.Result) (*wordPiece, error) {
	m := &wordPiece{continuations: map[string]int32{}, maxRunes: int(fields["max_input_chars_per_word"].Int())}
	prefix := fields["continuing_subword_prefix"]
	if !fields["vocab"].IsObject() || prefix.Type != gjson.String || m.maxRunes <= 0 {
		return m, errors.New("a WordPiece model needs vocab, continuing_subword_prefix and max_input_chars_per_word")
	}
	for token, value := range fields["vocab"].ForEach {
		id, ok := parseID(value)
		if !ok {
			return m, fmt.Errorf("the token %.80q has the ID %.80q; want a whole number from 0", token.Str, value.Raw)
		}
		m.add(token.Str, id)
		if rest, ok := strings.CutPrefix(token.Str, prefix.Str); ok {
			m.continuations[strings.Clone(rest)] = id
		}
	}
	var ok bool
	if m.unknown, ok = m.ids[fields["unk_token"].Str]; !ok {
		return m, fmt.Errorf("the unk_token %.80q is not in the vocabulary", fields["unk_token"].Str)
	}
	return m, nil
}

func (m *wordPiece) appendWord(ids []int32, word string, _ int) []int32 {
	if len(word) > m.maxRunes && utf8.RuneCountInString(word) > m.maxRunes {
		return append(ids, m.unknown)
	}
	before := len(ids)
	for pieces := m.ids; word != ""; pieces = m.continuations {
		id, length := longestPiece(pieces, word[:min(len(word), m.longest)])
		if length == 0 {
			return append(ids[:before], m.unknown)
		}
		ids, word = append(ids, id), word[length:]
	}
	return ids
}

// longestPiece finds the longest piece that begins the text. Its length is 0 if none does.
func longestPiece(pieces map[string]int32, text string) (id int32, length int) {
	for length = len(text); length > 0; length-- {
		if id, ok := pieces[text[:length]]; ok {
			return id, length
		}
	}
	return 0, 0
}
