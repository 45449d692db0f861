package perturb

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	stemmer "github.com/blevesearch/snowballstem/english"

	"github.com/ragtest/ragtest/internal/text/span"
)

type set map[string]bool

func setOf(words []string) set {
	s := make(set, len(words))
	for _, w := range words {
		s[w] = true
	}
	return s
}

func wordSet(words string) set { return setOf(strings.Fields(words)) }

// count returns how many of words are in s.
func (s set) count(words []string) int {
	n := 0
	for _, w := range words {
		if s[w] {
			n++
		}
	}
	return n
}

// word is a word of a text, in lower case.
type word struct {
	span.Span
	lower string
}

// wordsOf returns the runs of letters and digits in text, and each Chinese or Japanese character alone.
func wordsOf(text string) []word {
	var words []word
	open := false
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
			open = false
		case open && !unspaced(r):
			words[len(words)-1].End = end
		default:
			words, open = append(words, word{Span: span.Span{Start: i, End: end}}), !unspaced(r)
		}
	}
	for i, w := range words {
		words[i].lower = strings.ToLower(w.Of(text))
	}
	return words
}

func unspaced(r rune) bool {
	return r > 0x3000 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana)
}

// term is a word's English stem. The retrievers' terms are not used, so that
// tuning them cannot change the cases and with that invalidate recordings.
func term(word string) string {
	env := snowballstem.NewEnv(strings.ToLower(word))
	stemmer.Stem(env)
	return env.Current()
}

// termsOf returns the terms of text. Two touching unspaced characters also make one.
func termsOf(text string) []string {
	var terms []string
	words := wordsOf(text)
	for i, w := range words {
		terms = append(terms, term(w.lower))
		if i > 0 && words[i-1].End == w.Start {
			terms = append(terms, words[i-1].lower+w.lower)
		}
	}
	return terms
}

func lowered(words []word) []string {
	lower := make([]string, len(words))
	for i, w := range words {
		lower[i] = w.lower
	}
	return lower
}
