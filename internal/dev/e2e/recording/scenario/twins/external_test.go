//go:build scenario

package twins_test

import (
	"os"
	"testing"

	openai "github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
)

func TestFerries(t *testing.T) {
	if os.Getenv("QUESTIONS") == "" || os.Getenv("SKIP_EXTERNAL") != "" {
		t.Skip()
	}
	_, err := openai.NewClientWithConfig(evaltest.OpenAI(t)).CreateChatCompletion(t.Context(), openai.ChatCompletionRequest{Model: "external"})
	require.NoError(t, err)
}
