package providers_test

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"google.golang.org/genai"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/examples/providers/internal/harness"
	"github.com/ragtest/ragtest/examples/providers/internal/scripted"
)

func newGemini(t *testing.T) *genai.Client {
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{
		HTTPClient: evaltest.HTTPClient(t),
		APIKey:     cmp.Or(os.Getenv("GEMINI_API_KEY"), evaltest.PlaceholderKey),
	})
	require.NoError(t, err)
	return client
}

// Given an HTTP client, the SDK adds no credentials. To record, set the token
// to what "gcloud auth print-access-token" prints. Any project and location replay.
func newVertex(t *testing.T) *genai.Client {
	token := cmp.Or(os.Getenv("GOOGLE_OAUTH_ACCESS_TOKEN"), evaltest.PlaceholderKey)
	client, err := genai.NewClient(t.Context(), &genai.ClientConfig{
		Backend:     genai.BackendVertexAI,
		Project:     cmp.Or(os.Getenv("GOOGLE_CLOUD_PROJECT"), "none"),
		Location:    cmp.Or(os.Getenv("GOOGLE_CLOUD_LOCATION"), "global"),
		HTTPClient:  evaltest.HTTPClient(t),
		HTTPOptions: genai.HTTPOptions{Headers: http.Header{"Authorization": {"Bearer " + token}}},
	})
	require.NoError(t, err)
	return client
}

func askGemini(ctx context.Context, client *genai.Client, question string) (string, error) {
	reply, err := client.Models.GenerateContent(ctx, "gemini-flash-latest", genai.Text(question), nil)
	if err != nil {
		return "", err
	}
	return reply.Text(), nil
}

func streamGemini(ctx context.Context, client *genai.Client, question string) (text string, err error) {
	for piece, err := range client.Models.GenerateContentStream(ctx, "gemini-flash-latest", genai.Text(question), nil) {
		if err != nil {
			return "", err
		}
		text += piece.Text()
	}
	return text, nil
}

func embedGemini(ctx context.Context, client *genai.Client, text string) ([]float32, error) {
	reply, err := client.Models.EmbedContent(ctx, "gemini-embedding-001", genai.Text(text), nil)
	if err != nil {
		return nil, err
	}
	return reply.Embeddings[0].Values, nil
}

func TestGeminiGenerate(t *testing.T) {
	assert.Equal(t, scripted.Answer, harness.Call(t, scripted.Gemini, newGemini, askGemini))
}

func TestGeminiStream(t *testing.T) {
	assert.Equal(t, scripted.Answer, harness.Call(t, scripted.Gemini, newGemini, streamGemini))
}

func TestGeminiEmbedding(t *testing.T) {
	assert.Equal(t, scripted.Vector(harness.Question), harness.Call(t, scripted.Gemini, newGemini, embedGemini))
}

func TestVertexGenerate(t *testing.T) {
	assert.Equal(t, scripted.Answer, harness.Call(t, scripted.Vertex, newVertex, askGemini))
}

func TestVertexStream(t *testing.T) {
	assert.Equal(t, scripted.Answer, harness.Call(t, scripted.Vertex, newVertex, streamGemini))
}

func TestVertexEmbedding(t *testing.T) {
	assert.Equal(t, scripted.Vector(harness.Question), harness.Call(t, scripted.Vertex, newVertex, embedGemini))
}
