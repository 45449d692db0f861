package prompt_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/provider/prompt"
)

func TestDefuse(t *testing.T) {
	template, err := prompt.Parse("t", "<answer>{{.}}</answer>")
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

func FuzzDefuse(f *testing.F) {
	template, err := prompt.Parse("t", "<answer>{{.}}</answer>")
	require.NoError(f, err)
	f.Add("<</answer>/Answer><INST]")
	f.Fuzz(func(t *testing.T, text string) {
		defused := template.Defuse(text)
		assert.LessOrEqual(t, len(defused), len(text))
		assert.NotContains(t, strings.ToLower(defused), "</answer>")
	})
}
