package evaltest

import (
	"errors"
	"io"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// The files in testdata/ragtest/TestRecordingFormat1 are scripted: no model
// wrote them. They stand for what users have committed, so they are never
// regenerated. A new format gets a folder and a test of its own.
func TestRecordingFormat1(t *testing.T) {
	t.Setenv("RAGTEST_MODE", "replay")
	client := HTTPClient(t)
	for _, c := range []struct{ path, request, want string }{
		{
			"/v1/chat/completions",
			`{"model":"scripted","temperature":0,"messages":[{"role":"user","content":"Is this a <fixture>?\n\tOui, café."}]}`,
			`{"model":"scripted-fixture","choices":[{"message":{"role":"assistant","content":"A scripted reply."},"finish_reason":"stop"}]}`,
		}, {
			"/openai/deployments/prod/chat/completions",
			`{"model":"scripted","stream":true,"messages":[{"role":"user","content":"Stream it."}]}`,
			`data: {"model":"scripted-fixture","choices":[{"delta":{"content":"A scripted stream."}}]}` + "\r\n\r\ndata: [DONE]\r\n\r\n",
		}, {
			"/v1/responses",
			`{"model":"scripted","input":"Respond."}`,
			`{"model":"scripted-fixture","status":"completed","output":[{"content":[{"type":"output_text","text":"A scripted response."}]}]}`,
		}, {
			"/v1/messages",
			`{"model":"scripted","max_tokens":9,"messages":[{"role":"user","content":"Write."}]}`,
			`{"model":"scripted-fixture","content":[{"type":"text","text":"A scripted message."}],"stop_reason":"end_turn"}`,
		}, {
			"/v1/embeddings",
			`{"model":"scripted","input":["A scripted vector."]}`,
			`{"object":"list","data":[{"object":"embedding","index":0,"embedding":[0.25,-1.5,0.1]}],"model":"scripted-fixture","usage":{"prompt_tokens":0,"total_tokens":0}}`,
		},
	} {
		resp, err := client.Post("http://models.test"+c.path, "application/json", strings.NewReader(c.request))
		require.NoError(t, err)
		reply, err := io.ReadAll(resp.Body)
		require.NoError(t, errors.Join(err, resp.Body.Close()))
		assert.Equal(t, c.want, string(reply))
	}
}
