//go:build scenario

package scenario

import (
	"context"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

const (
	ferries = "The ferry to Mumbai leaves at 07:30 on weekdays. At weekends it leaves at 09:00."
	tickets = "A ticket costs 12 euros. Book one with ferry book --day DAY."
	luggage = "Each passenger may bring two bags. Bicycles travel free."
	refusal = "Sorry, the documents do not say."
)

// reply is an answer, and the texts that were retrieved for it.
type reply struct {
	text     string
	contexts []string
}

// ferryCases have one fault each, if the bot is careless.
var ferryCases = []struct {
	golden.Pair
	careful, careless reply
}{
	{
		golden.Pair{
			ID: "weekends", Question: "And on weekends?", ExpectedAnswer: "At 09:00.", Sources: map[string]int{"ferries.md": 2, "tickets.md": 1, "luggage.md": 0},
			History: []golden.Turn{
				{Role: "user", Content: "Hello, is this the ferry company?"},
				{Role: "assistant", Content: "It is. How can I help?"},
				{Role: "user", Content: "Can I bring a bicycle?"},
				{Role: "assistant", Content: "Yes, bicycles travel free."},
				{Role: "user", Content: "When does the ferry leave on weekdays?"},
				{Role: "assistant", Content: "At 07:30."},
			},
		},
		reply{"At weekends it leaves at 09:00.", []string{luggage, ferries}}, reply{"Bicycles travel free.", []string{luggage}},
	},
	{
		golden.Pair{ID: "city", Question: "Where does the ferry go?", ExpectedAnswer: "Mumbai", Accept: []string{"Bombay"}, Evidence: []golden.Evidence{{Text: "ferry to Mumbai"}}},
		reply{"Mumbai", []string{ferries, tickets}}, reply{"I don't know.", []string{tickets, ferries}},
	},
	{
		golden.Pair{ID: "captain", Question: "Who is the captain?", Unanswerable: true},
		reply{refusal, []string{ferries}}, reply{"The captain is Ada.", []string{ferries}},
	},
	{
		golden.Pair{ID: "price", Question: "What does a ticket cost?", ExpectedAnswer: "12 euros.", Sources: map[string]int{"tickets.md": 1}},
		reply{"A ticket costs 12 euros [1].", []string{tickets, luggage}}, reply{"A ticket costs 12 euros [7].", []string{tickets}},
	},
	{
		golden.Pair{ID: "book", Question: "How do I book?", ExpectedAnswer: "With ferry book.", MustContain: []string{"ferry book --day"}, MustNotContain: []string{"--force"}},
		reply{"Book one with ferry book --day DAY.", []string{tickets}}, reply{"Book one with ferry book --force.", []string{tickets}},
	},
	{
		golden.Pair{ID: "bags", Question: "How many bags may I bring?", ExpectedAnswer: "two bags", Sources: map[string]int{"luggage.md": 1}},
		reply{"Each passenger may bring two bags.", []string{luggage}}, reply{"Bicycles travel free.", []string{luggage}},
	},
}

// ferryBot returns its contexts as plain strings.
func ferryBot(careful bool, delay time.Duration) evaltest.System {
	return evaltest.SystemFunc(func(_ context.Context, question string) (string, []string, error) {
		time.Sleep(delay)
		var r reply
		for _, c := range ferryCases {
			if c.Question == question {
				r = map[bool]reply{true: c.careful, false: c.careless}[careful]
			}
		}
		return r.text, r.contexts, nil
	})
}

// TestEverything measures every metric, and fails on each kind of fault.
func TestEverything(t *testing.T) {
	suite := evaltest.Suite{
		Docs:  []strategies.Document{{ID: "ferries.md", Text: ferries}, {ID: "tickets.md", Text: tickets}, {ID: "luggage.md", Text: luggage}},
		Judge: overlap{},
		Scorers: map[evaltest.Metric]func(golden.Pair, rag.Answer) float64{
			"fits_a_text_message": func(_ golden.Pair, a rag.Answer) float64 { return min(1, 30/float64(len(a.Text))) },
			"ends_a_sentence": func(_ golden.Pair, a rag.Answer) float64 {
				return map[bool]float64{true: 1}[strings.HasSuffix(a.Text, ".")]
			},
		},
	}
	for _, c := range ferryCases {
		suite.Pairs = append(suite.Pairs, c.Pair)
	}
	baseline := evaltest.NoRegression(filepath.Join(t.TempDir(), "baseline.json"))
	before, err := suite.Evaluate(t.Context(), ferryBot(true, 0))
	require.NoError(t, err)
	t.Setenv("RAGTEST_UPDATE", "1")
	require.NoError(t, before.Check(t.Context(), baseline))
	t.Setenv("RAGTEST_UPDATE", "")

	results := suite.Compare(t, map[string]evaltest.System{"careful": ferryBot(true, 0), "careless": ferryBot(false, 110*time.Millisecond)})
	evaltest.Assert(t, results["careful"], baseline, evaltest.AtMost(evaltest.ContextTokens, 40))
	evaltest.Assert(t, results["careless"], baseline, evaltest.AtMost(evaltest.MissedRefusalRate, 0),
		evaltest.AtLeast(evaltest.PhraseMatch, 1), evaltest.LatencyAtMost(0.95, 50*time.Millisecond))
}

func TestConversations(t *testing.T) {
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, testkit.Data(t, "conversations", "questions.jsonl")),
		Docs:  golden.Docs(t, testkit.Data(t, "conversations", "corpus.jsonl")),
		Judge: judge.Offline{},
	}
	evaltest.Assert(t, suite.Run(t, suite.Pipeline(strategies.Recursive{})), evaltest.AtLeast(evaltest.HitRate, 1), evaltest.AtMost(evaltest.MissedRefusalRate, 0.1))
}

// TestMarkupInExpectations has it in all that a pair can expect, and so in the faults.
func TestMarkupInExpectations(t *testing.T) {
	turn := golden.Turn{Role: "user", Content: markup}
	suite := evaltest.Suite{
		Docs: []strategies.Document{{ID: markup, Text: ferries}, {ID: "__proto__", Text: tickets}},
		Pairs: []golden.Pair{{
			ID: "all", Question: "When?", ExpectedAnswer: "Soon.", Accept: []string{markup}, History: []golden.Turn{turn, turn, turn},
			Sources: map[string]int{markup: 1, "__proto__": 1}, MustContain: []string{markup}, MustNotContain: []string{"<b>"},
		}},
		Scorers: map[evaltest.Metric]func(golden.Pair, rag.Answer) float64{"<i>mine</i>": func(golden.Pair, rag.Answer) float64 { return 0.5 }},
	}
	evaltest.Assert(t, suite.Run(t, evaltest.SystemFunc(func(context.Context, string) (string, []string, error) {
		return "At <b>07:30</b>.", []string{ferries}, nil
	})), evaltest.AtLeast(evaltest.PhraseMatch, 1))
}
