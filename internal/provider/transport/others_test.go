package transport_test

import (
	"encoding/base64"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/provider/api"
)

const service = "https://bot.test"

func TestAServiceWithAModelsPathIsAlwaysAsked(t *testing.T) {
	t.Setenv("RAGTEST_MODE", "replay")
	t.Setenv("RAGTEST_BUDGET", "0")
	for _, c := range [][2]string{
		{"/api/chat", `{"question":"q"}`},
		{"/api/chat", `{"messages":[{"role":"user","content":"q"}]}`},
		{"/api/chat", `{"model":"m","session_id":"7","messages":[{"role":"user","content":"q"}]}`},
		{"/api/chat", `question=q`},
		{"/api/generate", `{"prompt":"q"}`},
		{"/api/v2/chat", `{"model":"m","user":"7","messages":[]}`},
		{"/api/messages", `{"messages":[{"role":"user","content":"q"}]}`},
		{"/survey/responses", `{"answers":[1]}`},
		{"/search/completions", `{"prompt":"fer"}`},
		{"/rerank", `{"query":"q","documents":["a"]}`},
		{"/interactions", `{"input":"q"}`},
		{"/model/rag/invoke", `{"input":"q"}`},
		{"/model/rag-v1.2/invoke", `{"input":"q"}`},
		{"/conversations/7/messages", `{"model":"m","text":"q"}`},
		{"/v1/models/rag:predict", `{"instances":[{"content":"q"}]}`},
		{"/api/pull", `{"model":"m"}`},
		{"/v1/responses/input_tokens", `{"model":"m","input":"q"}`},
	} {
		t.Run(c[0], func(t *testing.T) {
			r := newRig(t, failFirst(1, 500, "down"))
			assert.Equal(t, 500, r.post(service+c[0], c[1]).status, "a retry would hide the failure")
			assert.Equal(t, c[1], r.provider.Calls()[0].Text)
			assert.Equal(t, modelcall.Reading{Usage: modelcall.Usage{OtherRequests: 1}}, r.meter.Read())
		})
	}
}

func TestAServiceThatTakesAModelsRequestIsKnownByItsReply(t *testing.T) {
	for _, path := range []string{"/api/chat", "/v2/chat", "/messages", "/responses"} {
		for _, reply := range []string{
			`{"answer":"Noon.","model":"m","sources":[]}`, `{"message":{"role":"assistant","content":"Noon."}}`,
			"Noon.", events(`{"type":"text-delta","delta":"Noon."}`, "[DONE]"), `{"token":"No"}` + "\n" + `{"done":true}`,
			`{"text":"Noon.","model":"m","done":true}`, `{"response":"Noon.","done":true}`, `{"text":"Noon.","finish_reason":"stop","usage":{"input_tokens":3}}`,
			`{"model":"m","message":{"content":"Noon."},"done":true,"done_reason":"stop","sources":["a.md"]}`,
		} {
			r := newRig(t, fakeapi.Always(200, reply))
			for range 2 {
				assert.Equal(t, reply, r.ok(r.post(service+path, `{"model":"m","messages":[]}`)))
			}
			assert.Equal(t, modelcall.Usage{OtherRequests: 2}, r.meter.Read().Usage, path, reply)
			assert.Empty(t, r.files(), path, reply)
		}
	}
}

func TestARetryDoesNotHideTheFailureOfAService(t *testing.T) {
	bubble(t, "that takes a model's request", func(t *testing.T) {
		r := newRig(t, &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
			fakeapi.Send(w, []int{200, 500}[c.N%2], `{"text":"Noon."}`)
		}})
		assert.Equal(t, 500, r.post(service+"/api/chat", `{"model":"m","messages":[]}`).status)
		assert.Equal(t, modelcall.Usage{OtherRequests: r.calls()}, r.meter.Read().Usage)
	})
}

func TestThePlaceholderIsKnownUnderAnyName(t *testing.T) {
	for name, value := range map[string]string{
		"X-Gateway": api.PlaceholderKey, "X-Auth": "Token token=" + api.PlaceholderKey,
		"Authorization": "Basic " + base64.StdEncoding.EncodeToString([]byte("api:"+api.PlaceholderKey)),
	} {
		r := newRig(t, &fakeapi.Provider{})
		r.header.Set(name, value)
		assert.ErrorIs(t, r.ask("q").err, modelcall.ErrMiss, name)
		assert.Zero(t, r.calls())
	}
}

func TestOtherRequestsAreNamedWithoutTheirSecrets(t *testing.T) {
	r := newRig(t, fakeapi.Always(200, "{}"))
	for _, path := range []string{"/ask", "/ask?key=" + apiKey, "/hooks/T0K3N", "/models/m:countTokens", "/a", "/b", "/c", "/d"} {
		r.ok(r.post(service+path, "{}"))
	}
	assert.Equal(t, map[string]int{
		"POST bot.test …/ask": 2, "POST bot.test": 1, "POST bot.test …:countTokens": 1, "POST bot.test …/a": 1, "POST bot.test …/b": 1, "elsewhere": 2,
	}, r.rt.Close().Others)
}

