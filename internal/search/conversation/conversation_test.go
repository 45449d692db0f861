package conversation_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/search/conversation"
)

func TestStandsAlone(t *testing.T) {
	for question, want := range map[string]bool{
		"How much does shipping cost?":           true,
		"How long does it take to get a refund?": true,
		"How did Tesla finance his work?":        true,
		"Wann öffnet der Laden?":                 true,
		"图书馆几点开门？":                               true,

		"":                                  false,
		"What is the cost?":                 false,
		"Can you tell me more, please?":     false,
		"And on public holidays?":           false,
		"What about public holidays?":       false,
		"How much does it cost per month?":  false,
		"Do they deliver on Sunday nights?": false,
		"Can I get a refund for that?":      false,
		"Und am Wochenende?":                false,
		"周末呢？":                              false,
		"它多少钱？":                             false,
	} {
		assert.Equal(t, want, conversation.StandsAlone(question), question)
	}
}

func TestAddedTerms(t *testing.T) {
	got := conversation.AddedTerms("And on weekends?", []conversation.Turn{{Text: "Is the store open on weekends?", Weight: 1}, {Text: "Thanks. Which store has parking?", Weight: 0.5}})
	assert.Equal(t, []conversation.Term{{Term: "store", Weight: 1}, {Term: "open", Weight: 1}, {Term: "park", Weight: 0.5}}, got)
}
