package transport_test

import (
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// provider answers the call, after a rate limit for the first few tries.
func (c nativeCall) provider(limited int) *fakeapi.Provider {
	return &fakeapi.Provider{Script: func(w http.ResponseWriter, call fakeapi.Call) {
		if call.N <= limited {
			fakeapi.Send(w, http.StatusTooManyRequests, `{"message":"slow down"}`)
			return
		}
		fakeapi.Send(w, http.StatusOK, c.reply, c.header...)
	}}
}

func (r *rig) withKey(key string) *rig {
	r.header.Set("Authorization", "Bearer "+key)
	return r
}

func atGateway(address string) string {
	u, _ := url.Parse(address)
	return "https://gateway.test/team" + u.RequestURI()
}

func TestEveryAPIIsRetriedPricedRecordedAndReplayed(t *testing.T) {
	t.Setenv("RAGTEST_PRICES", "m=1000000/2000000, acme.m=1000000/2000000")
	for name, c := range nativeCalls {
		for where, address := range map[string]string{"at the provider": c.url, "at a gateway": atGateway(c.url)} {
			bubble(t, name+" "+where, func(t *testing.T) {
				r := newRig(t, c.provider(1)).withKey(apiKey)
				assert.Equal(t, c.reply, r.ok(r.post(address, c.request)))
				assert.Equal(t, c.request, r.provider.Calls()[1].Text)
				assert.Equal(t, modelcall.Usage{Calls: 1, InputTokens: 7, OutputTokens: c.output, CostUSD: float64(7 + 2*c.output)}, r.meter.Read().Usage)
				assert.Empty(t, r.warnings())
				require.Len(t, r.files(), 1)
				assert.NotRegexp(t, `sk-made|acme-prod|europe-west4|eu-west-1|gateway`, r.read(r.files()[0]))

				later := r.rerun(&fakeapi.Provider{})
				replayed := later.post(strings.NewReplacer("acme-prod", "ci", "europe-west4", "us-east1", "eu-west-1", "us-east-1").Replace(c.url), c.request)
				assert.Equal(t, c.reply, later.ok(replayed))
				assert.Contains(t, []string{c.contentType, "application/json"}, replayed.header.Get("Content-Type"))
				assert.Equal(t, c.contentType == "", replayed.header.Get("Content-Type") == "application/json")
				assert.Equal(t, modelcall.Usage{Replayed: 1}, later.meter.Read().Usage)

				assert.ErrorIs(t, later.post(c.url, strings.Replace(c.request, "QUESTION", "another", 1)).err, modelcall.ErrMiss)
				assert.Zero(t, later.calls())
			})
		}
	}
}

func TestNoAPIGetsPastReplayABudgetOrThePlaceholder(t *testing.T) {
	t.Setenv("RAGTEST_PRICES", "m=1/1, acme.m=1/1")
	for _, guard := range []struct {
		name, variable, value, key string
		want                       error
	}{
		{"replay", "RAGTEST_MODE", "replay", apiKey, modelcall.ErrMiss},
		{"a budget", "RAGTEST_BUDGET", "0", apiKey, modelcall.ErrBudget},
		{"the placeholder", "RAGTEST_MODE", "refresh", api.PlaceholderKey, modelcall.ErrMiss},
	} {
		for name, c := range nativeCalls {
			t.Run(name+" under "+guard.name, func(t *testing.T) {
				t.Setenv(guard.variable, guard.value)
				r := newRig(t, c.provider(0)).withKey(guard.key)
				assert.ErrorIs(t, r.post(atGateway(c.url), c.request).err, guard.want)
				assert.ErrorIs(t, r.meter.Read().Blocked, guard.want)
				assert.Zero(t, r.calls())
			})
		}
	}
}

func TestEveryAPIsTokenLimitBoundsItsCall(t *testing.T) {
	t.Setenv("RAGTEST_PRICES", "m=0/1000000, acme.m=0/1000000")
	for name, c := range nativeCalls {
		t.Run(name, func(t *testing.T) {
			t.Setenv("RAGTEST_BUDGET", "9")
			r := newRig(t, c.provider(0)).withKey(apiKey)
			if err := r.post(c.url, c.request).err; strings.Contains(c.request, ":9") {
				assert.NoError(t, err)
			} else if c.output > 0 {
				assert.ErrorIs(t, err, modelcall.ErrBudget)
			}
		})
	}
}

func TestAStreamThatBreaksOffIsNotRecorded(t *testing.T) {
	for name, c := range nativeCalls {
		if c.contentType == "" {
			continue
		}
		t.Run(name, func(t *testing.T) {
			whole := c.reply
			for cut := 0; cut < len(whole)*6/10; cut += 7 {
				c.reply = whole[:cut]
				if strings.Contains(c.reply, "stopReason") { // only the counts are missing
					break
				}
				r := newRig(t, c.provider(0)).withKey(apiKey)
				assert.Equal(t, c.reply, r.ok(r.post(c.url, c.request)))
				require.Empty(t, r.files(), "%q", c.reply)
			}
		})
	}
}

func TestRepliesThatAreNoAnswerAreNotRecorded(t *testing.T) {
	const cut, refusal, failure = "token limit before any text", "is a refusal", "is an error"
	for name, c := range map[string]struct{ call, reply, why string }{
		"a blocked prompt":          {"Gemini", `{"promptFeedback":{"blockReason":"OTHER"}}`, refusal},
		"a recitation":              {"Gemini", strings.Replace(geminiReply, "STOP", "RECITATION", 1), refusal},
		"a new kind of block":       {"a Gemini stream", events(geminiPiece, strings.Replace(geminiReply, "STOP", "MODEL_ARMOR", 1)), refusal},
		"a block, by its number":    {"Gemini", strings.Replace(geminiReply, `"STOP"`, "4", 1), refusal},
		"a guardrail under invoke":  {"a Titan embedding", `{"outputText":"No.","amazon-bedrock-guardrailAction":"INTERVENED"}`, refusal},
		"Titan's filter":            {"a Titan embedding", `{"results":[{"outputText":"No.","completionReason":"CONTENT_FILTERED"}]}`, refusal},
		"a bad tool call":           {"Gemini", `{"candidates":[{"finishReason":"MALFORMED_FUNCTION_CALL"}]}`, failure},
		"only thought":              {"Gemini", `{"candidates":[{"content":{"parts":[{"text":"Hm","thought":true}]},"finishReason":"MAX_TOKENS"}]}`, cut},
		"no candidates":             {"Gemini", `{"modelVersion":"m"}`, "holds no answer"},
		"a queued interaction":      {"an interaction", `{"model":"m","status":"in_progress"}`, "is unfinished"},
		"Ollama's thought":          {"Ollama", `{"model":"m","message":{"content":"","thinking":"Hm"},"done":true,"done_reason":"length"}`, cut},
		"a guardrail":               {"Converse", `{"output":{"message":{"content":[{"text":"No."}]}},"stopReason":"guardrail_intervened"}`, refusal},
		"Converse's thought":        {"Converse", `{"output":{"message":{"content":[{"reasoningContent":{}}]}},"stopReason":"max_tokens"}`, cut},
		"Cohere's error":            {"Cohere", `{"finish_reason":"ERROR","message":{}}`, failure},
		"Anthropic's thought":       {"Anthropic", `{"content":[{"type":"thinking","thinking":"Hm"}],"stop_reason":"max_tokens"}`, cut},
		"the same, from Bedrock":    {"a stream from Bedrock", chunks(messagesEvents[0], `{"delta":{"stop_reason":"max_tokens"}}`, messagesEvents[3]), cut},
		"reasoning in Responses":    {"Responses", `{"status":"incomplete","incomplete_details":{"reason":"max_output_tokens"},"output":[{"type":"reasoning","content":[{"type":"reasoning_text","text":"Hm"}]}]}`, cut},
		"Gemini's filter, as chat":  {"chat", `{"choices":[{"message":{"content":"Half a"},"finish_reason":"content_filter: RECITATION"}]}`, refusal},
		"a summary of the thinking": {"Responses", events(`{"type":"response.reasoning_summary_text.done","text":"Hm"}`, `{"type":"response.incomplete","response":{"incomplete_details":{"reason":"max_output_tokens"}}}`), cut},
	} {
		t.Run(name, func(t *testing.T) {
			call, ok := nativeCalls[c.call]
			if !ok {
				call = nativeCall{url: map[string]string{"Responses": base + "/responses", "chat": chatURL}[c.call], request: messagesRequest}
			}
			r := newRig(t, fakeapi.Always(200, c.reply)).withKey(apiKey)
			assert.Equal(t, c.reply, r.ok(r.post(call.url, call.request)))
			assert.Empty(t, r.files())
			assert.Contains(t, r.warnings(), c.why)
		})
	}
}

func TestACutReplyWithTextOrAToolCallIsRecorded(t *testing.T) {
	for reply, path := range map[string]string{
		`{"content":[{"type":"text","text":"No"}],"stop_reason":"max_tokens"}`:                                                               "/messages",
		`{"content":[{"type":"tool_use"}],"stop_reason":"max_tokens"}`:                                                                       "/messages",
		`{"incomplete_details":{"reason":"max_output_tokens"},"output":[{"type":"message","content":[{"type":"output_text","text":"No"}]}]}`: "/responses",
		`{"incomplete_details":{"reason":"max_output_tokens"},"output":[{"type":"function_call"}]}`:                                          "/responses",
	} {
		r := newRig(t, fakeapi.Always(200, reply))
		r.ok(r.post(base+path, messagesRequest))
		assert.Len(t, r.files(), 1, reply)
	}
}

func TestFailuresOfNativeAPIs(t *testing.T) {
	for name, c := range map[string]struct {
		call   string
		status int
		body   string
		header []string
		wait   time.Duration // at least, before a try that succeeds
		fatal  error
	}{
		"Gemini names a wait":              {call: "Gemini", status: 429, wait: 34 * time.Second, body: `{"error":{"code":429,"details":[{"@type":"Help"},{"retryDelay":"34s"}]}}`},
		"an error in a Gemini stream":      {call: "a Gemini stream", status: 200, wait: 1, body: events(geminiPiece, `{"error":{"code":503,"message":"busy"}}`)},
		"an exception in a Bedrock stream": {call: "a Converse stream", status: 200, wait: 1, body: frame(":exception-type", "throttlingException", `{"message":"busy"}`)},
		"OpenRouter's calls in flight": {
			call: "OpenAI completions", status: 402, header: []string{"Retry-After", "20"}, wait: 20 * time.Second,
			body: `{"error":{"code":402,"message":"This would exceed your credits.","metadata":{"reason":"in_flight_budget_exhausted"}}}`,
		},
		"OpenRouter's credit": {call: "OpenAI completions", status: 402, fatal: modelcall.ErrFatal, body: `{"error":{"code":402,"message":"Insufficient credits"}}`},
		"Anthropic's spend cap": {
			call: "Anthropic", status: 400, fatal: modelcall.ErrFatal,
			body: `{"type":"error","error":{"type":"invalid_request_error","message":"You have reached your specified API usage limits."}}`,
		},
		"a model that Ollama lacks":  {call: "Ollama", status: 404, fatal: modelcall.ErrUnknownModel, body: `{"error":"model 'm' not found"}`},
		"a model that Bedrock lacks": {call: "Converse", status: 400, fatal: modelcall.ErrUnknownModel, body: `{"message":"The provided model identifier is invalid."}`},
		"a key that Cohere refuses":  {call: "Cohere", status: 498, fatal: modelcall.ErrFatal, body: `{"message":"invalid token"}`},
	} {
		bubble(t, name, func(t *testing.T) {
			call, start := nativeCalls[c.call], time.Now()
			r := newRig(t, &fakeapi.Provider{Script: func(w http.ResponseWriter, received fakeapi.Call) {
				if received.N > 1 {
					fakeapi.Send(w, 200, call.reply)
					return
				}
				fakeapi.Send(w, c.status, c.body, c.header...)
			}}).withKey(apiKey)
			got := r.post(call.url, call.request)
			if c.fatal == nil {
				assert.Equal(t, call.reply, r.ok(got))
				assert.GreaterOrEqual(t, time.Since(start), c.wait)
				return
			}
			assert.ErrorIs(t, got.err, c.fatal)
			assert.ErrorIs(t, r.post(call.url, call.request).err, c.fatal)
			assert.Equal(t, 1, r.calls())
		})
	}
}

func TestAnErrorLineFromOllamaIsPassedOnAndNotRecorded(t *testing.T) {
	reply := ollamaPiece + "\n" + `{"error":"out of memory"}` + "\n"
	r := newRig(t, fakeapi.Always(200, reply))
	assert.Equal(t, reply, r.ok(r.post(base+"/api/chat", ollamaRequest)))
	assert.Empty(t, r.files())
}

func TestTheModelInAPathIsPartOfTheKey(t *testing.T) {
	const arn = "arn%3Aaws%3Abedrock%3Aeu-west-1%3A123456789012%3A"
	for name, c := range map[string]struct {
		call, recorded, asked string
		same                  bool
	}{
		"two models":           {"Gemini", "/models/a:generateContent", "/models/b:generateContent", false},
		"a tuned model":        {"Gemini", "/models/a:generateContent", "/tunedModels/a:generateContent", false},
		"two on Bedrock":       {"Converse", "/model/acme.a-v1%3A0/converse", "/model/acme.a-v2%3A0/converse", false},
		"two profiles":         {"Converse", "/model/" + arn + "application-inference-profile%2Fa/converse", "/model/" + arn + "application-inference-profile%2Fb/converse", false},
		"an ARN and its model": {"Converse", "/model/" + arn + "inference-profile%2Feu.acme.a-v1%3A0/converse", "/model/us.acme.a-v1%3A0/converse", true},
	} {
		t.Run(name, func(t *testing.T) {
			call := nativeCalls[c.call]
			r := newRig(t, call.provider(0))
			r.ok(r.post(base+c.recorded, call.request))
			assert.NotRegexp(t, `eu-west-1|123456789012|eu\.`, r.read(r.files()[0]))
			r.ok(r.post(base+c.asked, call.request))
			assert.Equal(t, c.same, r.calls() == 1)
		})
	}
}

func TestAStreamWithNumbersForNamesIsRecorded(t *testing.T) {
	r := newRig(t, fakeapi.Always(200, "["+geminiPiece+","+strings.Replace(geminiReply, `"STOP"`, "1", 1)+"]"))
	r.ok(r.post(base+"/models/m:streamGenerateContent?$alt=json%3Benum-encoding=int", geminiRequest))
	assert.Len(t, r.files(), 1)
}

func TestAGuardrailInAHeaderIsPartOfTheKey(t *testing.T) {
	call := nativeCalls["Anthropic on Bedrock"]
	r := newRig(t, call.provider(0)).withKey(apiKey)
	for _, guardrail := range []string{"", "g1", "arn:aws:bedrock:eu-west-1:123456789012:guardrail/g1"} {
		r.header.Set("X-Amzn-Bedrock-GuardrailIdentifier", guardrail)
		r.ok(r.post(call.url, call.request))
	}
	assert.Equal(t, 2, r.calls())
}

func TestAnAccountInAChatsModelStaysOutOfTheRecording(t *testing.T) {
	model := func(account string) string {
		return "arn:aws:bedrock:eu-west-1:" + account + ":application-inference-profile/p"
	}
	r := newRig(t, fakeapi.Always(200, fakeapi.Chat(model("123456789012"), "Noon.")))
	for _, account := range []string{"123456789012", "210987654321"} {
		r.ok(r.post(chatURL, `{"model":"`+model(account)+`","messages":[]}`))
	}
	require.Equal(t, 1, r.calls())
	assert.NotRegexp(t, "eu-west-1|123456789012", r.read(r.files()[0]))
}

func TestAProjectInABodyStaysOutOfTheRecording(t *testing.T) {
	request := func(project string) string {
		return `{"cachedContent":"projects/` + project + `/locations/asia-east1/cachedContents/7","contents":[{"parts":[{"text":"projects/p/locations/l/x"}]}]}`
	}
	r := newRig(t, nativeCalls["Gemini"].provider(0))
	r.ok(r.post(base+"/models/m:generateContent", request("acme-prod")))
	r.ok(r.post(base+"/models/m:generateContent", request("ci")))
	require.Equal(t, 1, r.calls())
	assert.Equal(t, request("acme-prod"), r.provider.Calls()[0].Text)
	assert.NotRegexp(t, "acme-prod|asia-east1", r.read(r.files()[0]))
	assert.Contains(t, r.read(r.files()[0]), "projects/p/locations/l/x", "a prompt is the user's own")
}
