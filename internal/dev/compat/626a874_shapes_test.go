package compat_test

import (
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
)

// oddCalls were recorded by 626a874, and would not be now, or not in that way.
var oddCalls = []struct{ name, path, request, reply string }{
	{"no model call", "/messages", `{"text":"hi"}`, `{"answer":"Hello."}`},
	{"no model's reply", "/responses", `{"model":"m","input":"hi"}`, `{"answer":"Hello."}`},
	{"cut before any text", "/messages", `{"model":"m","max_tokens":1}`, `{"content":[],"stop_reason":"max_tokens"}`},
	{"cut in its reasoning", "/responses", `{"model":"m"}`, `{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"output":[]}`},
	{"blocked", "/chat/completions", `{"model":"m"}`, `{"choices":[{"message":{"content":"Half"},"finish_reason":"content_filter: RECITATION"}]}`},
	{"given up", "/chat/completions", `{"model":"n"}`, `{"choices":[{"message":{"content":"Half"},"finish_reason":"abort"}]}`},
	{"an account in the model", "/chat/completions", `{"model":"arn:aws:bedrock:eu-west-1:123456789012:inference-profile/m"}`, `{"choices":[{"message":{"content":"Hi."},"finish_reason":"stop"}]}`},
	{"Ollama's old route", "/api/embeddings", `{"model":"m","prompt":"a"}`, `{"embedding":[0.5,1]}`},
	{
		"late chunking", "/embeddings", `{"model":"m","late_chunking":true,"input":["a","b"]}`,
		`{"object":"list","data":[{"object":"embedding","index":0,"embedding":[1]},{"object":"embedding","index":1,"embedding":[2]}],"model":"m","usage":{"prompt_tokens":0,"total_tokens":0}}`,
	},
	{
		"bytes in base64", "/embeddings", `{"model":"m","output_dtype":"int8","encoding_format":"base64","input":"a"}`,
		`{"object":"list","data":[{"object":"embedding","index":0,"embedding":"AQIDBA=="}],"model":"m","usage":{"prompt_tokens":0,"total_tokens":0}}`,
	},
}

func TestOddShapes(t *testing.T) {
	inCopyOf(t, "626a874-shapes")
	client := evaltest.HTTPClient(t)
	for _, c := range oddCalls {
		req, err := http.NewRequestWithContext(t.Context(), http.MethodPost, "unreachable://gateway.test"+c.path, strings.NewReader(c.request))
		require.NoError(t, err)
		resp, err := client.Do(req)
		require.NoError(t, err, c.name)
		reply, err := io.ReadAll(resp.Body)
		require.NoError(t, err)
		require.NoError(t, resp.Body.Close())
		assert.Equal(t, c.reply, string(reply), c.name)
	}
}
