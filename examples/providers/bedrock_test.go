package providers_test

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"testing"

	"github.com/aws/aws-sdk-go-v2/aws"
	"github.com/aws/aws-sdk-go-v2/config"
	"github.com/aws/aws-sdk-go-v2/credentials"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime"
	"github.com/aws/aws-sdk-go-v2/service/bedrockruntime/types"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/examples/providers/internal/harness"
	"github.com/ragtest/ragtest/examples/providers/internal/scripted"
)

// The SDK signs a request before the HTTP client sees it, so a replay needs
// credentials too. Static ones keep it from searching for any. Any region replays.
func awsConfig(t *testing.T) aws.Config {
	cfg, err := config.LoadDefaultConfig(t.Context(),
		config.WithDefaultRegion("us-east-1"),
		config.WithCredentialsProvider(credentials.NewStaticCredentialsProvider(
			cmp.Or(os.Getenv("AWS_ACCESS_KEY_ID"), evaltest.PlaceholderKey),
			cmp.Or(os.Getenv("AWS_SECRET_ACCESS_KEY"), evaltest.PlaceholderKey),
			os.Getenv("AWS_SESSION_TOKEN"),
		)),
	)
	require.NoError(t, err)
	return cfg
}

func newBedrock(t *testing.T) *bedrockruntime.Client {
	cfg := awsConfig(t)
	cfg.HTTPClient = evaltest.HTTPClient(t)
	return bedrockruntime.NewFromConfig(cfg)
}

func bedrockMessages(question string) []types.Message {
	return []types.Message{{
		Role:    types.ConversationRoleUser,
		Content: []types.ContentBlock{&types.ContentBlockMemberText{Value: question}},
	}}
}

func TestBedrockConverse(t *testing.T) {
	answer := harness.Call(t, scripted.Bedrock, newBedrock, func(ctx context.Context, client *bedrockruntime.Client, question string) (string, error) {
		reply, err := client.Converse(ctx, &bedrockruntime.ConverseInput{
			ModelId: new("amazon.nova-lite-v1:0"), Messages: bedrockMessages(question),
		})
		if err != nil {
			return "", err
		}
		message := reply.Output.(*types.ConverseOutputMemberMessage).Value
		return message.Content[0].(*types.ContentBlockMemberText).Value, nil
	})
	assert.Equal(t, scripted.Answer, answer)
}

func TestBedrockConverseStream(t *testing.T) {
	answer := harness.Call(t, scripted.Bedrock, newBedrock, func(ctx context.Context, client *bedrockruntime.Client, question string) (text string, err error) {
		reply, err := client.ConverseStream(ctx, &bedrockruntime.ConverseStreamInput{
			ModelId: new("amazon.nova-lite-v1:0"), Messages: bedrockMessages(question),
		})
		if err != nil {
			return "", err
		}
		stream := reply.GetStream()
		defer stream.Close()
		for event := range stream.Events() {
			if piece, ok := event.(*types.ConverseStreamOutputMemberContentBlockDelta); ok {
				text += piece.Value.Delta.(*types.ContentBlockDeltaMemberText).Value
			}
		}
		return text, stream.Err()
	})
	assert.Equal(t, scripted.Answer, answer)
}

func TestBedrockInvoke(t *testing.T) {
	vector := harness.Call(t, scripted.Bedrock, newBedrock, func(ctx context.Context, client *bedrockruntime.Client, text string) ([]float32, error) {
		body, err := json.Marshal(map[string]string{"inputText": text})
		if err != nil {
			return nil, err
		}
		reply, err := client.InvokeModel(ctx, &bedrockruntime.InvokeModelInput{
			ModelId: new("amazon.titan-embed-text-v2:0"), ContentType: new("application/json"), Body: body,
		})
		if err != nil {
			return nil, err
		}
		var titan struct{ Embedding []float32 }
		err = json.Unmarshal(reply.Body, &titan)
		return titan.Embedding, err
	})
	assert.Equal(t, scripted.Vector(harness.Question), vector)
}
