package extractive

import (
	"strings"

	"github.com/ragtest/ragtest/internal/text/terms"
)

// mostTerms bounds the work for a question that is really a document.
const mostTerms = 128

// A cover says how fully a text holds each term of the question, from 0 to 1.
// A nil cover holds none.
type cover []float32

func (c cover) include(other cover, share float32) {
	for t, held := range other {
		c[t] = max(c[t], share*held)
	}
}

// beyond is the weight of what c holds and other does not.
func (c cover) beyond(other cover, weights []float32) float32 {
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

func newMatcher(question string) *matcher {
	m := &matcher{position: map[string]int{}}
	for _, asked := range terms.Question(question) {
		if !asked.Minor && len(m.terms) < mostTerms {
			m.position[asked.Term] = len(m.terms)
			m.terms, m.heads = append(m.terms, asked.Term), append(m.heads, head(asked.Term, 3))
		}
	}
	return m
}

// match returns the cover of text, and whether it tells anything: whether it
// has a word that the question lacks.
func (m *matcher) match(text string) (c cover, tells bool) {
	c = make(cover, len(m.terms))
	for word := range terms.Words(text) {
		folded := terms.Fold(word)
		if terms.Unspaced(folded) {
			t, asked := m.position[folded]
			if tells = tells || !asked; asked {
				c[t] = 1
			}
			continue
		}
		stem, root, asked := "", head(folded, 5), false
		abjad := terms.Abjad(folded) // its kin may differ from the second letter on
		for t, term := range m.terms {
			// Stemming is most of the cost, and few words can match at all.
			if !abjad && !strings.Contains(folded, m.heads[t]) && !strings.Contains(term, root) {
				continue
			}
			if stem == "" {
				stem = terms.Stem(folded)
			}
			if stem == term {
				c[t], asked = 1, true
			} else {
				c[t] = max(c[t], terms.Kinship(stem, term))
			}
		}
		tells = tells || !asked
	}
	return c, tells
}

// head returns at most the first n characters of s.
func head(s string, n int) string {
	for i := range s {
		if n--; n < 0 {
			return s[:i]
		}
	}
	return s
}
