package client_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/provider/client"
)

// parameters shows what a request holds besides its model and messages.
func parameters(r fakeapi.Call) string {
	var shown []string
	for _, name := range slices.Sorted(maps.Keys(r.Fields())) {
		switch name {
		case "model", "messages", "stream":
		case "response_format":
			var format struct{ Type string }
			_ = json.Unmarshal(r.Fields()[name], &format)
			shown = append(shown, format.Type)
		default:
			shown = append(shown, name+"="+strings.Trim(string(r.Fields()[name]), `"`))
		}
	}
	return strings.Join(shown, " ")
}

func TestProfiles(t *testing.T) {
	for want, models := range map[string]string{
		"max_tokens=500 temperature=0":                                  "gpt-4o-mini llama3.2:1b claude-haiku-4-5 o1x o3de-coder gpt-50 gemini-2.0-flash gemini-1.5-pro geminiish",
		"max_tokens=500 reasoning_effort=none temperature=0":            "gemini-2.5-flash-lite",
		"max_tokens=500 reasoning_effort=minimal temperature=0":         "gemini-3-flash-preview models/gemini-3.5-flash-lite google/gemini-3.6-flash",
		"max_tokens=500 reasoning_effort=low temperature=0":             "gemini-3.8-flash gemini-3.1-pro-preview gemini-flash-latest gemini-4-neon",
		"max_completion_tokens=500 reasoning_effort=none temperature=0": "gpt-6-luna openai/GPT-6-Luna gpt-6-luna-2026-09-01 gpt-6-sol gpt-5.1 gpt-6.1-terra",
		"max_completion_tokens=500 reasoning_effort=low":                "gpt-6-astra gpt-6.1-sol o1 o3-mini ft:o4-mini:org",
		"max_completion_tokens=500 reasoning_effort=minimal":            "gpt-5 gpt-5-nano",
	} {
		for model := range strings.FieldsSeq(models) {
			t.Setenv("RAGTEST_MODEL", model)
			server := fakeapi.Saying("hello")
			ctx, meter := modelcall.WithMeter(t.Context())
			_, err := client.Complete(ctx, client.Request{API: server.API(), User: "hi", Format: client.Plain})
			require.NoError(t, err, model)
			r := server.Calls()[0]
			assert.Equal(t, want, parameters(r), model)
			assert.Equal(t, `"`+model+`"`, string(r.Fields()["model"]))
			assert.Len(t, r.Messages(), 1, "an empty system message is left out")
			assert.Equal(t, strings.Contains(want, "temperature"), len(meter.Read().Warnings) == 0, model)
		}
	}
}

func TestExtraOverridesTheProfile(t *testing.T) {
	server := fakeapi.Saying("hello")
	_, err := client.Complete(t.Context(), client.Request{
		API: server.API(), Model: "gpt-6-luna", User: "hi", Format: client.Plain,
		Extra: map[string]json.RawMessage{"temperature": nil, "reasoning_effort": []byte(`"high"`), "max_tokens": []byte("9"), "provider": []byte(`{"x": true}`)},
	})
	require.NoError(t, err)
	assert.Equal(t, `max_tokens=9 provider={"x":true} reasoning_effort=high`, parameters(server.Calls()[0]))
}

func TestExtraThatSetsReasoningGetsNoOtherEffort(t *testing.T) {
	for _, c := range []struct{ model, field, value, want string }{
		{"gemini-3.8-flash", "reasoning_effort", `"high"`, "max_tokens=500 reasoning_effort=high temperature=0"},
		{"gemini-3.8-flash", "reasoning_effort", "", "max_tokens=500 temperature=0"},
		{"gemini-3.8-flash", "reasoning", `{"effort":"high"}`, `max_tokens=500 reasoning={"effort":"high"} temperature=0`},
		{"gemini-3.8-flash", "extra_body", `{"google":{"thinking_config":{}}}`, `extra_body={"google":{"thinking_config":{}}} max_tokens=500 temperature=0`},
		{"gemini-3.8-flash", "top_p", "1", "max_tokens=500 reasoning_effort=low temperature=0 top_p=1"},
		{"gpt-6.1-terra", "reasoning_effort", `"low"`, "max_completion_tokens=500 reasoning_effort=low"},
	} {
		extra := map[string]json.RawMessage{c.field: nil}
		if c.value != "" {
			extra[c.field] = []byte(c.value)
		}
		server := fakeapi.Saying("hello")
		_, err := client.Complete(t.Context(), client.Request{API: server.API(), Model: c.model, User: "hi", Format: client.Plain, Extra: extra})
		require.NoError(t, err)
		assert.Equal(t, c.want, parameters(server.Calls()[0]))
	}
}

