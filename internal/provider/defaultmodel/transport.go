package defaultmodel

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

type unnamedKey struct{}

// Unnamed marks the calls under ctx as those of code that names no model.
func Unnamed(ctx context.Context) context.Context { return context.WithValue(ctx, unnamedKey{}, true) }

// Transport shows a test's chat calls to its Choice. Next is the recorder.
type Transport struct {
	Next   http.RoundTripper
	Choice *Choice
}

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	asked, unnamed := api.Of(req), req.Context().Value(unnamedKey{}) != nil
	if asked.Operation != api.Chat || !unnamed && asked.Model != earlier {
		return t.Next.RoundTrip(req)
	}
	kept, err := t.Choice.beforeCall(req, unnamed)
	if err != nil {
		return nil, api.Errorf(modelcall.ErrFatal, "%w", err)
	}
	resp, err := t.Next.RoundTrip(req)
	switch {
	case kept && errors.Is(err, modelcall.ErrUnknownModel):
		return nil, fmt.Errorf("%w. %s", Explain(err, earlier), t.Choice.howToMove())
	case err != nil:
		return nil, Explain(err, asked.Model)
	case resp.StatusCode != http.StatusOK:
		return resp, nil
	}
	if err := t.Choice.afterReply(asked.Model, unnamed); err != nil {
		resp.Body.Close()
		return nil, api.Errorf(modelcall.ErrFatal, "%w", err)
	}
	return resp, nil
}

// beforeCall reports whether req asks for the earlier model because of the recordings.
func (c *Choice) beforeCall(req *http.Request, unnamed bool) (kept bool, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	model, atOpenAI := api.Of(req).Model, api.IsOpenAI(req.URL.Hostname())
	if model == earlier {
		c.load() // before the reply is saved, which would make a new test look old
	}
	switch {
	case !unnamed:
	case settings.Model() != "":
		if mode, _ := settings.CurrentMode(); mode == settings.Prune && model == current {
			c.load()
			c.moving, c.movingElsewhere = c.hadEarlier, c.movingElsewhere || !atOpenAI
		}
	case c.pinErr != nil:
		return false, c.pinErr
	case model != earlier:
	case c.hadEarlier:
		c.kept = true
		return true, nil
	case c.hadOnlyCurrent() && !atOpenAI:
		modelcall.MeterOf(req.Context()).Warn(otherEndpointWarning())
	}
	return false, nil
}

// afterReply pins the current model once the test also holds a recording of
// the earlier one, such as its own system's, or the next run would switch.
func (c *Choice) afterReply(model string, unnamed bool) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	if model == earlier {
		c.answeredEarlier, c.recordedEarlier = true, c.recordedEarlier || unnamed
	}
	if c.answeredEarlier && c.atOpenAI == current && !c.pin.covers(true) {
		return c.setPin(pin{Model: current})
	}
	return nil
}
