package golden_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
)

func loadCSV(t *testing.T, columns golden.Columns, lines ...string) ([]golden.Pair, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "set.csv")
	require.NoError(t, os.WriteFile(path, []byte(strings.Join(lines, "\n")), 0o644))
	return columns.Load(path)
}

func TestTruthColumn(t *testing.T) {
	for _, tc := range []struct{ name, file, want string }{
		{"alone", "question,truth\nWhen?,At 7.\nHeated?,Yes", "At 7."},
		{"beside an unanswerable question", "question,truth,unanswerable\nWhen?,At 7.,\nWho?,,yes", "At 7."},
		{"beside a system's answer", "question,truth,response\nWhen?,At 7.,At 8.", "At 7."},
		{"beside an answer", "question,truth,answer\nWhen?,At 7.,At 8.", "At 8."},
		{"labels", "question,truth\nOpen?,TRUE\nHeated?,false\nFree?,half true", ""},
		{"flags", "question,truth\nOpen?,1\nHeated?,0", ""},
		{"partly filled", "question,truth\nWhen?,At 7.\nWho?,", ""},
	} {
		pairs, err := loadCSV(t, golden.Columns{}, tc.file)
		require.NoError(t, err, tc.name)
		assert.Equal(t, tc.want, pairs[0].ExpectedAnswer, tc.name)
		assert.NotEmpty(t, pairs[0].Meta["truth"], tc.name)
	}
	_, err := loadCSV(t, golden.Columns{}, "question,truth,expected_anwser\nWhen?,At 7.,At 8.")
	assert.ErrorContains(t, err, "expected_anwser")
}

func TestChromasReferences(t *testing.T) {
	const header, cell = "question,references,corpus_id", `[{""content"": ""It\u2019s 7."", ""start_index"": 4, ""end_index"": 11}]`
	for _, cell := range []string{cell, `[{'content': 'It’s 7.', 'start_index': 4, 'end_index': 11}]`} {
		pairs, err := loadCSV(t, golden.Columns{}, header, `When?,"`+cell+`",pool`)
		require.NoError(t, err)
		assert.Equal(t, []golden.Evidence{{Doc: "pool", Text: "It’s 7."}}, pairs[0].Evidence)
		assert.Equal(t, map[string]string{"references": strings.ReplaceAll(cell, `""`, `"`), "corpus_id": "pool"}, pairs[0].Meta)
	}

	pairs, err := loadCSV(t, golden.Columns{}, header, `When?,"[""https://example.com""]",pool`)
	require.NoError(t, err)
	assert.Empty(t, pairs[0].Evidence)

	pairs, err = loadCSV(t, golden.Columns{}, header+",context", `When?,"`+cell+`",pool,At 7.`)
	require.NoError(t, err)
	assert.Equal(t, []golden.Evidence{{Text: "At 7."}}, pairs[0].Evidence)

	_, err = loadCSV(t, golden.Columns{}, header, `When?,"`+cell[:len(cell)-9]+`",pool`)
	assert.ErrorContains(t, err, "line 2: the evidence starts as a list")
}

func TestPromptfooAssertionsAreNoAnswers(t *testing.T) {
	// Those of promptfoo 0.121.20, less the ones that state an answer, and two of earlier releases.
	kinds := strings.Fields(`agent-rubric answer-relevance bleu classifier contains contains-all contains-any contains-html contains-json
		contains-sql contains-xml context-faithfulness context-recall context-relevance conversation-relevance cost finish-reason g-eval gleu
		guardrails icontains icontains-all icontains-any is-html is-json is-refusal is-sql is-valid-function-call is-valid-openai-function-call
		is-valid-openai-tools-call is-xml javascript latency levenshtein llm-rubric pi meteor model-graded-closedqa moderation perplexity
		perplexity-score python regex rouge-n ruby starts-with tool-call-f1 skill-used trajectory:goal-success trajectory:tool-args-match
		trajectory:step-count trajectory:tool-sequence trajectory:tool-used trace-error-spans trace-span-count trace-span-duration search-rubric
		webhook word-count select-best max-score rouge-l rouge-s`)
	for _, kind := range kinds {
		for _, cell := range []string{kind + ": X", "not-" + kind + ":X", kind + "(0.8):X"} {
			pairs, err := loadCSV(t, golden.Columns{}, "question,__expected1,__expected2", "When?,"+cell+",At 7.")
			require.NoError(t, err, cell)
			assert.Equal(t, "At 7.", pairs[0].ExpectedAnswer, cell)
			assert.Equal(t, cell, pairs[0].Meta["assert1"])
		}
	}
	for _, answer := range []string{"trajectory: a parabola", "skill-used cars", "human: yes"} {
		pairs, err := loadCSV(t, golden.Columns{}, "question,__expected", "What?,"+answer)
		require.NoError(t, err)
		assert.Equal(t, answer, pairs[0].ExpectedAnswer)
	}

	mixed := []string{"question,__expected", "When?,factuality: At 7.", "Who?,skill-used:search"}
	_, err := loadCSV(t, golden.Columns{}, mixed...)
	assert.ErrorContains(t, err, `golden.Columns{ExpectedAnswer: "__expected"}`)
	pairs, err := loadCSV(t, golden.Columns{ExpectedAnswer: "__expected"}, mixed...)
	require.NoError(t, err)
	assert.Equal(t, []string{"At 7.", "skill-used:search"}, []string{pairs[0].ExpectedAnswer, pairs[1].ExpectedAnswer})
}
