package client_test

import (
	"context"
	"crypto/tls"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/client"
	"github.com/ragtest/ragtest/internal/provider/record"
	"github.com/ragtest/ragtest/internal/provider/transport"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// A route is a config that reaches network, in memory.
type route func(t *testing.T, network http.RoundTripper) openai.ClientConfig

var routes = map[string]route{"plain": plain, "recording": recording}

func plain(_ *testing.T, network http.RoundTripper) openai.ClientConfig {
	config := openai.DefaultConfig(fakeapi.Key)
	config.BaseURL, config.HTTPClient = "https://models.test/v1", &http.Client{Transport: network}
	return config
}

func recording(t *testing.T, network http.RoundTripper) openai.ClientConfig {
	rt := transport.New(network, record.NewFolder(t.TempDir(), "TestBot"), new(transport.Shared))
	t.Cleanup(func() { rt.Close() })
	return plain(t, rt)
}

// askForSchema makes a request that has two formats to fall back on.
func askForSchema(t *testing.T, config openai.ClientConfig) (client.Reply, error) {
	return client.Complete(t.Context(), client.Request{API: config, Model: "m", User: "hi", Schema: json.RawMessage("{}")})
}

const geminiBadKey = `[{"error":{"code":400,"message":"API key not valid. Please pass a valid API key.","status":"INVALID_ARGUMENT"}}]`

func TestBothRoutesAgreeOnAFatalReply(t *testing.T) {
	const badKey, noCredit, noModel, noPath = "refused the API key", "no credit left", `has no model "m"`, "has no /v1/"
	for name, c := range map[string]struct {
		status     int
		body, want string
	}{
		"401":                       {401, `{}`, badKey},
		"403":                       {403, `<html>`, badKey},
		"Gemini's bad key":          {400, geminiBadKey, badKey},
		"Gemini's expired key":      {400, `[{"error":{"message":"API key expired."}}]`, badKey},
		"a bad key by code":         {400, `{"error":{"code":"invalid_api_key"}}`, badKey},
		"a bad key by type":         {400, `{"error":{"type":"authentication_error"}}`, badKey},
		"a bad key by a gateway":    {500, `{"error":{"message":"upstream: invalid_api_key"}}`, badKey},
		"401 inside a 200":          {200, `{"error":{"code":401}}`, badKey},
		"402":                       {402, `{}`, noCredit},
		"402 inside a choice":       {200, `{"choices":[{"error":{"code":402}}]}`, noCredit},
		"quota by type":             {429, `{"error":{"type":"insufficient_quota","code":null}}`, noCredit},
		"quota by a gateway":        {429, `{"error":{"message":{"code":"insufficient_quota"}}}`, noCredit},
		"a spend limit":             {429, `{"error":{"code":"project_spend_limit_exceeded"}}`, noCredit},
		"an exhausted balance":      {429, `{"error":"credit_balance_exhausted"}`, noCredit},
		"billing by code":           {400, `{"error":{"code":"billing_hard_limit_reached"}}`, noCredit},
		"Anthropic's low balance":   {400, `{"type":"error","error":{"message":"Your credit balance is too low"}}`, noCredit},
		"an unknown model":          {404, `{"error":{"code":"model_not_found"}}`, noModel},
		"the model as a parameter":  {404, `{"error":{"code":"model_not_found","message":"Check the parameter"}}`, noModel},
		"the model in param":        {404, `{"error":{"message":"Not found","param":"model"}}`, noModel},
		"a model by a gateway":      {500, `upstream: model_not_found`, noModel},
		"a model not pulled":        {404, `{"error":"model 'm' not found"}`, noModel},
		"a model in a 404":          {404, `{"error":{"message":"No endpoints for this model"}}`, noModel},
		"an invalid model":          {400, `{"error":{"message":"m is not a valid model ID"}}`, noModel},
		"vLLM's error inside a 200": {200, `{"object":"error","message":"The model does not exist","code":404}`, noModel},
		"an unknown deployment":     {404, `{"error":{"code":"DeploymentNotFound"}}`, noModel},
		"a retired deployment":      {410, `{"error":{"code":"ModelDeprecated"}}`, noModel},
		"a wrong base URL":          {404, `404 page not found`, noPath},
		"a redirect":                {307, ``, "redirects to /elsewhere"},
	} {
		t.Run(name, func(t *testing.T) {
			var texts []string
			for name, route := range routes {
				p := fakeapi.Always(c.status, c.body, "Location", "/elsewhere", "X-Should-Retry", "true")
				_, err := askForSchema(t, route(t, p))
				require.ErrorIs(t, err, modelcall.ErrFatal, name)
				assert.Equal(t, c.want == noModel, errors.Is(err, modelcall.ErrUnknownModel), name)
				assert.ErrorContains(t, err, c.want, name)
				assert.Len(t, p.Calls(), 1, name)
				texts = append(texts, err.Error())

				_, err = client.Embed(t.Context(), route(t, p), openai.EmbeddingRequest{Model: "m", Input: "hi"})
				assert.ErrorIs(t, err, modelcall.ErrFatal, name)
				assert.Len(t, p.Calls(), 2, name)
			}
			assert.Equal(t, texts[0], texts[1])
		})
	}
}

func TestBothRoutesAgreeOnAnyOtherFailure(t *testing.T) {
	for name, c := range map[string]struct {
		sent            int
		body            string
		status          int
		plain, recorded int // requests: only the recording route retries
	}{
		"408":                      {408, `{}`, 408, 1, 4},
		"409":                      {409, `{}`, 409, 1, 4},
		"500":                      {500, `{}`, 500, 1, 4},
		"a web page":               {502, `<html>`, 502, 1, 4},
		"Anthropic's overload":     {529, `{"error":{"type":"overloaded_error"}}`, 529, 1, 4},
		"502 inside a 200":         {200, `{"error":{"code":502}}`, 502, 1, 4},
		"an overload inside a 200": {200, `{"error":{"type":"overloaded_error"}}`, 503, 1, 4},
		"Gemini's rate limit":      {429, `[{"error":{"code":429,"message":"Check your plan and billing details"}}]`, 429, 1, 5},
		"one flagged input":        {403, `{"error":{"message":"Your input was flagged"}}`, 403, 1, 1},
		"a long prompt":            {400, `{"error":{"code":"context_length_exceeded"}}`, 400, 1, 1},
		"a refused format":         {422, `{"detail":[{"loc":["body","response_format"]}]}`, 422, 3, 3},
		"400 inside a 200":         {200, `{"error":{"code":400,"message":"No"}}`, 400, 3, 3},
		"a missing feature":        {404, `{"error":{"message":"No endpoints found that can handle the requested parameters"}}`, 404, 3, 3},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				var texts []string
				for name, requests := range map[string]int{"plain": c.plain, "recording": c.recorded} {
					p := fakeapi.Always(c.sent, c.body, "Retry-After", "30")
					_, err := askForSchema(t, routes[name](t, p))
					var failure *api.Failure
					require.ErrorAs(t, err, &failure, name)
					assert.Equal(t, c.status, failure.Status, name)
					assert.NotErrorIs(t, err, modelcall.ErrFatal, name)
					assert.Len(t, p.Calls(), requests, name)
					texts = append(texts, err.Error())
				}
				assert.Equal(t, texts[0], texts[1])
			})
		})
	}
}

