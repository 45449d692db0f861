package offline

import (
	"strings"

	"github.com/ragtest/ragtest/internal/score/offline/claims"
	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// languages are those of a sample's parts.
type languages struct{ question, contexts, answer words.Language }

// isTranslated reports whether the answer is in a language that no context is in.
func isTranslated(generated string, answer, source, question *words.Text, contexts []string, report claims.Report) (languages, bool) {
	l := languages{answer: words.Detect(generated)}
	if l.answer == words.Unknown || !hasOwnGrammar(answer, source) {
		return l, false
	}
	for _, c := range contexts {
		if words.Detect(c) == l.answer {
			return l, false
		}
	}
	l.question, l.contexts = words.Detect(question.Raw), words.Detect(contexts...)
	if l.contexts == words.Unknown {
		return l, false
	}
	return l, l.question == l.answer || !answersIn(l.contexts, answer, report)
}

// hasOwnGrammar reports whether the source lacks at least half of the answer's words
// other than names and numbers. An umlaut in a name does not make it German.
func hasOwnGrammar(answer, source *words.Text) bool {
	shared, lacked := 0, 0
	for i := range answer.Words {
		switch w := &answer.Words[i]; {
		case w.Capital || w.Kind == words.Number:
		case source.Has(w.Key):
			shared++
		default:
			lacked++
		}
	}
	return lacked > shared || lacked == shared && lacked > 2
}

// answersIn reports whether the answer has a sound claim of its own, and no
// quotation, in a language. What it says in another is then an addition.
func answersIn(language words.Language, answer *words.Text, report claims.Report) bool {
	for _, c := range report.Claims {
		before := strings.TrimRight(answer.Raw[:answer.Words[c.From].Start], " *_")
		quoted := strings.TrimRight(before, `"'“„«»‘「>`) != before
		if c.UnsupportedWeight == 0 && !quoted && words.Detect(answer.Quote(c.Range)) == language {
			return true
		}
	}
	return false
}

// examineTranslation checks what survives a change of language, which is the numbers.
// Each text is read again, since 1.200 and 1,200 depend on the language.
func examineTranslation(l languages, asked, contexts []string, answer string) Support {
	got, source, q := words.Read(l.answer, answer), words.Read(l.contexts, contexts...), words.Read(l.question, asked...)
	defer release(got, source, q)
	s := Support{DecidedByRule: true, state: otherLanguage}
	if c := claims.CheckNumbers(got, source, q); c != nil {
		s.Fault, s.finding = c.Fault, describeFault(got, source, c, "the context")
	}
	return s
}
