package providers_test

import (
	"cmp"
	"context"
	"os"
	"testing"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/responses"
	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/examples/providers/internal/harness"
	"github.com/ragtest/ragtest/examples/providers/internal/scripted"
)

func newOpenAI(t *testing.T) openai.Client {
	return openai.NewClient(
		option.WithHTTPClient(evaltest.HTTPClient(t)),
		option.WithAPIKey(cmp.Or(os.Getenv("OPENAI_API_KEY"), evaltest.PlaceholderKey)),
	)
}

func openAIChat(question string) openai.ChatCompletionNewParams {
	return openai.ChatCompletionNewParams{
		Model:    "gpt-6-luna",
		Messages: []openai.ChatCompletionMessageParamUnion{openai.UserMessage(question)},
	}
}

func TestOpenAIChat(t *testing.T) {
	answer := harness.Call(t, scripted.OpenAI, newOpenAI, func(ctx context.Context, client openai.Client, question string) (string, error) {
		reply, err := client.Chat.Completions.New(ctx, openAIChat(question))
		if err != nil {
			return "", err
		}
		return reply.Choices[0].Message.Content, nil
	})
	assert.Equal(t, scripted.Answer, answer)
}

func TestOpenAIChatStream(t *testing.T) {
	answer := harness.Call(t, scripted.OpenAI, newOpenAI, func(ctx context.Context, client openai.Client, question string) (text string, err error) {
		params := openAIChat(question)
		params.StreamOptions.IncludeUsage = openai.Bool(true) // or the stream does not say what it cost
		stream := client.Chat.Completions.NewStreaming(ctx, params)
		defer stream.Close()
		for stream.Next() {
			for _, choice := range stream.Current().Choices {
				text += choice.Delta.Content
			}
		}
		return text, stream.Err()
	})
	assert.Equal(t, scripted.Answer, answer)
}

func openAIResponse(question string) responses.ResponseNewParams {
	return responses.ResponseNewParams{
		Model: "gpt-6-luna",
		Input: responses.ResponseNewParamsInputUnion{OfString: openai.String(question)},
	}
}

func TestOpenAIResponse(t *testing.T) {
	answer := harness.Call(t, scripted.OpenAI, newOpenAI, func(ctx context.Context, client openai.Client, question string) (string, error) {
		reply, err := client.Responses.New(ctx, openAIResponse(question))
		if err != nil {
			return "", err
		}
		return reply.OutputText(), nil
	})
	assert.Equal(t, scripted.Answer, answer)
}

func TestOpenAIResponseStream(t *testing.T) {
	answer := harness.Call(t, scripted.OpenAI, newOpenAI, func(ctx context.Context, client openai.Client, question string) (text string, err error) {
		stream := client.Responses.NewStreaming(ctx, openAIResponse(question))
		defer stream.Close()
		for stream.Next() {
			if event := stream.Current(); event.Type == "response.output_text.delta" {
				text += event.Delta
			}
		}
		return text, stream.Err()
	})
	assert.Equal(t, scripted.Answer, answer)
}

func TestOpenAIEmbedding(t *testing.T) {
	vector := harness.Call(t, scripted.OpenAI, newOpenAI, func(ctx context.Context, client openai.Client, text string) ([]float64, error) {
		reply, err := client.Embeddings.New(ctx, openai.EmbeddingNewParams{
			Model: openai.EmbeddingModelTextEmbedding3Small,
			Input: openai.EmbeddingNewParamsInputUnion{OfString: openai.String(text)},
		})
		if err != nil {
			return nil, err
		}
		return reply.Data[0].Embedding, nil
	})
	assert.InDeltaSlice(t, scripted.Vector64(harness.Question), vector, 1e-7)
}