func TestBothRoutesStopAtABadCertificate(t *testing.T) {
	for name, route := range routes {
		_, err := askForSchema(t, route(t, fakeapi.Func(func(*http.Request) (*http.Response, error) {
			return nil, &tls.CertificateVerificationError{Err: errors.New("expired")}
		})))
		require.ErrorIs(t, err, modelcall.ErrFatal, name)
		assert.Equal(t, 1, strings.Count(err.Error(), "cannot reach models.test"), name)
	}
}

func TestABadKeyStopsASuiteOnBothRoutes(t *testing.T) {
	system := evaltest.SystemFunc(func(context.Context, string) (string, []string, error) { return "a", []string{"c"}, nil })
	for name, route := range routes {
		for _, concurrency := range []int{1, 4} {
			synctest.Test(t, func(t *testing.T) {
				p := &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
					c.Sleep(time.Second)
					fakeapi.Send(w, http.StatusBadRequest, geminiBadKey)
				}}
				suite := evaltest.Suite{Judge: judge.LLM{API: route(t, p), Model: "m"}, Concurrency: concurrency}
				for i := range 20 {
					suite.Pairs = append(suite.Pairs, golden.Pair{ID: fmt.Sprint(i), Question: fmt.Sprint("q", i), ExpectedAnswer: "a"})
				}
				_, err := suite.Evaluate(t.Context(), system)
				assert.ErrorIs(t, err, modelcall.ErrFatal, name)
				assert.Len(t, p.Calls(), concurrency, "%s: only those already in flight", name)
			})
		}
	}
}

