package draft

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/text/locate"
	"github.com/ragtest/ragtest/internal/text/terms"
)

const maxQuestionChars = 400

// checkQuestion returns why a question about facts would make a poor test, or nil.
func checkQuestion(question string, facts []fact) error {
	var shown string
	for _, f := range facts {
		shown += f.withContext() + "\n"
	}
	switch {
	case locate.Weight(question) == 0:
		return nothingToAsk
	case utf8.RuneCountInString(question) > maxQuestionChars || safetext.HoldsKey(question):
		return unreadable
	case !slices.ContainsFunc(facts, func(f fact) bool { return inLanguageOf(question, f) }):
		return otherLanguage
	case pointsAtText(question, facts):
		return pointsAtPassage
	case lacksSubject(question) || !termsOf(question).touches(termsOf(shown)):
		return noSubject
	case copiesWording(question, shown):
		return copied
	}
	return nil
}

func isQuestion(text string) bool {
	last, _ := utf8.DecodeLastRuneInString(strings.TrimRight(text, "*_ "))
	return strings.ContainsRune("?？؟", last)
}

// pointer matches the ways to refer to what the model was shown, in English,
// German, French, Spanish and Chinese. "The text" and "the document" are often
// a real subject, so they count only where they are cited.
var pointer = regexp.MustCompile(`(?i)` + strings.Join([]string{
	`\b(?:according to|based on|as per|(?:mentioned|stated|described|discussed|listed|given|provided|referred to) (?:in|by)) ` +
		`(?:the |these |both )(?:\w+ )?(?:text|context|document|article|section|paragraph|sentence|fact|information|background|table|page|author)s?(?:[,?.]| (?:provided|given|above))`,
	`\b(?:according to|based on) (?:the|its|their) (?:text|context|document|article|paragraph|fact|background)s?\b`,
	`\b(?:in|from) the (?:text|context|fact|background|article|paragraph|document)s?(?:[,?.]| (?:provided|given|above))`,
	`\bthe (?:passage|excerpt|snippet)s?(?:$|\PL+(?:$|[^o\PL]|o[^f]))`,
	`\bthe (?:given|provided|above|preceding|first|second|two) (?:text|context|passage|excerpt|fact|information)s?\b`,
	`\bthe (?:text|document|article|author|fact|section|paragraph) (?:says?|states?|mentions?|describes?|discuss(?:es)?|suggests?|refers?)\b`,
	`\b(?:is|are|was|were) (?:\w+ )?(?:mentioned|discussed)[,?.]|\b(?:mentioned|described|listed|shown) (?:above|below|here)\b|\b(?:mentioned|described|discussed|stated) by the (?:author|text)\b|\baforementioned\b|\babove-mentioned\b`,
	`\b(?:laut|gemäß|im|in dem|in diesem|aus dem|des) (?:dem |diesem )?(?:obigen )?(?:text|textes|abschnitt|auszug|absatz|kontext)\b|\blaut (?:dem )?dokument\b|\b(?:laut|in) (?:der|dieser) passage\b|\bdem text zufolge|\boben genannt`,
	`\b(?:selon|d['’]après|dans) (?:le |ce |cet |l['’])(?:texte|passage|extrait|document|paragraphe)\b`,
	`\b(?:según|en|de acuerdo con) (?:el|este) (?:texto|pasaje|fragmento|documento|párrafo)\b`,
	`根据(?:这段|上述|以上|该|所给)?(?:文本|文章|短文|段落|材料|内容|文字|信息|事实)|(?:^|[^\p{Han}]|在)文中|文中(?:提|所|说)|上文|本文|这段(?:话|文字)|上述|该段落`,
}, "|"))

func pointsAtText(question string, facts []fact) bool {
	namesFile := func(f fact) bool {
		name := path.Base(f.ID)
		return path.Ext(name) != "" && strings.Contains(question, name) && !strings.Contains(f.Text, name)
	}
	return pointer.MatchString(question) || slices.ContainsFunc(facts, namesFile)
}

var (
	pronouns       = wordSet("he him his she her they them their its er ihn ihm 他 她 它")
	demonstratives = wordSet("this these dieser diese dieses diesem diesen ce cet cette ces")
	auxiliaries    = wordSet("many much long often old has have had can could will would should wurde war ist hat hatte viel viele")
)

func wordSet(words string) map[string]bool {
	set := map[string]bool{}
	for word := range strings.FieldsSeq(words) {
		set[word] = true
	}
	return set
}

// lacksSubject reports whether a question has "this", or a pronoun before any word that it could stand for.
func lacksSubject(question string) bool {
	named, hasIt := 0, false
	for word := range terms.Words(strings.ReplaceAll(question, "-ce", "")) { // French asks with "est-ce"
		switch lower := strings.ToLower(word); {
		case demonstratives[lower], pronouns[lower] && named == 0:
			return true
		case word == "it": // which stands for nothing in "How long does it take to renew a passport?"
			hasIt = true
		case !auxiliaries[lower] && len(termsOf(word)) > 0:
			named++
		}
	}
	return hasIt && named < 2
}

// A question copies if most of it, and at least about eight words, is one stretch of the text.
const (
	minCopiedWeight = 40
	minCopiedShare  = 0.6
)

func copiesWording(question, text string) bool {
	asked, written := foldedWords(question), foldedWords(text)
	longest, total := 0, 0
	runs := make([]int, len(written)+1) // the weight of the shared stretch that ends before each word
	for _, word := range asked {
		weight := locate.Weight(word)
		total += weight
		for j := len(written) - 1; j >= 0; j-- {
			if runs[j+1] = 0; written[j] == word {
				runs[j+1] = runs[j] + weight
				longest = max(longest, runs[j+1])
			}
		}
	}
	return longest >= minCopiedWeight && float64(longest) >= minCopiedShare*float64(total)
}

// foldedWords takes each character of an unspaced script for a word.
func foldedWords(text string) (words []string) {
	for word := range terms.Words(text) {
		if !terms.Unspaced(word) || utf8.RuneCountInString(word) == 1 {
			words = append(words, terms.Fold(word))
		}
	}
	return words
}
