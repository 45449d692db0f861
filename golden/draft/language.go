package draft

import (
	"slices"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/text/terms"
)

var scripts = []*unicode.RangeTable{
	unicode.Han, unicode.Hangul, unicode.Cyrillic, unicode.Greek, unicode.Arabic, unicode.Hebrew, unicode.Thai, unicode.Devanagari,
}

// A language in Latin script is known by words that are common in it, and rare in the others.
type language struct{ asking, common map[string]bool }

//nolint:misspell // the lists are not all English
var languages = []language{
	{wordSet("what which who when where why how does did"), wordSet("the of and is are were with from that this for to you it be can has have")},
	{wordSet("wer wie wann warum welche welcher welches welchen"), wordSet("der die das den dem und ist sind wird werden mit von für nicht ein eine zu im")},
	{wordSet("quel quelle quels quelles combien pourquoi quand où"), wordSet("le la les des du de et est sont pour dans une pas avec vous au")},
	{wordSet("qué cuál cuáles cuándo dónde cómo cuánto cuántos quién"), wordSet("el la los las del de y es son para en una por con se")},
}

const (
	// languageReach is how many sentences on each side of a fact show its language.
	languageReach = 8
	// Prose is not in a language if it has this many words, and fewer than one in as many are its common ones.
	wordsPerCommonWord = 30
)

// inLanguageOf is false for a question in another script than the text around f,
// or in one of [languages] that the text is not in.
func inLanguageOf(question string, f fact) bool {
	shown := f.withContext()
	for _, script := range scripts {
		inQuestion, inText := scriptShare(question, script), scriptShare(shown, script)
		if inQuestion > 0.3 && inText == 0 || inQuestion == 0 && inText > 0.5 {
			return false
		}
	}
	var prose strings.Builder
	for _, s := range f.around(languageReach) {
		// Rows and list items have too little grammar to tell.
		if text := s.Of(f.Text); strings.HasSuffix(text, ".") || strings.HasSuffix(text, "。") {
			prose.WriteString(text + "\n")
		}
	}
	return !slices.ContainsFunc(languages, func(l language) bool {
		asking, _ := countWords(question, l.asking)
		if inNames, _ := countWords(shown, l.asking); inNames > 0 { // as in "Doctor Who"
			asking--
		}
		common, words := countWords(prose.String(), l.common)
		return asking > 0 && words >= wordsPerCommonWord && common*wordsPerCommonWord < words
	})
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
