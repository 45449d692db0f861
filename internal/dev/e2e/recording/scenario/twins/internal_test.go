//go:build scenario

// Package twins is a user's package with two tests of one name.
package twins

import (
	"os"
	"testing"

	openai "github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
)

func TestFerries(t *testing.T) {
	if os.Getenv("QUESTIONS") == "" {
		t.Skip()
	}
	_, err := openai.NewClientWithConfig(evaltest.OpenAI(t)).CreateChatCompletion(t.Context(), openai.ChatCompletionRequest{Model: "internal"})
	require.NoError(t, err)
}

func BenchmarkFerries(b *testing.B) {
	if os.Getenv("QUESTIONS") == "" {
		b.Skip()
	}
	client := openai.NewClientWithConfig(evaltest.OpenAI(b))
	for i := range b.N {
		_, err := client.CreateChatCompletion(b.Context(), openai.ChatCompletionRequest{Model: "internal", Seed: &i})
		require.NoError(b, err)
	}
}
