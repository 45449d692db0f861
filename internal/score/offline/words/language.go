package words

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/blevesearch/snowballstem"
	englishstem "github.com/blevesearch/snowballstem/english"
	germanstem "github.com/blevesearch/snowballstem/german"
	"golang.org/x/text/unicode/norm"
)

// Language selects a stemmer and a word list.
type Language uint8

// The languages. Chinese words are known whichever is chosen.
const (
	Unknown Language = iota // read as English
	English
	German
	Chinese
)

// Detect guesses the language of texts from the start of each.
func Detect(texts ...string) Language {
	const sample, wordVotes = 400, 3 // bytes; a telling letter has one vote
	var votes [Chinese + 1]int
	for _, text := range texts {
		text = text[:min(len(text), sample)]
		start := 0
		for i, r := range text {
			switch {
			case r <= ' ':
				votes[languageOf(text[start:i])] += wordVotes
				start = i + 1
			case r < utf8.RuneSelf:
			case r >= 0x4e00 && r <= 0x9fff:
				votes[Chinese]++
			case r == 'ä' || r == 'ö' || r == 'ü' || r == 'ß':
				votes[German]++
			}
		}
		votes[languageOf(text[start:])] += wordVotes
	}
	best, most := Unknown, wordVotes-1
	for l := English; l <= Chinese; l++ {
		if votes[l] > most {
			best, most = l, votes[l]
		}
	}
	return best
}

func languageOf(word string) Language {
	switch word {
	case "the", "The", "of", "and", "is", "are", "to", "for", "with", "that", "you", "it", "It", "not", "by",
		"has", "have", "on", "at", "from", "can", "does", "What", "what", "How", "Who", "who", "When", "when",
		"or", "be", "were", "each", "this", "This", "they", "They", "their", "his", "which", "Which", "some", "Some":
		return English
	case "der", "Der", "die", "Die", "das", "Das", "und", "ist", "sind", "nicht", "ein", "eine", "einen", "den",
		"dem", "mit", "für", "im", "Im", "zu", "auf", "wird", "wurde", "werden", "sich", "ich", "Ich", "kann", "bei",
		"Sie", "Es", "Wie", "Wer", "Wann", "Wo", "Welche", "keine", "nach", "aus", "bis", "vom", "zum", "zur", "beträgt",
		"auch", "oder", "als", "durch", "alle", "Er", "seine", "Seine", "einer", "eines", "einem", "Ein", "Eine", "hatte", "haben", "wurden":
		return German
	}
	return Unknown
}

func (x *lexicon) stem(form string) string {
	if base, ok := x.baseForms[form]; ok {
		form = base
	}
	if len(form) <= 3 || len(form) > longestWord {
		return form
	}
	env := snowballstem.NewEnv(form)
	if x.language != German {
		englishstem.Stem(env)
		return env.Current()
	}
	// Snowball leaves German participles and past tenses apart from their verb.
	germanstem.Stem(env)
	stem := env.Current()
	if len(stem) >= 6 {
		stem = strings.TrimPrefix(stem, "ge")
	}
	for _, ending := range [...]string{"t", "e", "t"} {
		if len(stem) > 4 {
			stem = strings.TrimSuffix(stem, ending)
		}
	}
	return stem
}

// fold drops the accents of Latin letters, and other differences of typing.
func fold(lower string) string {
	if !strings.ContainsFunc(lower, func(r rune) bool { return r >= utf8.RuneSelf }) {
		return lower
	}
	var b strings.Builder
	for _, r := range norm.NFKD.String(lower) {
		switch {
		case r == 'ß':
			b.WriteString("ss")
		case r == '’':
			b.WriteByte('\'')
		case r < 0x300 || r > 0x36f: // not a combining accent
			b.WriteRune(r)
		}
	}
	return b.String()
}

func isIdeograph(r rune) bool {
	return r >= 0x4e00 && r <= 0x9fff ||
		r >= 0xe00 && unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai)
}

func isHiragana(r rune) bool { return r >= 0x3041 && r <= 0x309f }
