package draft

import (
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/text/terms"
)

var scripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hangul, unicode.Cyrillic, unicode.Greek, unicode.Arabic, unicode.Hebrew, unicode.Thai, unicode.Devanagari,
}

// These words of English are common, and rare in other languages.
var (
	englishQuestionWords = wordSet("what which who when where why how does did")
	englishWords         = wordSet("the of and is are were with from that this for to you it be can has have")
)

const (
	// languageReach is how many sentences on each side of a fact show its language.
	languageReach = 8
	// Prose is not English if it has this many words, and fewer than one in as many are [englishWords].
	wordsPerEnglishWord = 30
)

// inLanguageOf is false for a question in another script than the text around f.
// So it is for one in English where that text is not, which the instructions tempt a model to.
func inLanguageOf(question string, f fact) bool {
	var prose strings.Builder
	for _, s := range f.sentences[max(f.sentence-languageReach, 0):min(f.sentence+languageReach, len(f.sentences))] {
		if f.headOver(s) == "" { // a table has too little grammar to tell
			prose.WriteString(s.Of(f.Text) + "\n")
		}
	}
	shown := f.withContext()
	for _, script := range scripts {
		inQuestion := scriptShare(question, script)
		if inQuestion > 0.3 && scriptShare(shown, script) == 0 || inQuestion == 0 && scriptShare(shown, script) > 0.5 {
			return false
		}
	}
	asking, _ := countWords(question, englishQuestionWords)
	if inNames, _ := countWords(shown, englishQuestionWords); inNames > 0 { // as in "Doctor Who"
		asking--
	}
	english, words := countWords(prose.String(), englishWords)
	return asking <= 0 || words < wordsPerEnglishWord || english*wordsPerEnglishWord >= words
}

func countWords(text string, set map[string]bool) (inSet, all int) {
	for word := range terms.Words(text) {
		if all++; set[strings.ToLower(word)] {
			inSet++
		}
	}
	return inSet, all
}

func scriptShare(text string, script *unicode.RangeTable) float64 {
	in, letters := 0, 0
	for _, r := range text {
		if unicode.IsLetter(r) {
			if letters++; unicode.Is(script, r) {
				in++
			}
		}
	}
	return float64(in) / float64(max(letters, 1))
}
