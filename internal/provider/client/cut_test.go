package client_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/provider/client"
	"github.com/ragtest/ragtest/strategies"
)

func counting(tokens int, fingerprint string) *fakeapi.Provider {
	return fakeapi.Always(http.StatusOK, fmt.Sprintf(
		`{"system_fingerprint": %q, "choices": [{"message": {"content": %q}, "finish_reason": "stop"}], "usage": {"prompt_tokens": %d}}`,
		fingerprint, fakeapi.Verdict, tokens))
}

// cutSeen returns whether a count of prompt leads to a warning, and to more than that.
func cutSeen(t *testing.T, prompt string, counted int, fingerprint string) (warned, sure bool) {
	t.Helper()
	ctx, meter := modelcall.WithMeter(t.Context())
	_, err := client.Complete(ctx, client.Request{API: counting(counted, fingerprint).API(), Model: "m", User: prompt, Format: client.Plain})
	require.NoError(t, err)
	return len(meter.Read().Warnings) == 1, meter.Read().CutPrompt
}

// leftOf is how many tokens Ollama leaves of a prompt that overflows window.
func leftOf(window, kept int) int { return window - (window-kept)/2 }

func TestCutPrompts(t *testing.T) {
	english := strings.Repeat("The ferry leaves at noon. ", 1000) // about 6,000 tokens
	for _, c := range []struct {
		prompt, fingerprint string
		counted             int
		warned, sure        bool
	}{
		{english, "", 6000, false, false},
		{english, "fp_ollama", 4500, false, false},
		{english, "fp_ollama", 0, false, false},
		{english, "", 4096, true, false},
		{english, "", 4098, true, false},
		{english, "", 4100, false, false},
		{english, "", 1500, true, false},
		{english, "", 20, true, false},
		{english, "fp_ollama", 1500, true, true},
		{english, "", 3072, true, true},
		{strings.Repeat("渡轮中午出发。", 1500), "", 2048, true, true},
		{"a" + strings.Repeat(" ", 50_000) + "b", "fp_ollama", 400, false, false},
		{"short", "fp_ollama", 2, false, false},
	} {
		warned, sure := cutSeen(t, c.prompt, c.counted, c.fingerprint)
		assert.Equal(t, [2]bool{c.warned, c.sure}, [2]bool{warned, sure}, "%d of %d bytes", c.counted, len(c.prompt))
	}
}

func TestAPromptCutToHalfOfAnyUsualWindow(t *testing.T) {
	for _, window := range []int{1024, 2048, 3000, 4096, 6144, 8000, 8192, 10_000, 12_288, 32_768, 40_960, 128_000, 131_072} {
		prompt := strings.Repeat("ab 1,", window*2/3) // 3.3 bytes a token
		for _, kept := range []int{4, 5} {
			_, sure := cutSeen(t, prompt, leftOf(window, kept), "")
			assert.True(t, sure, "window %d", window)
		}
	}
}

func TestCutsOfRealText(t *testing.T) {
	for _, set := range []string{"xquad-en", "xquad-de", "xquad-zh", "chroma"} {
		var all strings.Builder
		for _, doc := range golden.Docs(t, testkit.Data(t, set, "corpus")) {
			all.WriteString(doc.Text[:min(len(doc.Text), 50_000)])
		}
		for name, tokenizer := range map[string]strategies.Tokenizer{"o200k": strategies.O200K(), "cl100k": strategies.CL100K()} {
			var prompts, warnings, sures int
			for _, window := range []int{2048, 4096, 6000} {
				chunks, err := strategies.Token{Size: window, Tokenizer: tokenizer}.Chunk(t.Context(), strategies.Document{ID: set, Text: all.String()})
				require.NoError(t, err)
				for _, chunk := range chunks[:len(chunks)-1] {
					_, sure := cutSeen(t, chunk.Text, window, "fp_ollama")
					assert.False(t, sure, "%s, %s: a prompt that just fills its window of %d is whole", set, name, window)

					warned, sure := cutSeen(t, chunk.Text, leftOf(window, 4), "fp_ollama")
					prompts++
					if warned {
						warnings++
					}
					if sure {
						sures++
					}
				}
			}
			t.Logf("%s, %s: of %d cut prompts, %d are warned of and %d unchecked", set, name, prompts, warnings, sures)
			if set != "xquad-zh" || name != "cl100k" { // which spends twice the estimate on Chinese
				assert.Greater(t, sures, prompts*9/10, "%s, %s", set, name)
			}
		}
	}
}

func TestAVerdictOnACutPromptIsNotChecked(t *testing.T) {
	server := httptest.NewServer(counting(2050, ""))
	defer server.Close()
	t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	t.Chdir(t.TempDir())
	for _, mode := range []string{"auto", "replay"} {
		t.Run(mode, func(t *testing.T) {
			t.Setenv("RAGTEST_MODE", mode)
			suite := evaltest.Suite{
				Pairs: []golden.Pair{{ID: "long", Question: "When?", ExpectedAnswer: "Noon."}, {ID: "short", Question: "Which time?", ExpectedAnswer: "Noon."}},
				Judge: judge.LLM{API: evaltest.OpenAI(t), Model: "m"},
			}
			result, err := suite.Evaluate(t.Context(), evaltest.QueryFunc(func(_ context.Context, q rag.Query) (rag.Answer, error) {
				copies := map[string]int{"long": 500, "short": 1}[q.ID]
				return rag.Answer{Text: "At noon.", Contexts: []strategies.Chunk{{Text: strings.Repeat("The ferry leaves at noon. ", copies)}}}, nil
			}))
			require.NoError(t, err)
			require.NoError(t, result.Check(t.Context(), evaltest.NoWarningSigns()))
			t.Setenv("RAGTEST_STRICT", "1")
			assert.ErrorContains(t, result.Check(t.Context(), evaltest.NoWarningSigns()), "(long) rest on a prompt that the server cut")
		})
	}
}
