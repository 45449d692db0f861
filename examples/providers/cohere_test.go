package providers_test

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"testing"

	cohere "github.com/cohere-ai/cohere-go/v2"
	"github.com/cohere-ai/cohere-go/v2/option"
	coherev2 "github.com/cohere-ai/cohere-go/v2/v2"
	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/examples/providers/internal/harness"
	"github.com/ragtest/ragtest/examples/providers/internal/scripted"
)

func newCohere(t *testing.T) *coherev2.Client {
	return coherev2.NewClient(
		option.WithHTTPClient(evaltest.HTTPClient(t)),
		option.WithToken(cmp.Or(os.Getenv("CO_API_KEY"), evaltest.PlaceholderKey)),
		option.WithBaseURL(os.Getenv("CO_API_URL")), // empty: Cohere's own
	)
}

func TestCohereRerank(t *testing.T) {
	texts := []string{"Dogs stay on a lead.", "Bicycles travel free.", "The cafe sells soup."}
	best := harness.Call(t, scripted.Cohere, newCohere, func(ctx context.Context, client *coherev2.Client, question string) (string, error) {
		reply, err := client.Rerank(ctx, &cohere.V2RerankRequest{Model: "rerank-v3.5", Query: question, Documents: texts})
		if err != nil {
			return "", err
		}
		return texts[reply.Results[0].Index], nil
	})
	assert.Equal(t, "Bicycles travel free.", best)
}

func TestCohereEmbedding(t *testing.T) {
	vector := harness.Call(t, scripted.Cohere, newCohere, func(ctx context.Context, client *coherev2.Client, text string) ([]float64, error) {
		reply, err := client.Embed(ctx, &cohere.V2EmbedRequest{
			Model: "embed-v4.0", InputType: cohere.EmbedInputTypeSearchQuery, Texts: []string{text},
		})
		if err != nil {
			return nil, err
		}
		return reply.Embeddings.Float[0], nil
	})
	assert.InDeltaSlice(t, scripted.Vector64(harness.Question), vector, 1e-7)
}

func cohereMessages(question string) cohere.ChatMessages {
	return cohere.ChatMessages{{Role: "user", User: &cohere.UserMessageV2{Content: &cohere.UserMessageV2Content{String: question}}}}
}

func TestCohereChat(t *testing.T) {
	answer := harness.Call(t, scripted.Cohere, newCohere, func(ctx context.Context, client *coherev2.Client, question string) (string, error) {
		reply, err := client.Chat(ctx, &cohere.V2ChatRequest{Model: "command-a-03-2025", Messages: cohereMessages(question)})
		if err != nil {
			return "", err
		}
		return reply.Message.Content[0].Text.Text, nil
	})
	assert.Equal(t, scripted.Answer, answer)
}

func TestCohereChatStream(t *testing.T) {
	answer := harness.Call(t, scripted.Cohere, newCohere, func(ctx context.Context, client *coherev2.Client, question string) (text string, err error) {
		stream, err := client.ChatStream(ctx, &cohere.V2ChatStreamRequest{Model: "command-a-03-2025", Messages: cohereMessages(question)})
		if err != nil {
			return "", err
		}
		defer stream.Close()
		for {
			event, err := stream.Recv()
			switch {
			case errors.Is(err, io.EOF):
				return text, nil
			case err != nil:
				return "", err
			case event.ContentDelta != nil:
				text += *event.ContentDelta.Delta.Message.Content.Text
			}
		}
	})
	assert.Equal(t, scripted.Answer, answer)
}
