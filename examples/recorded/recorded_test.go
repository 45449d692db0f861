package recorded_test

import (
	"context"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

var record = flag.String("record", "", "record anew from the server with this base URL")

func TestFerryBot(t *testing.T) {
	ignoreEnvironment(t)

	suite := evaltest.Suite{
		Pairs: []golden.Pair{
			{ID: "fare", Question: "How much is a return ticket?", ExpectedAnswer: "A return ticket costs 14 euros."},
			{ID: "bicycle", Question: "Can I bring my bicycle?", ExpectedAnswer: "Yes, bicycles travel free."},
			{ID: "dog", Question: "Are dogs allowed on board?", ExpectedAnswer: "Yes, if they stay on a lead."},
			{ID: "food", Question: "Where can I buy food?", ExpectedAnswer: "At the cafe on the upper deck."},
			{ID: "storm", Question: "What happens if a sailing is cancelled?", ExpectedAnswer: "The ticket is refunded in full."},
		},
		Judge: judge.LLM{API: evaltest.OpenAI(t), Model: "smollm2-1.7b-instruct"},
	}
	result := suite.Run(t, evaltest.SystemFunc(askBot))
	// This small model underrates the relevance of these passages, so that score is not gated.
	evaltest.Assert(t, result,
		evaltest.AtLeast(evaltest.AnswerSimilarity, 7),
		evaltest.AtLeast(evaltest.Faithfulness, 7),
		evaltest.AtMost(evaltest.HallucinationRate, 0.1),
	)
}

// askBot stands in for your system. Change an answer, and the test fails with
// a message that says which recording is missing.
func askBot(_ context.Context, question string) (answer string, contexts []string, err error) {
	reply := map[string]struct{ answer, passage string }{
		"How much is a return ticket?": {
			"A return ticket is 14 euros.", "A single ticket costs 8 euros and a return ticket 14 euros."},
		"Can I bring my bicycle?": {
			"Yes, and it travels free.", "Bicycles travel free on the car deck."},
		"Are dogs allowed on board?": {
			"Yes, but keep your dog on a lead.", "Dogs are welcome on every deck if they stay on a lead."},
		"Where can I buy food?": {
			"The cafe on the upper deck sells soup and sandwiches.", "The cafe on the upper deck sells coffee, soup and sandwiches."},
		"What happens if a sailing is cancelled?": {
			"You get a full refund.", "When a sailing is cancelled, tickets are refunded in full."},
	}[question]
	return reply.answer, []string{reply.passage}, nil
}

// ignoreEnvironment keeps your key and settings from steering this example.
// A test of your own would leave it out.
func ignoreEnvironment(t *testing.T) {
	for _, entry := range os.Environ() {
		name, _, _ := strings.Cut(entry, "=")
		if strings.Contains(name, "OPENAI_") || strings.HasPrefix(name, "RAGTEST_") && name != "RAGTEST_REPORT" {
			t.Setenv(name, "")
		}
	}
	if *record == "" {
		t.Setenv("RAGTEST_MODE", "replay")
		return
	}
	require.NoError(t, os.RemoveAll("testdata/ragtest/"+t.Name()))
	t.Setenv("OPENAI_BASE_URL", *record)
	t.Setenv("RAGTEST_TIMEOUT", "10m")
}
