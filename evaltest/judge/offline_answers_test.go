package judge_test

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/judge"
)

// needsInference lists the cases that comparing words cannot decide.
var needsInference = []string{}

func TestOfflineReadsAnswersAsBotsWriteThem(t *testing.T) {
	data, err := os.ReadFile("testdata/answers.jsonl")
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		var c struct {
			ID, Question string
			Contexts     []string
			Expected     string `json:"expected_answer"`
			Generated    string `json:"generated_answer"`
			Want         map[string]bool
		}
		require.NoError(t, json.Unmarshal([]byte(line), &c))
		if slices.Contains(needsInference, c.ID) {
			continue
		}
		t.Run(c.ID, func(t *testing.T) {
			v := offline(t, judge.Sample{Question: c.Question, Contexts: c.Contexts, Expected: c.Expected, Generated: c.Generated})
			got := map[string]bool{"hallucination": v.Hallucination, "similar": v.AnswerSimilarity >= 6, "relevant": v.ContextRelevance >= 6}
			require.NotEmpty(t, c.Want)
			for key, want := range c.Want {
				assert.Equal(t, want, got[key], "%s: %+v", key, v)
			}
		})
	}
}
