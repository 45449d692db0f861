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
type language struct {
	name           string
	and            string // which tells it from its close relatives
	asking, common map[string]bool
}

//nolint:misspell // the lists are not all English
var languages = []language{
	{"English", "and", wordSet("what which who when where why how does did"), wordSet("the of and is are were with from that this for to you it be can has have")},
	{"German", "und", wordSet("wer wie wann warum welche welcher welches welchen"), wordSet("der die das den dem und ist sind wird werden mit von für nicht ein eine zu im")},
	{"French", "et", wordSet("quel quelle quels quelles combien pourquoi quand où"), wordSet("le la les des du de et est sont pour dans une pas avec vous au")},
	{"Spanish", "y", wordSet("qué cuál cuáles cuándo dónde cómo cuánto cuántos quién"), wordSet("el la los las del de y es son para en una por con se")},
}

const (
	// languageReach is how many sentences on each side of a fact show its language.
	languageReach = 8
	// Prose is not in a language if it has this many words, and fewer than one in as many are its common ones.
	wordsPerCommonWord = 30
	// minNamedShare is the share of common words from which prose is surely in a language.
	minNamedShare = 0.17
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
	prose := proseAround(f)
	return !slices.ContainsFunc(languages, func(l language) bool {
		asking, _ := countWords(question, l.asking)
		if inNames, _ := countWords(shown, l.asking); inNames > 0 { // as in "Doctor Who"
			asking--
		}
		common, words := countWords(prose, l.common)
		return asking > 0 && words >= wordsPerCommonWord && common*wordsPerCommonWord < words
	})
}

// foreignLanguageOf names the language of the text around f, if it is clear and is not that of
// the instructions. A small model heeds a name, but not "the language of the fact".
func foreignLanguageOf(f fact) string {
	prose := proseAround(f)
	best, most := 0, 0
	for i, l := range languages {
		common, words := countWords(prose, l.common)
		sure := words >= wordsPerCommonWord && float64(common) >= minNamedShare*float64(words) && strings.Contains(prose, " "+l.and+" ")
		if sure && common > most {
			best, most = i, common
		}
	}
	if best == 0 {
		return ""
	}
	return languages[best].name
}

// proseAround leaves out rows and list items, which have too little grammar to show a language.
func proseAround(f fact) string {
	var prose strings.Builder
	for _, s := range f.around(languageReach) {
		if text := s.Of(f.Text); strings.HasSuffix(text, ".") || strings.HasSuffix(text, "。") {
			prose.WriteString(text + "\n")
		}
	}
	return prose.String()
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
