package refusal

import (
	"strings"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/text/terms"
)

// clause is a clause of a question or reply, with its cues.
type clause struct {
	answer.Clause
	forms []string // its words, folded
	cues  cue
}

func (c clause) has(cues cue) bool { return c.cues&cues != 0 }

func readClauses(text string) []clause {
	found := answer.Clauses(text)
	clauses := make([]clause, len(found))
	for i, c := range found {
		forms := make([]string, len(c.Words))
		for j, w := range c.Words {
			forms[j] = terms.Fold(w.Text)
		}
		clauses[i] = clause{c, forms, cuesOf(c.Words, forms)}
	}
	return clauses
}

// question is what a reply is weighed against.
type question struct {
	clauses   []clause
	cues      cue
	topic     map[string]bool // its topical words, stemmed
	asks      bool
	smallTalk bool // it is only a greeting, thanks or the like
	// confirmable tells that its words, as a statement, say yes: "¿Abre los domingos?"
	confirmable bool
}

func (q question) has(c cue) bool { return q.cues&c != 0 }

func readQuestion(text string) question {
	q := question{clauses: readClauses(text), topic: map[string]bool{}}
	q.smallTalk = len(q.clauses) > 0
	for _, c := range q.clauses {
		q.cues |= c.cues
		q.asks = q.asks || c.Asks || c.has(open)
		q.smallTalk = q.smallTalk && (c.has(social|stalls|assents) || c.Purpose == answer.Chatting && !c.Asks)
		for i, w := range c.Words {
			if w.Topical {
				q.topic[terms.Stem(c.forms[i])] = true
			}
		}
	}
	if strings.Count(text, "?")+strings.Count(text, "？") > 1 {
		q.cues |= compound
	}
	q.confirmable = strings.HasPrefix(text, "¿") && !q.has(open)
	return q
}

// echoes returns, for each clause of a reply, how many words at its end repeat the whole question.
func (q question) echoes(reply []clause) []int {
	counts := make([]int, len(reply))
	asked, length := joinForms(q.clauses)
	if length == 0 {
		return counts
	}
	text, total := joinForms(reply)
	echoed := make([]bool, total)
	for at := 0; ; at += length {
		before, _, found := strings.Cut(text, asked)
		if !found {
			break
		}
		at += strings.Count(before, " ")
		for i := range length {
			echoed[at+i] = true
		}
		text = text[len(before)+len(asked)-1:]
	}
	end := 0
	for i, c := range reply {
		end += len(c.forms)
		for counts[i] < len(c.forms) && echoed[end-1-counts[i]] {
			counts[i]++
		}
	}
	return counts
}

// joinForms returns the words of clauses, with a space around each, and their number.
func joinForms(clauses []clause) (text string, words int) {
	var out strings.Builder
	for _, c := range clauses {
		for _, form := range c.forms {
			out.WriteByte(' ')
			out.WriteString(strings.ReplaceAll(form, " ", "")) // some ligatures fold to several words
		}
		words += len(c.forms)
	}
	return out.String() + " ", words
}
