package report

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAFindingListsTheScoresThatExplainIt(t *testing.T) {
	r := sample(t)
	for _, c := range []struct {
		system   int
		id, want string
	}{
		{1, "returns", "Hallucination rate 1.000 (was 0.000), Faithfulness 2.00 (was 10.00)"},
		{0, "returns", "Faithfulness 10.00, Hallucination rate 0.000"},
	} {
		f, _ := r.finder(c.system)(c.id)
		assert.Equal(t, c.want, f.scores())
	}
	f, _ := r.finder(0)("shipping")
	f.Answer.Scores["faithfulness"] = 8
	assert.Equal(t, "Faithfulness 8.00", f.scores())
}

func TestAFindingLeadsWithTheMetricThatItsGateLimits(t *testing.T) {
	r := sample(t)
	r.Metrics = append(r.Metrics, Metric{Key: "context_tokens", Label: "Context tokens", Max: 1500, Count: true, LowerIsBetter: true})
	f, _ := r.finder(1)("returns")
	f.Answer.Scores["context_tokens"], f.Answer.Baseline["context_tokens"] = 1500, 10
	assert.NotContains(t, f.scores(), "tokens", "a price is no loss")
	assert.NotContains(t, r.markdownChanges(r.comparisons()[0]), "tokens")
	f.gate = Gate{Limits: []string{"context_tokens"}}
	assert.True(t, strings.HasPrefix(f.scores(), "Context tokens 1,500, Hallucination"), f.scores())
}

func TestExpected(t *testing.T) {
	for _, c := range []struct {
		question Question
		want     []field
	}{
		{Question{}, nil},
		{Question{Accept: []string{"", "a", "b", "a"}}, []field{{"Expected", "a"}, {"Also right", `"b"`}}},
		{Question{Expected: "a", Accept: strings.Split("bcdef", "")}, []field{{"Expected", "a"}, {"Also right", `"b", "c", "d", and 2 more`}}},
		{Question{Unanswerable: true}, []field{{"Expected", "a refusal"}}},
		{Question{Unanswerable: true, Expected: "No idea."}, []field{{"Expected", "a refusal, such as: No idea."}}},
	} {
		assert.Equal(t, c.want, c.question.expected())
	}
}

func TestOnlyTheLastTurnsAreShownAndInShort(t *testing.T) {
	var q Question
	for range 50 {
		q.History = append(q.History, Turn{"user", strings.Repeat("long ", 1000)})
	}
	turns := q.lastTurns()
	require.Len(t, turns, turnsFew)
	assert.Equal(t, "Earlier turn 50", turns[turnsFew-1].label)
	assert.Len(t, []rune(turns[0].text), turnLimit)
}
