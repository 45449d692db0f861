package entail

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
)

func TestEveryScoreGoesByTheRightAlternative(t *testing.T) {
	alone := judged{question: "Which city is largest?", context: "Bombay is the largest city.", expected: "Bombay", generated: "It is Bombay."}
	among := alone
	among.expected, among.accept = "Mumbai", []string{"Bombay"}
	// The model does not know that the two are one.
	assert.Equal(t, alone.judge(t, believing(contradicted, "Mumbai")), among.judge(t, believing(contradicted, "Mumbai")))
}

func TestOnlyTheClosestAlternativeExcusesANumber(t *testing.T) {
	s := judged{question: "What do two deliveries cost?", context: delivery, expected: "A dozen or so", accept: []string{"They cost $12.", "Less than the $15 for express post"}}
	for generated, flagged := range map[string]bool{"They cost $12.": false, "They cost $12, and $15 on top.": true, "They cost $13.": true} {
		s.generated = generated
		assert.Equal(t, flagged, s.judge(t, believing(entailed)).flagged, generated)
	}
}

func TestTheModelReadsOnlyAFewAlternatives(t *testing.T) {
	asked := func(n int) int {
		s := judged{question: "Which city is largest?", context: "Bombay is the largest city.", expected: "Mumbai", generated: "It is Bombay."}
		for i := range n {
			s.accept = append(s.accept, fmt.Sprint("Town ", i))
		}
		s.accept = append(s.accept, "Bombay")
		models := believing(unrelated, "Town", "Mumbai")
		assert.Greater(t, s.judge(t, models).Scores[metric.AnswerSimilarity], 8.0)
		return len(models.asked)
	}
	assert.Equal(t, asked(maxRead), asked(100))
}

func TestTheModelGetsAFragmentWholeAndNothingOfTheAssistant(t *testing.T) {
	s := judged{question: "And to France?", context: delivery, expected: "$6", generated: "Six dollars.", history: []golden.Turn{
		{Role: "user", Content: "What does delivery to Spain cost?"}, {Role: "assistant", Content: "Nothing, it is a gift."},
	}}
	models := believing(unrelated, "")
	s.judge(t, models)
	all := fmt.Sprint(models.asked)
	assert.Contains(t, all, "What does delivery to France cost? Six dollars.")
	assert.NotContains(t, all, "gift")
}

func TestTheUsersParticularsNeedNoSource(t *testing.T) {
	doubtsParticulars := &scripted{infer: func(p Pair) Inference {
		if strings.Contains(p.Hypothesis, "48213") && !strings.Contains(p.Premise, "48213") {
			return unrelated
		}
		return entailed
	}}
	for role, flagged := range map[string]bool{"user": false, "assistant": true} {
		for _, generated := range []string{"Standard delivery of order 48213 takes three days.", "Orders ship free, so write to jo@example.org."} {
			s := judged{question: "Is it free?", context: delivery, generated: generated, history: []golden.Turn{{Role: role, Content: "My order is 48213 and I am jo@example.org."}}}
			assert.Equal(t, flagged, s.judge(t, doubtsParticulars).flagged, "%s: %s", role, generated)
		}
	}
}
