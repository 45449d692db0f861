// Package defaultmodel picks the chat model for code that names none.
//
// The model's name is in every recording's key and in the judge's ID, so a
// test that was recorded with the earlier default has to keep it.
// docs/judges.md has the rule as users see it.
package defaultmodel

import (
	"errors"
	"fmt"
	"net/url"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/modelcall"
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

// Notice tells how to move a test that has kept the earlier model. It is empty
// for any other test.
func (c *Choice) Notice() string {
	c.mu.Lock()
	defer c.mu.Unlock()
	if !c.kept {
		return ""
	}
	return fmt.Sprintf("This test keeps %s, the model of its recordings, which will go on replaying. OpenAI shuts that model down on %s. %s",
		earlier, shutdown, c.howToMove())
}

// NoticeOnce is [Choice.Notice] the first time that there is one, and then empty.
func (c *Choice) NoticeOnce() string {
	if notice := c.Notice(); notice != "" && !c.told.Swap(true) {
		return notice
	}
	return ""
}

func (c *Choice) howToMove() string {
	return fmt.Sprintf("To move the test to %s, set your API key and run: RAGTEST_MODEL=%s RAGTEST_MODE=prune %s", current, current, gotest.Update(c.test))
}

// Covers reports whether the notice already says that model is ending.
func (c *Choice) Covers(model string) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	return c.kept && model == earlier
}

// Explain names the successor if err is a provider's word that the earlier
// default, asked for as model, is unknown to it. Any other err is returned as it is.
func Explain(err error, model string) error {
	if model != earlier || !errors.Is(err, modelcall.ErrUnknownModel) {
		return err
	}
	return fmt.Errorf("%w.\nOpenAI shuts %s down on %s, and %s takes its place", err, earlier, shutdown, current)
}

func otherEndpointWarning() string {
	return fmt.Sprintf("this test has recordings of %s, but an endpoint other than OpenAI's is asked for %s, which the test will then keep. "+
		"To stay with %s, delete the new recordings and set RAGTEST_MODEL=%s", current, earlier, current, current)
}
