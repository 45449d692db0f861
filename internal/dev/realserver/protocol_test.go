//go:build realserver

// Package realserver holds the tests that need a real model server. They are
// behind the realserver build tag, and the scripts in .ci start the server.
package realserver_test

import (
	"encoding/json"
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/strategies"
)

const embedModel = "e5-small-v2"

var (
	chatModel = flag.String("model", "smollm2-1.7b-instruct", "the chat model")
	embedURL  = flag.String("embed-url", "", "base URL of the embedding server, if it is not OPENAI_BASE_URL")
	outcome   = flag.String("outcome", "", "file to write the vectors, answers and verdicts to")
)

// TestPipeline runs the embedder, the answerer and the judge. It is run once
// with a server and once without, and the two outcomes must be the same.
func TestPipeline(t *testing.T) {
	api := evaltest.OpenAI(t)
	embedder := rag.Embedder{API: api, Model: embedModel}
	if *embedURL != "" {
		embedder.API.BaseURL = *embedURL
	}
	// No question shares a content word with its document, so only meaning can find it.
	suite := evaltest.Suite{
		Docs: []strategies.Document{
			{ID: "cafe", Text: "Coffee and sandwiches are sold on the upper deck."},
			{ID: "dogs", Text: "Dogs must stay on a lead."},
			{ID: "fares", Text: "A return ticket is 14 euros."},
		},
		Pairs: []golden.Pair{
			{ID: "fares", Question: "How much does the trip cost?", ExpectedAnswer: "14 euros for a return."},
			{ID: "dogs", Question: "What is the rule for pets?", ExpectedAnswer: "They stay on a lead."},
		},
		Judge: judge.LLM{API: api, Model: *chatModel, Criteria: map[string]string{"brevity": "The answer is short."}},
	}
	result := suite.Run(t, &rag.Pipeline{
		Docs: suite.Docs, Chunker: strategies.Fixed{Size: 200}, TopK: 1,
		Retriever: rag.Vector{Embedder: embedder},
		Answerer:  rag.LLM{API: api, Model: *chatModel},
	})

	var seen struct {
		Vector   []float32
		Answers  []rag.Answer
		Verdicts []judge.Verdict
	}
	require.Len(t, result.Questions, len(suite.Pairs))
	for _, q := range result.Questions {
		require.NoError(t, q.Err)
		require.Len(t, q.Answer.Contexts, 1)
		assert.Equal(t, q.Pair.ID, q.Answer.Contexts[0].Doc)
		assert.NotEmpty(t, q.Answer.Text)
		require.Len(t, q.Verdicts, 1)
		assert.False(t, q.Verdicts[0].Clamped, "the server must obey the schema")
		assert.Contains(t, q.Verdicts[0].Extra, "brevity")
		seen.Answers, seen.Verdicts = append(seen.Answers, q.Answer), append(seen.Verdicts, q.Verdicts...)
	}
	if os.Getenv("OPENAI_BASE_URL") == "" {
		assert.Zero(t, result.Usage.Calls)
		assert.Positive(t, result.Usage.Replayed)
	} else {
		assert.Positive(t, result.Usage.Calls)
		assert.Positive(t, result.Usage.OutputTokens)
	}

	var err error
	seen.Vector, err = embedder.EmbedQuery(t.Context(), suite.Pairs[0].Question)
	require.NoError(t, err)
	assert.Len(t, seen.Vector, 384)
	data, err := json.MarshalIndent(seen, "", "\t")
	require.NoError(t, err)
	require.NoError(t, os.WriteFile(*outcome, data, 0o600))
}

// TestLongPrompt expects a server whose context holds 1,024 tokens. It may
// refuse a longer prompt or cut it, but the user must be told either way.
func TestLongPrompt(t *testing.T) {
	ctx, meter := modelcall.WithMeter(t.Context())
	answerer := rag.LLM{API: evaltest.OpenAI(t), Model: *chatModel, MaxTokens: 1}
	long := strategies.Chunk{Text: strings.Repeat("The ferry leaves at noon. ", 400)}
	_, err := answerer.Generate(ctx, rag.Query{Text: "When does it leave?"}, []strategies.Chunk{long})

	warnings := strings.Join(meter.Read().Warnings, "\n")
	t.Logf("error: %v\nwarnings: %s", err, warnings)
	if !strings.Contains(warnings, "cut the prompt") {
		require.ErrorContains(t, err, "context size")
	}
}