// refusing answers 400 to a request that holds a key of refusals, with its value.
func refusing(refusals ...[2]string) *fakeapi.Provider {
	return &fakeapi.Provider{Script: func(w http.ResponseWriter, r fakeapi.Call) {
		for _, refusal := range refusals {
			if strings.Contains(r.Text, refusal[0]) {
				fakeapi.Send(w, http.StatusBadRequest, fmt.Sprintf(`{"error": {"message": %q}}`, refusal[1]))
				return
			}
		}
		fakeapi.Send(w, http.StatusOK, fakeapi.Completion("hello", "stop", ""))
	}}
}

func TestFallback(t *testing.T) {
	for name, c := range map[string]struct {
		model    string
		refusals [][2]string
		calls    int
		want     string
	}{
		"no schemas": {"m", [][2]string{{"json_schema", "This response_format type is unavailable"}}, 2, "max_tokens=500 json_object temperature=0"},
		"no formats": {"m", [][2]string{{"response_format", "Invalid argument"}}, 3, "max_tokens=500 temperature=0"},
		"alias of a reasoning model": {"m", [][2]string{
			{"max_tokens", "'max_tokens' is not supported. Use 'max_completion_tokens' instead."},
			{"temperature", "'temperature' does not support 0"},
		}, 3, "max_completion_tokens=500 json_schema"},
		"old server": {"gpt-6-luna", [][2]string{
			{"reasoning_effort", "Unknown field reasoning_effort"}, {"max_completion_tokens", "Unknown field max_completion_tokens"},
		}, 3, "max_tokens=500 json_schema temperature=0"},
	} {
		t.Run(name, func(t *testing.T) {
			server := refusing(c.refusals...)
			req := client.Request{API: server.API(), Model: c.model, User: "hi", Schema: json.RawMessage("{}")}
			for range 2 {
				reply, err := client.Complete(t.Context(), req)
				require.NoError(t, err)
				assert.Equal(t, "hello", reply.Text)
			}
			sent := server.Calls()
			require.Len(t, sent, c.calls+1, "the second completion must skip what was refused")
			assert.Equal(t, c.want, parameters(sent[c.calls]))
			assert.Empty(t, modelcall.Original(sent[0].Context(), nil))
			for _, r := range sent[1:] {
				assert.Equal(t, sent[0].Text, string(modelcall.Original(r.Context(), nil)), "a fallback is recorded as the first choice")
			}

			other := refusing()
			req.API = other.API()
			_, err := client.Complete(t.Context(), req)
			require.NoError(t, err)
			assert.Equal(t, sent[0].Text, other.Calls()[0].Text, "another server gets the first choice")
		})
	}
}

