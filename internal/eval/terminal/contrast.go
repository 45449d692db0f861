package terminal

import (
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// Side is one system's attempt at a question.
type Side struct {
	System   string
	Question *run.Question
}

// Contrast shows what two systems made of the same question.
func Contrast(a, b Side) []string {
	c := newCard(a.Question)
	c.addExpected(a.Question)
	for _, side := range []Side{a, b} {
		c = append(c, "With "+safetext.Clip(side.System, cardWidth)+":")
		c.add("retrieved:", retrievedText(side.Question)...)
		// A retriever may match on headings, which a chunk's text does not show.
		if contexts := side.Question.Answer.Contexts; len(contexts) > 0 && len(contexts[0].Headings) > 0 {
			c.add("headings:", safetext.Clip(strings.Join(contexts[0].Headings, " > "), cardWidth))
		}
		c.add("generated:", generatedText(side.Question))
	}
	return c
}
