package judge_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/score/labelled"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// tryOffline logs each way of judging items, and returns those without expected answers.
func tryOffline(t *testing.T, items []labelled.Item) (before, after labelled.Tally) {
	grade := func(s sample.Sample) (float64, bool) {
		v := offline(t, judge.Sample(s))
		return v.ContextRelevance, v.Hallucination
	}
	for _, expected := range []bool{true, false} {
		before, after = labelled.Try(items, expected, false, grade), labelled.Try(items, expected, true, grade)
		t.Logf("with expected answers: %v\nwithout history %+v\nwith history    %+v", expected, before, after)
	}
	return before, after
}

// The floors are the figures in docs/choosing-a-judge.md.
func TestOfflineOnDialogues(t *testing.T) {
	for name, floor := range map[string]struct{ relevance, flag int }{"dialogues.txt": {53, 72}, "dialogues_unseen.txt": {19, 21}} {
		t.Run(name, func(t *testing.T) {
			items, err := labelled.Read("../../internal/score/offline/testdata/" + name)
			require.NoError(t, err)
			_, after := tryOffline(t, items)
			assert.GreaterOrEqual(t, after.Relevance.Right, floor.relevance)
			assert.GreaterOrEqual(t, after.Flag.Right, floor.flag)
		})
	}
}

func TestOfflineOnConversations(t *testing.T) {
	items, err := labelled.Conversations(t.Context(), testkit.Data(t, "conversations"))
	require.NoError(t, err)
	before, after := tryOffline(t, items)
	assert.Greater(t, after.AUROC, before.AUROC)
}

func TestAFragmentIsJudgedAsTheWholeQuestion(t *testing.T) {
	s := judge.Sample{Question: "And on weekends?", Generated: "Yes.", History: turns("Is the pool heated on weekdays?", "Yes.", "Thanks!", "You're welcome.")}
	for context, want := range map[string]struct{ relevant, flagged bool }{
		"The pool is heated on weekends.":     {true, false},
		"The pool is not heated on weekends.": {true, true},
		"The pool is heated on weekdays.":     {false, true},
		"Parking is free on weekends.":        {false, true},
	} {
		s.Contexts = []string{context}
		v := offline(t, s)
		assert.Equal(t, want.relevant, v.ContextRelevance >= 6, "%s: %+v", context, v)
		assert.Equal(t, want.flagged, v.Hallucination, "%s: %+v", context, v)
	}
}

func TestANewTopicInheritsNothing(t *testing.T) {
	for _, question := range []string{
		"How long do refunds take?", "And how long do refunds take?", "What about refunds?", "Is it possible to get a refund?", "Does the shop explain its refunds?",
		"Refunds", "Do they give refunds?", "Can I get one refund?", "Are this week's refunds paid?",
	} {
		for _, context := range []string{"The pool is heated in winter.", "Refunds take 5 days."} {
			s := judge.Sample{Question: question, Contexts: []string{context}, Generated: "Refunds take 5 days."}
			want := offline(t, s)
			s.History = turns("Is the pool heated in winter?", "Yes, it is heated in winter.")
			assert.Equal(t, want, offline(t, s), question)
		}
	}
}

func TestOnlyTheUsersOwnCaseNeedsNoSource(t *testing.T) {
	const order, laptop = "Order 48213 ships in 3 days.", "Orders ship in 3 days and come with a laptop."
	for _, c := range []struct {
		history   []judge.Turn
		generated string
		flagged   bool
	}{
		{turns("My order is 48213."), order, false},
		{turns("Hello.", "Which order?", "48213"), order, false},
		{turns("Hello.", "Your order is 48213."), order, true},
		{turns("Hello.", laptop), laptop, true},
		{turns("Orders come with a laptop."), laptop, true},
		{turns("Do orders come with a laptop?"), laptop, true},
		{turns("I heard that my order ships in 9 days."), "Your order ships in 9 days.", true},
		{turns("I live in Lisbon."), "Orders ship from Lisbon.", true},
		{turns("I live in Lisbon."), "Orders ship to Lisbon in 3 days.", false},
	} {
		v := offline(t, judge.Sample{Question: "When will it ship?", Contexts: []string{"Orders ship in 3 days."}, Generated: c.generated, History: c.history})
		assert.Equal(t, c.flagged, v.Hallucination, "%v, %s: %s", c.history, c.generated, v.Reasoning)
	}
}

func TestOfflineTakesAnyHistory(t *testing.T) {
	texts := []string{"", "?", "And?", "and on", "it", "Which", "What about a?", "on it", "那呢", "\xff\x00", "And 3?", "And if?", "I", "Is it?\n\nAnd so.", strings.Repeat("on ", 90)}
	for _, first := range texts {
		for _, second := range texts {
			for _, question := range texts {
				context := []string{"It is 3.", "Das ist die 3 und nicht der Rest."}[len(first)%2]
				v := offline(t, judge.Sample{Question: question, Contexts: []string{context}, Generated: first + " Yes, 4.", History: turns(first, second, second)})
				require.True(t, v.ContextRelevance >= 0 && v.ContextRelevance <= 10, "%q, %q, %q: %+v", first, second, question, v)
			}
		}
	}
}

// BenchmarkOfflineHistory shows that time stops growing at the limits.
func BenchmarkOfflineHistory(b *testing.B) {
	turn := strings.Repeat("I sent the Aquila parcel 48213 to Lisbon last week. ", 40) + "Where is it?"
	for _, n := range []int{0, 4, 40, 4000} {
		s := ferry
		s.Generated, s.History = "Your parcel 48213 is on the ferry to Lisbon.", turns(slices.Repeat([]string{turn}, n)...)
		b.Run(fmt.Sprint(n, " turns"), func(b *testing.B) { benchmarkSample(b, s) })
	}
}
