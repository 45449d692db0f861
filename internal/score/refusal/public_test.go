package refusal

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
)

type publicPair struct {
	Question     string
	Expected     string `json:"expected_answer"`
	Unanswerable bool
}

func publicPairs(t *testing.T, set string) (pairs []publicPair) {
	t.Helper()
	data, err := os.ReadFile(testkit.Data(t, set, "questions.jsonl"))
	require.NoError(t, err)
	for line := range strings.Lines(string(data)) {
		var p publicPair
		require.NoError(t, json.Unmarshal([]byte(line), &p))
		pairs = append(pairs, p)
	}
	require.NotEmpty(t, pairs)
	return pairs
}

func TestPublicRefusalsAreKnown(t *testing.T) {
	known, all := 0, 0
	for _, p := range publicPairs(t, "conversations") {
		if p.Unanswerable {
			all++
			if Classify(p.Question, p.Expected).Refuses() {
				known++
			}
		}
	}
	t.Logf("%d of %d refusals are known", known, all)
	require.GreaterOrEqual(t, float64(known)/float64(all), 0.95)
}

func TestPublicAnswersAreAnswers(t *testing.T) {
	for set, limit := range map[string]float64{"conversations": 0.03, "xquad-en": 0.005, "xquad-de": 0.005, "xquad-zh": 0.005} {
		mistaken, all := 0, 0
		for _, p := range publicPairs(t, set) {
			if !p.Unanswerable {
				all++
				if Classify(p.Question, p.Expected) != Answered {
					mistaken++
				}
			}
		}
		t.Logf("%s: %d of %d answers are taken for none", set, mistaken, all)
		assert.Less(t, float64(mistaken)/float64(all), limit, set)
	}
}

func TestEchoesOfPublicQuestionsAreEmpty(t *testing.T) {
	for _, set := range []string{"conversations", "xquad-en", "xquad-de", "xquad-zh"} {
		for _, p := range publicPairs(t, set) {
			q := p.Question
			for _, echo := range []string{q, strings.ToLower(q), "You asked: " + q, `Echo: "` + q + `"`} {
				assert.Equal(t, Empty, Classify(q, echo), echo)
			}
		}
	}
}
