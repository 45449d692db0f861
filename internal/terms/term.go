package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/arabic"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
	"golang.org/x/text/unicode/norm"
)

// longestStemmed is the length in bytes past which a word is no word of any
// language. The stemmers take more than linear time on some of those.
const longestStemmed = 64

// Term returns the form under which a word is indexed: folded, then stemmed by
// the rules of the most written language of its script.
func Term(word string) string {
	word = Fold(word)
	if len(word) > longestStemmed {
		return word
	}
	switch r, _ := utf8.DecodeRuneInString(word); {
	case 'a' <= r && r <= 'z':
		return snowball(english.Stem, word)
	case unicode.Is(unicode.Cyrillic, r):
		return snowball(russian.Stem, word)
	case unicode.Is(unicode.Arabic, r):
		return snowball(arabic.Stem, word)
	}
	return word
}

func snowball(stem func(*snowballstem.Env) bool, word string) string {
	env := snowballstem.NewEnv(word)
	stem(env)
	if env.Current() == "" {
		return word
	}
	return env.Current()
}

// Fold removes the differences that readers ignore: case, width, ligatures and
// optional accents.
func Fold(word string) string {
	if isASCII(word) {
		return strings.ToLower(word)
	}
	var b strings.Builder
	for _, r := range norm.NFKD.String(word) {
		if r >= 0x300 && r <= 0x36F || invisible(r) {
			continue
		}
		b.WriteRune(unicode.ToLower(r))
	}
	return norm.NFC.String(b.String())
}

func isASCII(s string) bool {
	for i := range len(s) {
		if s[i] >= utf8.RuneSelf {
			return false
		}
	}
	return true
}

// All returns the terms of text in order. Two touching characters of an
// unspaced script also make a term together.
func All(text string) []string {
	var all []string
	var last string
	s := Scan(text)
	for w, ok := s.Next(); ok; w, ok = s.Next() {
		term := Term(text[w.Start:w.End])
		if w.Joined {
			all = append(all, last+term)
		}
		all, last = append(all, term), term
	}
	return all
}
