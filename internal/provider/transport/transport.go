package transport

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"sync"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/defaultmodel"
	"github.com/ragtest/ragtest/internal/provider/record"
	"github.com/ragtest/ragtest/internal/provider/transport/cost"
	"github.com/ragtest/ragtest/internal/provider/transport/halt"
	"github.com/ragtest/ragtest/internal/provider/transport/pace"
	"github.com/ragtest/ragtest/internal/provider/transport/retry"
	"github.com/ragtest/ragtest/internal/provider/transport/secret"
	"github.com/ragtest/ragtest/internal/provider/transport/send"
	"github.com/ragtest/ragtest/internal/provider/transport/sunset"
)

// Shared is what all the transports of a process have in common.
type Shared struct {
	limits pace.Limits
	ledger cost.Ledger
}

// Transport sends model calls down the stack, and the rest straight on.
type Transport struct {
	base   http.RoundTripper
	stack  http.RoundTripper
	sunset *sunset.Transport
	own    context.Context // holds the meter for calls that bring none

	choice *defaultmodel.Choice
	done   func()

	mu      sync.Mutex
	outcome Outcome
}

// Outcome is what a transport has to say when its test ends.
type Outcome struct {
	Unmetered modelcall.Reading // the calls whose context had no meter
	Refused   error             // the first of those that met a miss or the budget
	Failed    bool              // some model call, metered or not, ended in an error
}

// New returns a transport that records in folder and reaches the network through base.
func New(base http.RoundTripper, folder *record.Folder, shared *Shared) *Transport {
	var next http.RoundTripper = send.Transport{Next: base}
	next = &halt.Transport{Next: next}
	next = pace.Transport{Next: next, Limits: &shared.limits}
	next = cost.Transport{Next: next, Ledger: &shared.ledger}
	next = retry.Transport{Next: next}
	t := &Transport{base: base, choice: folder.DefaultModel}
	t.sunset = &sunset.Transport{Next: next, Base: base, Covered: t.choice.Covers}
	next = record.Transport{Next: t.sunset, Folder: folder}
	t.stack = defaultmodel.Transport{Next: next, Choice: t.choice}
	t.done = defaultmodel.Open(t)
	t.own, _ = modelcall.WithMeter(context.Background())
	return t
}

// DefaultModel implements [defaultmodel.Recorder].
func (t *Transport) DefaultModel() *defaultmodel.Choice { return t.choice }

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if t.choice.AnswerProbe(req) {
		return api.Respond(req, api.Reply{Status: http.StatusOK}, nil), nil
	}
	out := req.Clone(req.Context())
	secret.Restore(out.Header)
	modelCall, next := api.OperationOf(req) != "", t.passOn
	if modelCall {
		next = t.call
	}
	resp, err := next(out)
	if err == nil {
		resp.Request = req // out holds the key
		return resp, nil
	}
	err = secret.Of(out).Distinctive().Error(err)
	if modelCall && req.Header.Get("X-Stainless-Retry-Count") != "" {
		return finalResponse(req, err), nil
	}
	// A RoundTripper should leave its request alone, but http.Client is about
	// to quote this URL in the error, and there is no other way to stop it.
	secret.MaskQuery(req.URL)
	return nil, err
}

// passOn sends a request that is no model call. An error may still echo the key.
func (t *Transport) passOn(req *http.Request) (*http.Response, error) {
	const maxError = 64 << 10
	resp, err := t.base.RoundTrip(req)
	if err != nil || resp.StatusCode < http.StatusBadRequest || len(secret.Credentials(req)) == 0 {
		return resp, err
	}
	defer resp.Body.Close()
	data, _ := io.ReadAll(io.LimitReader(resp.Body, maxError))
	return api.Respond(req, api.Reply{Status: resp.StatusCode, Body: secret.Of(req).Bytes(data)}, resp.Header), nil
}

func (t *Transport) call(req *http.Request) (*http.Response, error) {
	var body bytes.Buffer // io.Copy fills it in one allocation; io.ReadAll takes several
	if req.Body != nil {
		defer req.Body.Close()
		if _, err := io.Copy(&body, req.Body); err != nil {
			return nil, fmt.Errorf("reading the request: %w", err)
		}
	}
	metered := modelcall.MeterOf(req.Context()) != nil
	if !metered {
		req = req.WithContext(withValues{req.Context(), t.own})
	}
	var resp *http.Response
	err := req.Context().Err()
	if err == nil {
		resp, err = t.stack.RoundTrip(api.WithBody(req, body.Bytes()))
	}
	if err == nil {
		return resp, nil
	}
	if modelcall.Blocks(err) {
		modelcall.MeterOf(req.Context()).Block(err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.outcome.Failed = true
	if !metered && t.outcome.Refused == nil && (errors.Is(err, modelcall.ErrMiss) || errors.Is(err, modelcall.ErrBudget)) {
		t.outcome.Refused = err
	}
	return nil, err
}

// Close ends what the transport does in the background.
func (t *Transport) Close() Outcome {
	t.done()
	meter := modelcall.MeterOf(t.own)
	t.sunset.Close(meter)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.outcome.Unmetered = meter.Read()
	return t.outcome
}

// withValues is a context that falls back on the values of another.
type withValues struct {
	context.Context
	fallback context.Context
}

func (c withValues) Value(key any) any {
	if value := c.Context.Value(key); value != nil {
		return value
	}
	return c.fallback.Value(key)
}

// finalResponse carries err past the official OpenAI and Anthropic SDKs, which
// sleep and retry after any error from a transport. They obey this header, and
// return an error from reading the body as it is.
func finalResponse(req *http.Request, err error) *http.Response {
	resp := api.Respond(req, api.Reply{Status: http.StatusFailedDependency}, nil)
	resp.Header.Set("X-Should-Retry", "false")
	body, writer := io.Pipe()
	writer.CloseWithError(err)
	resp.Body, resp.ContentLength = body, -1
	return resp
}
