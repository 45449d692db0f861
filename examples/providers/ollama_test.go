package providers_test

import (
	"context"
	"testing"

	"github.com/ollama/ollama/api"
	"github.com/ollama/ollama/envconfig"
	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/examples/providers/internal/harness"
	"github.com/ragtest/ragtest/examples/providers/internal/scripted"
)

// api.ClientFromEnvironment takes no HTTP client, but this finds the same server.
// Ollama has no key to leave out, so set RAGTEST_MODE=replay in CI.
func newOllama(t *testing.T) *api.Client {
	return api.NewClient(envconfig.Host(), evaltest.HTTPClient(t))
}

func TestOllamaChatStream(t *testing.T) {
	answer := harness.Call(t, scripted.Ollama, newOllama, func(ctx context.Context, client *api.Client, question string) (text string, err error) {
		request := &api.ChatRequest{Model: "llama3.2", Messages: []api.Message{{Role: "user", Content: question}}}
		err = client.Chat(ctx, request, func(piece api.ChatResponse) error {
			text += piece.Message.Content
			return nil
		})
		return text, err
	})
	assert.Equal(t, scripted.Answer, answer)
}

func TestOllamaGenerate(t *testing.T) {
	answer := harness.Call(t, scripted.Ollama, newOllama, func(ctx context.Context, client *api.Client, question string) (text string, err error) {
		request := &api.GenerateRequest{Model: "llama3.2", Prompt: question, Stream: new(false)}
		err = client.Generate(ctx, request, func(reply api.GenerateResponse) error {
			text = reply.Response
			return nil
		})
		return text, err
	})
	assert.Equal(t, scripted.Answer, answer)
}

func TestOllamaEmbedding(t *testing.T) {
	vector := harness.Call(t, scripted.Ollama, newOllama, func(ctx context.Context, client *api.Client, text string) ([]float32, error) {
		reply, err := client.Embed(ctx, &api.EmbedRequest{Model: "all-minilm", Input: text})
		if err != nil {
			return nil, err
		}
		return reply.Embeddings[0], nil
	})
	assert.Equal(t, scripted.Vector(harness.Question), vector)
}
