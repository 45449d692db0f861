package client_test

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/provider/client"
)

func run(t *testing.T, api openai.ClientConfig) error {
	_, err := client.Complete(t.Context(), client.Request{API: api, Model: "m", User: "hi", Format: client.Plain})
	return err
}

func TestFailures(t *testing.T) {
	const key = fakeapi.Key
	for _, c := range []struct {
		status     int
		body, want string
		fatal      bool
	}{
		{401, `{"error": {"message": "Bad key ` + key + `"}}`, "refused the API key (401: Bad key [redacted])", true},
		{402, `{"error": {"message": "Pay up", "code": 402}}`, "Pay up", true},
		{429, `{"error": {"message": "No credit", "type": "insufficient_quota", "code": null}}`, "No credit", true},
		{429, `{"error": {"message": "Slow down"}}`, "Slow down", false},
		{404, `{"error": {"message": "model 'm' not found"}}`, "RAGTEST_MODEL", true},
		{410, `{"error": {"message": "The model associated with the deployment is deprecated"}}`, "RAGTEST_MODEL", true},
		{404, `404 page not found`, "page not found", true},
		{400, `[{"error": {"message": "In an array"}}]`, "answered 400: In an array", false},
		{400, `{"error": "A string"}`, "answered 400: A string", false},
		{400, `{"object": "error", "message": "At the top"}`, "answered 400: At the top", false},
		{500, `{"detail": "` + strings.ReplaceAll(key, "/", `\/`) + `"}`, "[redacted]", false},
		{502, "<html>\x1b[2J\n::error " + strings.Repeat("x", 370) + key + strings.Repeat("y", 1<<20), `<html>\x1b[2J ::error`, false},
		{200, "<html>" + key, "not what an OpenAI-compatible server sends: <html>[redacted]", false},
		{200, "", "empty body", false},
		{200, strings.Repeat(" ", 16<<20+1), "larger than the limit of 16 MiB", false},
	} {
		err := run(t, fakeapi.Always(c.status, c.body).API())
		require.ErrorContains(t, err, c.want)
		assert.Equal(t, c.fatal, errors.Is(err, modelcall.ErrFatal), c.want)
		assert.NotContains(t, fmt.Sprintf("%v %#v", err, err), key[:6])
		assert.Less(t, len(err.Error()), 600)
	}
}

func TestTransportErrorsKeepTheirWordsAndIdentity(t *testing.T) {
	api := openai.DefaultConfig(fakeapi.Key)
	for _, sentinel := range []error{modelcall.ErrMiss, modelcall.ErrBudget, modelcall.ErrFatal} {
		for said, want := range map[string]string{"why": "why", fakeapi.Key: "[redacted]", "in-the-query": "[redacted]"} {
			api.BaseURL = "http://127.0.0.1/v1?key=in-the-query"
			api.HTTPClient = &http.Client{Transport: fakeapi.Func(func(*http.Request) (*http.Response, error) {
				return nil, fmt.Errorf("%w: %s", sentinel, said)
			})}
			err := run(t, api)
			require.ErrorIs(t, err, sentinel)
			require.EqualError(t, err, sentinel.Error()+": "+want)
		}
	}
}

func TestBadConfig(t *testing.T) {
	require.ErrorContains(t, run(t, openai.ClientConfig{}), "has no endpoint")
	err := run(t, openai.ClientConfig{BaseURL: "http://user:secret@127.0.0.1:port"})
	require.ErrorIs(t, err, modelcall.ErrFatal)
	assert.NotContains(t, err.Error(), "secret")
}

func TestPlainClients(t *testing.T) {
	p := &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
		if strings.HasPrefix(c.URL.Path, "/moved") {
			http.Redirect(w, c.Request, "/elsewhere", http.StatusTemporaryRedirect)
		}
	}}
	server := httptest.NewServer(p)
	defer server.Close()

	err := run(t, openai.DefaultAzureConfig(fakeapi.Key, server.URL+"/moved"))
	require.ErrorIs(t, err, modelcall.ErrFatal)
	require.ErrorContains(t, err, "redirects to /elsewhere")
	require.Len(t, p.Calls(), 1)

	require.NoError(t, run(t, openai.DefaultAnthropicConfig(fakeapi.Key, server.URL)))
	assert.Equal(t, "Bearer "+fakeapi.Key, p.Calls()[1].Header.Get("Authorization"))

	require.NoError(t, run(t, openai.ClientConfig{BaseURL: server.URL}), "a URL alone is enough")
}
