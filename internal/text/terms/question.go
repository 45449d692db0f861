package terms

import (
	"strings"
	"sync"
	"unicode"
	"unicode/utf8"
)

// QuestionTerm is a distinct term of a question.
type QuestionTerm struct {
	Term string
	// Minor marks a word that frames the question and says little of its subject.
	Minor bool
}

// Question returns the distinct terms of a question, in order.
func Question(text string) []QuestionTerm {
	var asked []QuestionTerm
	position := map[string]int{}
	for word := range Words(text) {
		folded := Fold(word)
		a := QuestionTerm{Term: Stem(folded), Minor: minorWords()[folded] && !isAcronym(word) || isParticle(folded)}
		if i, seen := position[a.Term]; seen {
			asked[i].Minor = asked[i].Minor && a.Minor
			continue
		}
		position[a.Term] = len(asked)
		asked = append(asked, a)
	}
	return asked
}

// isParticle reports whether word is one hiragana, which is Japanese grammar or
// else a syllable that the pairs around it match better.
func isParticle(word string) bool {
	r, size := utf8.DecodeRuneInString(word)
	return size == len(word) && unicode.Is(unicode.Hiragana, r)
}

// isAcronym tells WHO from who.
func isAcronym(word string) bool {
	capitals := 0
	for _, r := range word {
		if unicode.IsUpper(r) {
			capitals++
		}
	}
	return capitals > 1
}

// Word counts expose most function words, but not those of asking: documents
// seldom use them, so they would pass for rare and telling. English has its
// other function words listed too, for corpora too small to count. A word that
// means something else in another language is left out, and so are negations.
//
//nolint:misspell // the list is not all English
var minorWords = sync.OnceValue(func() map[string]bool {
	const list = `
		what which who whom whose when where why how do does did
		a an the of in on at to for from by with and or as is are was were be been it its this that these those s
		i my we our you your
		wer wen wem wessen wie wo wann warum wieso weshalb welche welcher welches welchen welchem wofür womit wodurch woher wohin
		que qui quoi quel quelle quels quelles combien pourquoi quand
		quién quiénes cuál cuáles cuándo dónde cómo cuánto cuánta cuántos cuántas
		quem qual quais quando onde quanto quanta quantos quantas quale quali quanti perché
		wat welke waar wanneer waarom hoeveel
		hangi kaç nedir kimdir nerede nasıl neden
		apa siapa kapan berapa mengapa bagaimana nào gì
		τι ποιος ποια ποιο ποιοι ποιες πότε πώς γιατί πόσο πόσοι πόσες πόσα
		что кто кого кому кем чего чем где куда когда почему зачем сколько как
		какой какая какое какие какого каком какую каких каким каков какова каково каковы
		ما ماذا متى أين كيف لماذا كم هل
		מה מי מתי איפה איך למה כמה איזה
		क्या कौन किस किसने किसे किसके किन कब कहाँ क्यों कैसे कितना कितने कितनी
		什 么 什么 什麼 哪 谁 誰 何 多少 吗 嗎 怎 どこ いつ なぜ どの どう
		무엇 누구 언제 어디 어떤 얼마 왜 몇 อะไร ใคร ไหน ใด กี่ ทำไม`
	words := map[string]bool{}
	for word := range strings.FieldsSeq(list) {
		words[Fold(word)] = true
	}
	return words
})
