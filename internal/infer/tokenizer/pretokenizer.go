package tokenizer

import (
	"errors"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// A preTokenizer yields the words of a text, which is not empty. No token reaches
// across two words. It stops, and returns false, when yield does.
type preTokenizer func(text string, yield func(word string) bool) bool

func parsePreTokenizer(node gjson.Result) (preTokenizer, error) {
	if node.Type == gjson.Null {
		return wholeText, nil
	}
	switch kind := node.Get("type").Str; kind {
	case "BertPreTokenizer":
		return chain(splitAtSpace, splitAtPunctuation), nil
	case "WhitespaceSplit":
		return splitAtSpace, nil
	case "Metaspace":
		return parseMetaspace(node)
	case "Sequence":
		all := wholeText
		for _, item := range node.Get("pretokenizers").Array() {
			next, err := parsePreTokenizer(item)
			if err != nil {
				return nil, err
			}
			all = chain(all, next)
		}
		return all, nil
	default:
		return nil, unsupported("pre-tokenizer", kind, "BertPreTokenizer, Metaspace, WhitespaceSplit or a Sequence of them")
	}
}

func wholeText(text string, yield func(string) bool) bool { return yield(text) }

// chain splits each word of the first pre-tokenizer with the second.
func chain(first, second preTokenizer) preTokenizer {
	return func(text string, yield func(string) bool) bool {
		return first(text, func(word string) bool { return second(word, yield) })
	}
}

func splitAtSpace(text string, yield func(string) bool) bool {
	for word := range strings.FieldsFuncSeq(text, unicode.IsSpace) {
		if !yield(word) {
			return false
		}
	}
	return true
}

// splitAtPunctuation makes each punctuation mark a word.
func splitAtPunctuation(text string, yield func(string) bool) bool {
	for text != "" {
		end := strings.IndexFunc(text, isPunctuation)
		if end < 0 {
			return yield(text)
		}
		if end == 0 {
			_, end = utf8.DecodeRuneInString(text)
		}
		if !yield(text[:end]) {
			return false
		}
		text = text[end:]
	}
	return true
}

// metaspace writes spaces as a visible mark, which belongs to the next word.
type metaspace struct {
	mark           string
	prepend, split bool
}

func parseMetaspace(node gjson.Result) (preTokenizer, error) {
	m := metaspace{mark: strings.Clone(node.Get("replacement").Str), split: node.Get("split").Type != gjson.False}
	if utf8.RuneCountInString(m.mark) != 1 {
		return nil, fmt.Errorf("the replacement of Metaspace is %.80q; want one character", m.mark)
	}
	switch scheme := node.Get("prepend_scheme").Str; scheme {
	case "", "always":
		if node.Get("add_prefix_space").Type == gjson.False {
			return nil, errors.New(`in Metaspace, add_prefix_space is false but prepend_scheme is not "never"`)
		}
		m.prepend = true
	case "never":
	default:
		return nil, unsupported("prepend_scheme", scheme, `"always" or "never"`)
	}
	return m.words, nil
}

func (m metaspace) words(text string, yield func(string) bool) bool {
	text = strings.ReplaceAll(text, " ", m.mark)
	if m.prepend && !strings.HasPrefix(text, m.mark) {
		text = m.mark + text
	}
	for m.split {
		next := strings.Index(text[1:], m.mark)
		if next < 0 {
			break
		}
		if !yield(text[:1+next]) {
			return false
		}
		text = text[1+next:]
	}
	return yield(text)
}
