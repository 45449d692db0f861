package claims

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// Refuses reports whether the text says only that it cannot answer.
func Refuses(t *words.Text) bool {
	skip := make([]bool, len(t.Words))
	if !markRefusals(t, skip) {
		return false
	}
	for i := range t.Words {
		if !skip[i] && t.Words[i].Weight() > 0 && !t.Words[i].Is(words.Source) {
			return false
		}
	}
	return true
}

// markRefusals marks the words that say the answer is not known, or that speak
// to the reader, and reports whether there is a refusal. A refusal runs to the
// end of its sentence, or up to a clause that may state something after all.
func markRefusals(t *words.Text, skip []bool) bool {
	found := false
	for _, sentence := range t.Sentences {
		refusing := false
		for from := sentence.From; from < sentence.To; {
			clause := t.ClauseOf(from)
			ws := t.In(clause)
			switch {
			case isRefusal(ws, t.Language):
				refusing, found = true, true
				// "The passage leaves this out, so I cannot tell."
				before := words.Range{From: sentence.From, To: from}
				if ws := t.In(before); hasRole(ws, words.Source) && !hasNameOrNumber(ws) && (hasNegation(ws) || t.Weight(before) <= 2*words.OneWord) {
					clause.From = sentence.From
				}
			case hasRole(ws, words.Contrast) || hasNameOrNumber(ws):
				refusing = false
			}
			for i := clause.From; i < clause.To; i++ {
				skip[i] = refusing
			}
			from = clause.To
		}
		if found && !hasNameOrNumber(t.In(sentence)) && hasRole(t.In(sentence), words.Courtesy) || isRhetoricalQuestion(t, sentence) {
			for i := sentence.From; i < sentence.To; i++ {
				skip[i] = true
			}
		}
	}
	return found
}

// isRhetoricalQuestion reports whether a sentence is a question with no number or name in it.
func isRhetoricalQuestion(t *words.Text, sentence words.Range) bool {
	end := t.Words[sentence.To-1].End
	return end < len(t.Raw) && t.Raw[end] == '?' && len(t.Sentences) > 1 && !hasNameOrNumber(t.In(sentence))
}

func hasNameOrNumber(ws []words.Word) bool {
	return slices.ContainsFunc(ws, func(w words.Word) bool { return w.Name || w.Kind == words.Number && !isVagueCount(&w) })
}

// isRefusal recognises "I cannot tell", "the passages do not say", "there is no
// information" and "it is not stated", but not "we do not provide refunds".
func isRefusal(ws []words.Word, language words.Language) bool {
	for n := range ws {
		if ws[n].Kind != words.Negation && (!ws[n].Is(words.Telling) || !ws[n].Opposed) {
			continue
		}
		other, speaker := 0, false // what stands before the negation
		for i := range ws[:n] {
			switch {
			case ws[i].Is(words.Source | words.Self):
				speaker = true
			case !ws[i].Is(words.Telling | words.Holding | words.Knowledge):
				other += ws[i].Weight()
			}
		}
		near := ws[n:min(len(ws), n+5)] // the negation and what it governs
		if language == words.German {
			near = ws
		}
		source := hasRole(ws, words.Source)
		order := hasRole(ws[:n], words.Addressee) && !speaker // "do not tell anyone"
		switch {
		case hasRole(near, words.Telling) && (source || speaker && other <= words.OneWord),
			hasRole(near, words.Telling) && other == 0 && !order,
			hasRole(near, words.Knowledge) && (source || other == 0) && !order,
			source && (hasRole(near, words.Holding) && speaker || hasRole(near, words.Source) && other <= words.OneWord):
			return true
		}
	}
	return false
}
