package refusal

import (
	"strings"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/text/terms"
)

// question is what a reply is weighed against.
type question struct {
	clauses   []clause
	cues      cue
	focus     string          // the one of topic that it asks for, if known: "price" in "What is the price of tea?"
	names     []string        // those of topic that have a capital
	topic     map[string]bool // its topical words, stemmed
	asks      bool
	smallTalk bool // it is only a greeting, thanks or the like
	// confirmable tells that its words, as a statement, say yes: "¿Abre los domingos?"
	confirmable bool
}

func (q question) has(c cue) bool { return q.cues&c != 0 }

// mostNames bounds the work for each statement of a reply.
const mostNames = 16

func readQuestion(text string) question {
	q := question{clauses: readClauses(text), topic: map[string]bool{}}
	q.smallTalk = len(q.clauses) > 0
	for _, c := range q.clauses {
		q.cues |= c.cues
		q.asks = q.asks || c.Asks || c.has(open)
		q.smallTalk = q.smallTalk && (c.has(social|stalls|assents) || c.Purpose == answer.Chatting && !c.Asks)
		for i, w := range c.Words {
			if w.Topical && (i == 0 || c.forms[i-1] != "how" || !c.has(quantity)) { // not the "many" of "how many"
				term := terms.Stem(c.forms[i])
				if w.Capital && i > 0 && !q.topic[term] && len(q.names) < mostNames {
					q.names = append(q.names, term)
				}
				if c.has(property) && q.focus == "" {
					q.focus = term
				}
				q.topic[term] = true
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
