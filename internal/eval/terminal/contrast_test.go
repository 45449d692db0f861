package terminal

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/strategies"
)

func TestContrast(t *testing.T) {
	pair := golden.Pair{ID: "pay", Question: "When is\npayday?", ExpectedAnswer: "Friday."}
	found := rag.Answer{Text: "On Friday.", Contexts: []strategies.Chunk{
		{Doc: "pay.md", Text: "On Friday.", Headings: []string{"Terms", "Pay\nday"}},
	}}
	assert.Equal(t, []string{
		"[pay] When is payday?",
		"  expected:  Friday.",
		"With one system:",
		"  retrieved: (1 of 1 pay.md) On Friday.",
		"  headings:  Terms > Pay day",
		"  generated: On Friday.",
		"With another:",
		"  retrieved: (nothing)",
		"  generated: (nothing)",
	}, Contrast(
		Side{System: "one\nsystem", Question: &run.Question{Pair: pair, Answer: found}},
		Side{System: "another", Question: &run.Question{Pair: pair}},
	))
}
