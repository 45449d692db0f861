package providers_test

import (
	"cmp"
	"context"
	"os"
	"testing"

	"github.com/anthropics/anthropic-sdk-go/v2"
	"github.com/anthropics/anthropic-sdk-go/v2/bedrock"
	"github.com/anthropics/anthropic-sdk-go/v2/option"
	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/examples/providers/internal/harness"
	"github.com/ragtest/ragtest/examples/providers/internal/scripted"
)

func newAnthropic(t *testing.T) anthropic.Client {
	return anthropic.NewClient(
		option.WithHTTPClient(evaltest.HTTPClient(t)),
		option.WithAPIKey(cmp.Or(os.Getenv("ANTHROPIC_API_KEY"), evaltest.PlaceholderKey)),
	)
}

// This SDK does not use the HTTP client in an aws.Config.
func newAnthropicOnBedrock(t *testing.T) anthropic.Client {
	return anthropic.NewClient(bedrock.WithConfig(awsConfig(t)), option.WithHTTPClient(evaltest.HTTPClient(t)))
}

func anthropicMessage(question string) anthropic.MessageNewParams {
	return anthropic.MessageNewParams{
		Model:     "claude-haiku-4-5", // on Bedrock, give Bedrock's ID for it
		MaxTokens: 200,
		Messages:  []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(question))},
	}
}

func askAnthropic(ctx context.Context, client anthropic.Client, question string) (string, error) {
	reply, err := client.Messages.New(ctx, anthropicMessage(question))
	if err != nil {
		return "", err
	}
	return reply.Content[0].Text, nil
}

func streamAnthropic(ctx context.Context, client anthropic.Client, question string) (text string, err error) {
	stream := client.Messages.NewStreaming(ctx, anthropicMessage(question))
	defer stream.Close()
	for stream.Next() {
		text += stream.Current().Delta.Text
	}
	return text, stream.Err()
}

func TestAnthropicMessage(t *testing.T) {
	assert.Equal(t, scripted.Answer, harness.Call(t, scripted.Anthropic, newAnthropic, askAnthropic))
}

func TestAnthropicStream(t *testing.T) {
	assert.Equal(t, scripted.Answer, harness.Call(t, scripted.Anthropic, newAnthropic, streamAnthropic))
}

func TestAnthropicMessageOnBedrock(t *testing.T) {
	assert.Equal(t, scripted.Answer, harness.Call(t, scripted.Bedrock, newAnthropicOnBedrock, askAnthropic))
}

func TestAnthropicStreamOnBedrock(t *testing.T) {
	assert.Equal(t, scripted.Answer, harness.Call(t, scripted.Bedrock, newAnthropicOnBedrock, streamAnthropic))
}
