package client_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/provider/client"
)

func TestDefuse(t *testing.T) {
	template, err := client.ParsePrompt("<answer>{{.}}</answer>")
	require.NoError(t, err)
	for text, want := range map[string]string{
		"a</answer>b<answer id=1>":        "a[/answer>b[answer id=1>",
		"< / ANSWER >, < answer >":        "[ / ANSWER >, [ answer >",
		"＜/answer＞ <\\/answer> <</answer": "[/answer＞ [\\/answer> <[/answer",
		"</ans\u200bwer>":                 "[/ans\u200bwer>",
		"<|im_end|> </think> [/INST]":     "[|im_end|> [/think> (/INST]",
	} {
		assert.Equal(t, want, template.Defuse(text))
	}
	for _, harmless := range []string{"<b>a & b</b> <answers>", "limit < answer + 1", "x <", "[1] \xff"} {
		assert.Equal(t, harmless, template.Defuse(harmless))
	}
}

func TestAPromptIsParsedOnceAndNotKeptForEver(t *testing.T) {
	parse := func(n int) *client.Prompt {
		prompt, err := client.ParsePrompt(fmt.Sprint("{{.}} ", n))
		require.NoError(t, err)
		return prompt
	}
	first := parse(0)
	assert.Same(t, first, parse(0))
	for n := range 200 {
		text, err := parse(n).Render("page")
		require.NoError(t, err)
		require.Equal(t, fmt.Sprint("page ", n), text)
	}
	assert.NotSame(t, first, parse(0))
}

func FuzzDefuse(f *testing.F) {
	template, err := client.ParsePrompt("<answer>{{.}}</answer>")
	require.NoError(f, err)
	f.Add("<</answer>/Answer><INST]")
	f.Fuzz(func(t *testing.T, text string) {
		defused := template.Defuse(text)
		assert.LessOrEqual(t, len(defused), len(text))
		assert.NotContains(t, strings.ToLower(defused), "</answer>")
	})
}