func TestThePlaceholderIsNeverSent(t *testing.T) {
	for name, header := range map[string]http.Header{
		"as a key":         {"X-Api-Key": {api.PlaceholderKey}},
		"as Google's":      {"X-Goog-Api-Key": {api.PlaceholderKey}},
		"as an access key": {"Authorization": {"AWS4-HMAC-SHA256 Credential=" + api.PlaceholderKey + "/20261230/us-east-1/bedrock/aws4_request, Signature=5d672d79"}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, &fakeapi.Provider{})
			r.header = header
			assert.ErrorIs(t, r.do(r.ctx, http.MethodGet, base+"/models", "").err, modelcall.ErrMiss)
			assert.NoError(t, r.meter.Read().Blocked, "an SDK can do without a list")
			assert.ErrorIs(t, r.post(base+"/unknown", "{}").err, modelcall.ErrMiss)
			assert.ErrorIs(t, r.meter.Read().Blocked, modelcall.ErrMiss)
			assert.ErrorContains(t, r.ask("q").err, "PlaceholderKey")
			assert.Zero(t, r.calls())
		})
	}
}

func (r *rig) withPaths(typed ...string) *rig {
	paths, err := api.ParsePaths(typed)
	require.NoError(r.t, err)
	r.rt.Paths = paths
	return r
}

func TestAGatewaysRouteIsRecordedInAnyShape(t *testing.T) {
	for name, reply := range map[string]string{
		"JSON": `{"answer":"Noon."}`, "a list": `[[0.5,1]]`, "text": "Noon.\n", "bytes": "\x00\x01\xff",
		"events": events(`{"token":"No"}`, "on."), "lines": `{"token":"No"}` + "\n" + `{"token":"on."}` + "\n",
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t, fakeapi.Always(200, reply)).withPaths("llm/run/", "/other")
			assert.Equal(t, reply, r.ok(r.post(base+"/tenant-7/a/llm/run", `{"q":1}`)))
			assert.Equal(t, modelcall.Usage{Calls: 1, Unpriced: 1}, r.meter.Read().Usage)
			assert.NotContains(t, r.read(r.files()[0]), "tenant-7")

			t.Setenv("RAGTEST_MODE", "replay")
			later := r.rerun(&fakeapi.Provider{}).withPaths("/llm/run", "/other")
			assert.Equal(t, reply, later.ok(later.post("https://elsewhere.test/v1/tenant-7/a/llm/run?key=another", `{"q":1}`)))
			for _, path := range []string{"/tenant-7/b/llm/run", "/tenant-7/a/other", "/tenant-7/a/llm/run?size=b", "/projects/hr/tenant-7/a/llm/run"} {
				assert.ErrorIs(t, later.post(base+path, `{"q":1}`).err, modelcall.ErrMiss, "the path may name the model")
			}
		})
	}
}

func TestAGatewaysRouteIsPricedInAnyProvidersShape(t *testing.T) {
	t.Setenv("RAGTEST_PRICES", "m=1000000/2000000")
	for _, name := range []string{"OpenAI completions", "a stream from Vertex", "a Gemini stream", "an Ollama stream", "a Converse stream", "a Cohere stream"} {
		c := nativeCalls[name]
		r := newRig(t, c.provider(0)).withPaths("/run")
		r.ok(r.post(base+"/run", `{"model":"m"}`))
		assert.Equal(t, modelcall.Usage{Calls: 1, InputTokens: 7, OutputTokens: 3, CostUSD: 13}, r.meter.Read().Usage, name)
		assert.Len(t, r.files(), 1, name)
	}
}

func TestAGatewaysFaultsAreNotRecorded(t *testing.T) {
	for _, reply := range []string{"", "{}", `{"error":"no"}`, `{"answer":"No`, "<!DOCTYPE html><p>Sign in", events(messagesEvents[:2]...), ollamaPiece + "\n" + ollamaPiece} {
		r := newRig(t, fakeapi.Always(200, reply)).withPaths("/run")
		r.post(base+"/run", `{"model":"m"}`)
		assert.Empty(t, r.files(), reply)
	}
}

func TestPathsThatAreNoEndings(t *testing.T) {
	for _, typed := range []string{"", " / ", "https://gateway.test/run?key=" + apiKey, "/models/*/run", "/run?x=1"} {
		_, err := api.ParsePaths([]string{"/ok", typed})
		require.ErrorContains(t, err, "entry 2")
		assert.False(t, strings.Contains(err.Error(), apiKey))
	}
}
