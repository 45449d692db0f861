package extractive

import (
	"strings"

	"github.com/ragtest/ragtest/internal/search/split"
	"github.com/ragtest/ragtest/internal/text/terms"
)

// maxTerms bounds the work for a question that is really a document.
const maxTerms = 128

// termShares says how fully a text holds each term of the question, from 0 to 1.
// Nil holds none.
type termShares []float32

func (c termShares) include(other termShares, share float32) {
	for t, held := range other {
		c[t] = max(c[t], share*held)
	}
}

// weightBeyond is the weight of what c holds and other does not.
func (c termShares) weightBeyond(other termShares, weights []float32) float32 {
	var sum float32
	for t, held := range c {
		if other != nil {
			held = max(0, held-other[t])
		}
		sum += float32(held * weights[t])
	}
	return sum
}

// A matcher finds the telling terms of one question in texts.
type matcher struct {
	terms    []string
	heads    []string // the first characters of each term
	position map[string]int
}

func newMatcher(question []terms.QuestionTerm) *matcher {
	m := &matcher{position: map[string]int{}}
	for _, asked := range question {
		if !asked.Minor && len(m.terms) < maxTerms {
			m.position[asked.Term] = len(m.terms)
			m.terms, m.heads = append(m.terms, asked.Term), append(m.heads, head(asked.Term, 3))
		}
	}
	return m
}

// match returns the terms that text holds, and whether it has a word that the
// question lacks.
func (m *matcher) match(text string) (c termShares, addsWords bool) {
	c = make(termShares, len(m.terms))
	for word := range terms.Words(text) {
		folded := terms.Fold(word)
		if terms.Unspaced(folded) {
			t, asked := m.position[folded]
			if addsWords = addsWords || !asked; asked {
				c[t] = 1
			}
			continue
		}
		stem, root, asked := "", head(folded, 5), false
		semitic := terms.ArabicOrHebrew(folded) // a related word may differ from the second letter on
		for t, term := range m.terms {
			// Stemming is most of the cost, and few words can match at all.
			if !semitic && !strings.Contains(folded, m.heads[t]) && !strings.Contains(term, root) {
				continue
			}
			if stem == "" {
				stem = terms.Stem(folded)
			}
			if stem == term {
				c[t], asked = 1, true
			} else {
				c[t] = max(c[t], terms.Relatedness(stem, term))
			}
		}
		addsWords = addsWords || !asked
	}
	return c, addsWords
}

// head returns at most the first n characters of s.
func head(s string, n int) string { return s[:split.Runes{}.Head(s, n)] }
