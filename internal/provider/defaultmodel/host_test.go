package defaultmodel_test

import (
	"testing"

	"github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/provider/defaultmodel"
)

func TestOnlyOpenAIsOwnHostsGetTheCurrentModel(t *testing.T) {
	const mini, luna = "gpt-4o-mini", "gpt-6-luna"
	t.Setenv("RAGTEST_MODEL", "")
	for url, want := range map[string]string{
		"https://api.openai.com/v1":              luna,
		"https://API.OpenAI.com:443/v1/":         luna,
		"https://eu.api.openai.com/v1":           luna,
		"https://shop.openai.azure.com":          mini,
		"https://openrouter.ai/api/v1":           mini,
		"http://localhost:11434/v1":              mini,
		"https://api.openai.com.proxy.test/v1":   mini,
		"https://proxy.test/api.openai.com/v1":   mini,
		"https://api.openai.com@proxy.test/v1":   mini,
		"https://proxy-of-api.openai.com/v1":     mini,
		"https://api.openai.com:not-a-port/v1/x": mini,
	} {
		assert.Equal(t, want, defaultmodel.For(openai.ClientConfig{BaseURL: url}), url)
	}
}
