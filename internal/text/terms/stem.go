package terms

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	"github.com/blevesearch/snowballstem/english"
	"github.com/blevesearch/snowballstem/russian"
)

// longestStemmed is the length in bytes past which a run of letters is taken to
// be no word. The stemmers take more than linear time on some of those.
const longestStemmed = 64

// Term returns the form under which a word is indexed.
func Term(word string) string { return Stem(Fold(word)) }

// Stem strips the inflection from a folded word, by the rules of the most
// written language of its script. Other languages rely on [Relatedness].
func Stem(word string) string {
	if len(word) > longestStemmed {
		return word
	}
	switch r, _ := utf8.DecodeRuneInString(word); {
	case 'a' <= r && r <= 'z':
		return snowball(english.Stem, word)
	case unicode.Is(unicode.Cyrillic, r):
		return snowball(russian.Stem, word)
	case unicode.Is(unicode.Arabic, r):
		return stemArabic(word)
	case 0x0900 <= r && r <= 0x0D7F: // Devanagari to Malayalam
		return stemIndic(word)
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

// stemArabic is a light stemmer: it strips the conjunction, the article and the
// common endings, and does not look for the root.
func stemArabic(word string) string {
	word = shorten(word, 3, strings.TrimPrefix, "و")
	for _, article := range []string{"ال", "بال", "كال", "فال", "لل"} {
		if rest := shorten(word, 2, strings.TrimPrefix, article); rest != word {
			// Once more, or a stem that begins with the letter of the
			// conjunction would differ with and without its article.
			word = shorten(rest, 3, strings.TrimPrefix, "و")
			break
		}
	}
	return shorten(word, 2, strings.TrimSuffix, "ها", "هم", "ان", "ات", "ون", "ين", "ه", "ي", "ا")
}

// stemIndic strips the final vowels, which carry number, gender and case.
func stemIndic(word string) string {
	for utf8.RuneCountInString(word) > 2 {
		last, size := utf8.DecodeLastRuneInString(word)
		rest := word[:len(word)-size]
		vowel := unicode.IsMark(last) || 'अ' <= last && last <= 'औ'
		glide := last == 'य' && (strings.HasSuffix(rest, "ि") || strings.HasSuffix(rest, "ा"))
		if !vowel && !glide {
			break
		}
		word = rest
	}
	return word
}

// shorten trims each affix in turn, where that leaves at least keep characters.
func shorten(word string, keep int, trim func(word, affix string) string, affixes ...string) string {
	for _, affix := range affixes {
		if rest := trim(word, affix); utf8.RuneCountInString(rest) >= keep {
			word = rest
		}
	}
	return word
}
