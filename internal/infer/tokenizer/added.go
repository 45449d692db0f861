package tokenizer

import (
	"iter"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// An addedToken is found in the text as it is written, and never split.
type addedToken struct {
	Content    string `json:"content"`
	SingleWord bool   `json:"single_word"` // not inside a word
	StripLeft  bool   `json:"lstrip"`      // it takes the white space before it
	StripRight bool   `json:"rstrip"`
	Normalized bool   `json:"normalized"`

	id int32
}

// addedTokens holds tokens by their first byte, longest first.
type addedTokens [256][]addedToken

func (a *addedTokens) add(token addedToken) {
	if token.Content == "" {
		return
	}
	list := &a[token.Content[0]]
	at, _ := slices.BinarySearchFunc(*list, token, func(x, y addedToken) int { return len(y.Content) - len(x.Content) })
	*list = slices.Insert(*list, at, token)
}

// A segment is a stretch of text or, if that is empty, an added token.
type segment struct {
	text string
	id   int32
}

// split yields the added tokens in a text, and the stretches between them.
func (a *addedTokens) split(text string) iter.Seq[segment] {
	return func(yield func(segment) bool) {
		done := 0
		for at := 0; at < len(text); {
			token := a.longestAt(text[at:])
			if token == nil {
				at++
				continue
			}
			start, end := at, at+len(token.Content)
			at = end
			if token.SingleWord && touchesWord(text, start, end) {
				continue
			}
			before := text[min(done, start):start]
			if token.StripLeft {
				before = strings.TrimRightFunc(before, unicode.IsSpace)
			}
			if before != "" && !yield(segment{text: before}) || !yield(segment{id: token.id}) {
				return
			}
			done = end
			if token.StripRight {
				done = len(text) - len(strings.TrimLeftFunc(text[end:], unicode.IsSpace))
			}
		}
		if done < len(text) {
			yield(segment{text: text[done:]})
		}
	}
}

func (a *addedTokens) longestAt(text string) *addedToken {
	list := a[text[0]]
	for i := range list {
		if strings.HasPrefix(text, list[i].Content) {
			return &list[i]
		}
	}
	return nil
}

// touchesWord reports whether Unicode's \w matches just before start, or at end.
func touchesWord(text string, start, end int) bool {
	inWord := func(r rune) bool {
		return unicode.In(r, unicode.L, unicode.M, unicode.Nd, unicode.Nl, unicode.Pc, unicode.Other_Alphabetic, unicode.Join_Control)
	}
	before, _ := utf8.DecodeLastRuneInString(text[:start])
	after, _ := utf8.DecodeRuneInString(text[end:])
	return inWord(before) || inWord(after)
}
