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

// wordsOf returns the runs of letters and digits in text, and each Chinese or Japanese character alone.
func wordsOf(text string) []span.Span {
	var words []span.Span
	open := false
	for i, r := range text {
		end := i + utf8.RuneLen(r)
		switch {
		case !unicode.IsLetter(r) && !unicode.IsDigit(r) && !unicode.IsMark(r):
			open = false
		case open && !unspaced(r):
			words[len(words)-1].End = end
		default:
			words, open = append(words, span.Span{Start: i, End: end}), !unspaced(r)
		}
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
		terms = append(terms, term(w.Of(text)))
		if i > 0 && words[i-1].End == w.Start {
			terms = append(terms, strings.ToLower(text[words[i-1].Start:w.End]))
		}
	}
	return terms
}

// lowerWords returns the words of text in lower case.
func lowerWords(text string) []string {
	var lower []string
	for _, w := range wordsOf(text) {
		lower = append(lower, strings.ToLower(w.Of(text)))
	}
	return lower
}
