package client_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/provider/client"
)

func TestConfig(t *testing.T) {
	const resource = "https://r.openai.azure.com"
	for _, c := range []struct {
		endpoint settings.Endpoint
		want     string
	}{
		{settings.Endpoint{}, "https://api.openai.com/v1/chat/completions"},
		{settings.Endpoint{URL: "http://localhost:11434/v1/", APIVersion: "stray"}, "http://localhost:11434/v1/chat/completions"},
		{settings.Endpoint{URL: "https://a.test/v1beta/openai/chat/completions"}, "https://a.test/v1beta/openai/chat/completions"},
		{settings.Endpoint{URL: resource + "/openai/v1/"}, resource + "/openai/v1/chat/completions"},
		{settings.Endpoint{URL: resource}, resource + "/openai/deployments/gpt-3.5:x/chat/completions?api-version=2024-10-21"},
		{settings.Endpoint{URL: "https://a.test/openai/", Azure: true, APIVersion: "9"}, "https://a.test/openai/deployments/gpt-3.5:x/chat/completions?api-version=9"},
		{settings.Endpoint{URL: "https://a.test/openai/deployments/d/chat/completions?api-version=7"}, "https://a.test/openai/deployments/d/chat/completions?api-version=7"},
	} {
		config, err := client.Config(c.endpoint)
		require.NoError(t, err)
		p := &fakeapi.Provider{}
		config.HTTPClient = p
		_, err = client.Complete(t.Context(), client.Request{API: config, Model: "gpt-3.5:x", User: "q", Format: client.Plain})
		require.NoError(t, err)
		assert.Equal(t, c.want, p.Calls()[0].URL.String())
	}
}
