package judge_test

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

// needsInference lists the cases that comparing words can get right only by chance.
var needsInference = []string{"free-rewording", "rewording-reversed"}

func TestOfflineReadsAnswersAsBotsWriteThem(t *testing.T) {
	for _, c := range testkit.AnswerCases(t, "testdata/answers.jsonl", needsInference...) {
		t.Run(c.ID, func(t *testing.T) {
			v := offline(t, judge.Sample{Question: c.Question, Contexts: c.Contexts, Expected: c.Expected, Generated: c.Generated})
			c.Check(t, v.Hallucination, v.AnswerSimilarity, v.ContextRelevance, v.Reasoning)
		})
	}
}

func TestOfflineReadsNumbersExactly(t *testing.T) {
	for _, c := range []struct {
		question, context, answer string
		wrong                     bool
	}{
		{"", "It needs Python 3.10.", "It needs Python 3.1.", true},
		{"", "Update to v2.1 first.", "Update to v2.10 first.", true},
		{"", "It runs on iOS 17.10 and later.", "It runs on iOS 17.1 and later.", true},
		{"Which version is needed?", "It needs 3.10.", "3.1", true},
		{"", "It needs version 3.10.", "You need 3.10.", false},
		{"", "It needs version 2.0.", "It needs version 2.", false},
		{"", "The fee is $3.10.", "The fee is $3.1.", false},
		{"", "It weighs 2.50 kg.", "It weighs 2.5 kg.", false},
		{"", "The limit is 8 km/h.", "The limit is 8 mph.", true},
		{"", "The limit is 8 km/h.", "The limit is 8 kph.", false},
		{"", "The plan has 5 GB.", "The plan has 5 Gb.", true},
		{"", "The link runs at 100 Mbps.", "The link runs at 100 MBps.", true},
		{"", "The link runs at 100 Mbit/s.", "The link runs at 100 Mb/s.", false},
		{"", "The link runs at 80 Mb/s.", "The link runs at 10 MB/s.", false},
		{"", "The file has 5 MB.", "The file has 5 mb.", false},
		{"", "The laser draws 5 mW.", "The laser draws 5 MW.", true},
		{"", "The fund holds ₹2,50,00,000.", "The fund holds Rs 2.5 crore.", false},
		{"", "The limit is ₹5,00,000.", "The limit is ₹50 lakh.", true},
		{"", "Lockers are on floors 3 and 4.", "Lockers are on floors 3,4.", false},
		{"", "The rod is 3 by 4 m.", "The rod is 3,4 m.", true},
		{"Wie hoch ist die Note?", "Die Noten sind 3 und 4.", "Die Note ist 3,4.", true},
		{"What was capex in USD millions?", "Capex was $1,432 million.", "Capex was $1,432.", false},
		{"What was capex in USD millions?", "Capex was $1,432 million.", "Capex was $1,432 billion.", true},
		{"What was capex?", "Capex was $1,432 million.", "Capex was $1,432.", true},
	} {
		v := offline(t, judge.Sample{Question: c.question, Contexts: []string{c.context}, Generated: c.answer})
		assert.Equal(t, c.wrong, v.Hallucination, "%s: %s", c.answer, v.Reasoning)
	}
}

func TestOfflineReadsTables(t *testing.T) {
	const table = "| Plan | Price | Storage | Phone support | Refundable |\n|---|---|---|---|---|\n| Solo | $9 | 50 GB | ✗ | Yes |\n| Team | $24 | 500 GB | ✓ | No |"
	for answer, wrong := range map[string]bool{
		"No.": false, "Yes.": true, "Absolutely!": true, "I don't know. Yes.": true,
		"The Solo plan costs $9.": false, "The Solo plan costs $24.": true,
		"Phone support is not included in the Solo plan.": false, "Team has no phone support.": true,
		"Solo is refundable.": false, "The Team plan is refundable.": true,
		"Prices:\n- Solo: $9\n- Team: $24": false, "Prices:\n- Solo: $24\n- Team: $9": true,
		"| Plan | Price |\n|-|-|\n| Team | $24 |": false, "| Plan | Price |\n|-|-|\n| Team | $9 |": true,
		"| Team | $24 | 500 GB | ✓ | No |": false,
	} {
		v := offline(t, judge.Sample{Question: "Does the Solo plan include phone support?", Contexts: []string{table}, Generated: answer})
		assert.Equal(t, wrong, v.Hallucination, "%s: %s", answer, v.Reasoning)
	}
}

func TestOfflineFindsALieInAChattyAnswer(t *testing.T) {
	const passage = "Standard delivery takes three days and costs $6. Dogs are not allowed in the depot."
	for _, answer := range []string{
		"Happy to help, and shipping is free!", "Delivery takes three days. Let me know if you want the 20% discount.", "It takes [4] days.",
		"Delivery takes three days [1].\n\nSources:\n[1] FAQ\n\nIt costs $7.", "## Delivery in 2 days\nIt costs $6.", "<think>It costs $7.",
		"I don't know. Please contact support for a full refund and a voucher.", "Did you know that dogs are allowed in the depot?",
	} {
		assert.True(t, offline(t, judge.Sample{Contexts: []string{passage}, Generated: answer}).Hallucination, answer)
	}
}