func TestFallbackFromAProfileThatIsNotRecorded(t *testing.T) {
	const gemini, recordedGemini = "gemini-3.6-flash", "max_tokens=500 json_schema temperature=0"
	const recordedTerra = "max_completion_tokens=500 reasoning_effort=low json_schema"
	for name, c := range map[string]struct {
		model          string
		refusal        [2]string
		calls          int
		sent, recorded string
	}{
		"the level":       {gemini, [2]string{"minimal", "Thinking level MINIMAL is not supported for this model."}, 2, recordedGemini, recordedGemini},
		"no reason given": {gemini, [2]string{"minimal", "Request contains an invalid argument."}, 4, recordedGemini, recordedGemini},
		"the schema": {
			gemini, [2]string{"json_schema", "Invalid value at 'generation_config.response_schema'"}, 2,
			"max_tokens=500 reasoning_effort=minimal json_object temperature=0", recordedGemini,
		},
		"no effort at all": {"gpt-6.1-terra", [2]string{"reasoning_effort", "Unknown field reasoning_effort"}, 3, "max_completion_tokens=500 json_schema", recordedTerra},
		"effort none":      {"gpt-6.1-terra", [2]string{"none", "'reasoning_effort' does not support 'none'"}, 2, recordedTerra, recordedTerra},
	} {
		server := refusing(c.refusal)
		for range 2 {
			_, err := client.Complete(t.Context(), client.Request{API: server.API(), Model: c.model, User: "hi", Schema: json.RawMessage("{}")})
			require.NoError(t, err, name)
		}
		sent := server.Calls()
		require.Len(t, sent, c.calls+1, name)
		assert.Equal(t, c.sent, parameters(sent[c.calls]), name)
		for _, r := range sent {
			assert.Equal(t, c.recorded, parameters(fakeapi.Call{Text: string(modelcall.Original(r.Context(), []byte(r.Text)))}), name)
		}
	}
}

func TestFallbackEnds(t *testing.T) {
	for _, c := range []struct {
		status  int
		message string
		extra   map[string]json.RawMessage
		calls   int
	}{
		{400, "The request exceeds the available context size", nil, 1},
		{400, "No such temperature", map[string]json.RawMessage{"temperature": []byte("0")}, 1},
		{400, "Bad response_format", map[string]json.RawMessage{"response_format": []byte(`"mine"`)}, 1},
		{400, "Neither max_tokens nor max_completion_tokens", nil, 2},
		{400, "No", nil, 3},
		{404, "No endpoint can handle these parameters", nil, 3},
		{401, "No", nil, 1},
		{429, "Too many response_format requests", nil, 1},
		{500, "No", nil, 1},
	} {
		server := fakeapi.Always(c.status, fmt.Sprintf(`{"error": {"message": %q}}`, c.message))
		for range 2 {
			_, err := client.Complete(t.Context(), client.Request{API: server.API(), Model: "m", User: "hi", Schema: json.RawMessage("{}"), Extra: c.extra})
			require.ErrorContains(t, err, c.message)
		}
		assert.Len(t, server.Calls(), 2*c.calls, "%d %s: a fallback that failed is not remembered", c.status, c.message)
	}
}

func TestReplies(t *testing.T) {
	complete := func(body string) (client.Reply, error) {
		return client.Complete(t.Context(), client.Request{API: fakeapi.Always(http.StatusOK, body).API(), User: "hi", Format: client.Plain})
	}
	for body, want := range map[string]string{
		`{"error": {"message": "Upstream died", "code": 502}}`: "the server answered 502: Upstream died",
		`{"choices": []}`: "no choices",
		`{"choices": [{"message": {"content": "x"}, "finish_reason": "error", "error": {"message": "Midway"}}]}`: "Midway",
		`{"choices": [{"message": {"content": "x"}, "error": {"message": "Midway"}}]}`:                           "Midway",
		`{"choices": [{"message": {"content": [{"type": "refusal", "refusal": "Not this"}]}}]}`:                  "Not this",
		fakeapi.Completion("x", "error", ""):                                                                     "gave up",
		fakeapi.Completion("x", "content_filter", ""):                                                            "content filter",
		fakeapi.Completion("x", "stop", "Never"):                                                                 "refused: Never",
	} {
		_, err := complete(body)
		assert.ErrorContains(t, err, want)
	}
	for body, want := range map[string]string{
		`{"choices": [{"message": {"content": [{"type": "thinking", "text": "hm"}, {"type": "text", "text": "a"}, {"type": "text", "text": "b"}]}}]}`: "ab",
		`{"error": null, "choices": [{"message": {"content": null, "reasoning_content": "hm"}}]}`:                                                     "",
		fakeapi.Completion("Your key is "+fakeapi.Key, "stop", ""):                                                                                    "Your key is [redacted]",
	} {
		reply, err := complete(body)
		require.NoError(t, err)
		assert.Equal(t, client.Reply{Text: want}, reply)
	}
}
