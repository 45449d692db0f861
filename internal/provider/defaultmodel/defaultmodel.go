// Package defaultmodel picks the chat model for code that names none.
//
// The model's name is in every recording's key and in the judge's ID, so a
// test that was recorded with the earlier default has to keep it.
// docs/judges.md has the rule as users see it.
package defaultmodel

import (
	"net/url"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

const (
	// current is the default on OpenAI's own endpoint.
	current = "gpt-6-luna"
	// earlier is the default of old recordings, and of other endpoints, where
	// users have named deployments and aliases after it.
	earlier  = "gpt-4o-mini"
	shutdown = "2027-01-14" // of earlier, at OpenAI
)

// For returns RAGTEST_MODEL, or else the default for calls through config.
func For(config openai.ClientConfig) string {
	if name := settings.Model(); name != "" {
		return name
	}
	base, err := url.Parse(config.BaseURL)
	atOpenAI := err == nil && api.IsOpenAI(base.Hostname())
	if name := recordedDefault(config.HTTPClient, atOpenAI); name != "" {
		return name
	}
	if atOpenAI {
		return current
	}
	return earlier
}
