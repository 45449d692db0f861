package testkit

import (
	"encoding/json"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An AnswerCase is an answer as a bot writes it, and what a keyless judge must say of it.
type AnswerCase struct {
	ID, Question string
	Contexts     []string
	Expected     string `json:"expected_answer"`
	Generated    string `json:"generated_answer"`
	Want         map[string]bool
}

// AnswerCases reads a file of them, but for those with the given IDs.
func AnswerCases(t testing.TB, path string, except ...string) (cases []AnswerCase) {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		var c AnswerCase
		require.NoError(t, json.Unmarshal([]byte(line), &c))
		require.NotEmpty(t, c.Want)
		if !slices.Contains(except, c.ID) {
			cases = append(cases, c)
		}
	}
	return cases
}

// Check compares a verdict with what the case wants.
func (c AnswerCase) Check(t testing.TB, hallucination bool, similarity, relevance float64, reason string) {
	t.Helper()
	got := map[string]bool{"hallucination": hallucination, "similar": similarity >= 6, "relevant": relevance >= 6}
	for key, want := range c.Want {
		assert.Equal(t, want, got[key], "%s: similarity %v, relevance %v: %s", key, similarity, relevance, reason)
	}
}