func TestBothRoutesHideAKeyWhereverItIs(t *testing.T) {
	const key, head, tail = `made up/"key+0123456789`, "made", "0123456789"
	for carrier, put := range map[string]func(*testing.T, *openai.ClientConfig){
		"a bearer token": func(_ *testing.T, c *openai.ClientConfig) {
			given := *c
			*c = openai.DefaultConfig(key)
			c.BaseURL, c.HTTPClient = given.BaseURL, given.HTTPClient
		},
		"a password": func(_ *testing.T, c *openai.ClientConfig) {
			c.BaseURL = "https://" + url.UserPassword("me", key).String() + "@models.test/v1"
		},
		"a query value of any name": func(_ *testing.T, c *openai.ClientConfig) {
			c.BaseURL = "https://models.test/chat/completions?code=" + url.QueryEscape(key)
		},
		"the environment": func(t *testing.T, _ *openai.ClientConfig) { t.Setenv("ANTHROPIC_API_KEY", key) },
	} {
		quoted, _ := json.Marshal(key)
		escaped := strings.Trim(string(quoted), `"`)
		echo := strings.Join([]string{escaped, strings.ReplaceAll(escaped, "/", `\/`), strings.ReplaceAll(escaped, "/", `\u002f`), url.QueryEscape(key)}, " ")
		for name, route := range routes {
			t.Run(carrier+" on the "+name+" route", func(t *testing.T) {
				for i, p := range []*fakeapi.Provider{
					fakeapi.Always(200, `{"choices":[{"message":{"content":"`+echo+`"}}]}`),
					fakeapi.Always(200, `{"error":{"message":"`+echo+`"}}`),
					fakeapi.Always(400, `{"error":{"message":"`+echo+`"}}`),
					fakeapi.Always(401, `{"error":{"message":"`+echo+`"}}`),
					fakeapi.Always(302, "", "Location", "/?k="+url.QueryEscape(key)),
				} {
					config := route(t, p)
					put(t, &config)
					reply, err := askForSchema(t, config)
					seen := fmt.Sprintf("%s %v %#v", reply.Text, err, err)
					assert.Contains(t, seen, "[redacted]")
					assert.NotContains(t, seen, tail)
					// A recording takes the first word of a header for its scheme.
					if recorded := i == 0 && name == "recording"; !recorded || carrier != "a bearer token" {
						assert.NotContains(t, seen, head)
					}
				}
			})
		}
	}
}

func TestAPlaceholderKeyHidesNoRefusal(t *testing.T) {
	server := refusing([2]string{`"max_tokens"`, "Use max_completion_tokens, not max_tokens"})
	config := openai.DefaultConfig("token")
	config.BaseURL, config.HTTPClient = server.API().BaseURL, server
	_, err := askForSchema(t, config)
	require.NoError(t, err)
}

func TestAPlainClientLeavesAShortKeyInAnAnswer(t *testing.T) {
	config := openai.DefaultConfig("lm-studio")
	config.BaseURL, config.HTTPClient = "http://127.0.0.1/v1", fakeapi.Saying("Start lm-studio.")
	reply, err := askForSchema(t, config)
	require.NoError(t, err)
	assert.Equal(t, "Start lm-studio.", reply.Text)
}

func TestAnAnswerOutranksAnOddLabel(t *testing.T) {
	for _, body := range []string{
		fakeapi.Completion("hi", "failed", ""),
		fakeapi.Completion("hi", "CANCELLED", ""),
		`{"object":"error","choices":[{"message":{"content":"hi"}}]}`,
		`{"type":"error","choices":[{"message":{"content":"hi"}}]}`,
		`{"choices":[{"message":{"content":"hi"}},{"error":{"message":"No second choice"}}]}`,
		`{"status":"error","choices":[{"message":{"content":"hi"},"finish_reason":"stop"}]}`,
	} {
		for name, route := range routes {
			reply, err := askForSchema(t, route(t, fakeapi.Always(200, body)))
			require.NoError(t, err, "%s: %s", name, body)
			assert.Equal(t, "hi", reply.Text)
		}
	}
}

func TestAFallbackFindsItsFieldInAnErrorOfAnyShape(t *testing.T) {
	p := &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
		if c.Fields()["temperature"] != nil {
			fakeapi.Send(w, http.StatusBadRequest, `{"detail":"Unsupported","field":"temperature"}`)
		}
	}}
	_, err := askForSchema(t, p.API())
	require.NoError(t, err)
	assert.Len(t, p.Calls(), 2)
}
