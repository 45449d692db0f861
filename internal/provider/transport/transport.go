// Package transport stacks the layers that a model call passes through. From
// the caller down, they are:
//
//	defaultmodel  keeps a test's default model in step with its recordings
//	record        replays, or saves the reply
//	sunset        warns of a model's shutdown date
//	retry         tries again
//	cost          counts, and holds to the budget
//	pace          limits the calls in flight
//	halt          stops after a bad key, an unknown model or spent credit
//	send          makes one try, within a deadline and a size
//
// Halt is below pace so that a call which was waiting its turn is not sent.
//
// Under a budget, a call sets aside a token for each byte of its request, plus its
// token limit, or 16,384 if it gives none. It is priced as the model that its reply
// reports, or else as the one asked for.
package transport

import (
	"errors"
	"io"
	"maps"
	"net/http"
	"sync"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/defaultmodel"
	"github.com/ragtest/ragtest/internal/provider/record"
)

// Shared is what all the transports of a process have in common.
type Shared struct {
	limiters sync.Map
	ledger   ledger
}

// Transport sends model calls down the stack, and the rest straight on.
type Transport struct {
	// Paths may be set before the first request.
	Paths api.Paths

	folder    *record.Folder
	base      http.RoundTripper
	stack     http.RoundTripper
	sunset    *sunsetLayer
	unmetered modelcall.Meter // for calls that bring none

	choice     *defaultmodel.Choice
	unregister func()

	mu      sync.Mutex
	outcome Outcome
}

// Outcome is what a transport has to say when its test ends.
type Outcome struct {
	Unmetered modelcall.Reading // the calls whose context had no meter
	Refused   error             // the first of those that met a miss or the budget
	Failed    bool              // some model call, metered or not, ended in an error
	Others    map[string]int    // how many requests were no model calls, by where they went
}

// New returns a transport that records in folder and reaches the network through base.
func New(base http.RoundTripper, folder *record.Folder, shared *Shared) *Transport {
	var next http.RoundTripper = sendLayer{next: base}
	next = &haltLayer{next: next}
	next = paceLayer{next: next, limiters: &shared.limiters}
	next = costLayer{next: next, ledger: &shared.ledger}
	next = retryLayer{next: next}
	t := &Transport{folder: folder, base: base, choice: folder.DefaultModel}
	t.sunset = &sunsetLayer{next: next, base: base, covered: t.choice.Covers, lookups: map[string]*lookup{}}
	next = record.Transport{Next: t.sunset, Folder: folder}
	t.stack = defaultmodel.Transport{Next: next, Choice: t.choice}
	t.unregister = defaultmodel.Open(t)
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
	api.RestoreKeys(out.Header)
	api.HideCredentials(out)
	next := t.passThrough
	if api.MayBeCall(out, t.Paths) {
		body, err := api.TakeBody(out)
		if err != nil {
			return nil, err
		}
		// The first release went by the path alone, and what it recorded has to replay.
		if out = api.Describe(out, body, t.Paths); api.Of(out).IsCall || t.folder.HoldsOtherShape(out) {
			next = t.call
		}
	}
	resp, err := next(out)
	if err == nil {
		resp.Request = req // out holds the key
		return resp, nil
	}
	err = api.SecretsOf(out).InReplies.Error(err)
	if api.Of(out).IsCall || modelcall.Blocks(err) { // no SDK need try again
		if req.Header.Get("X-Stainless-Retry-Count") != "" {
			return finalResponse(req, err), nil
		}
		if req.Header.Get("Amz-Sdk-Request") != "" {
			err = finalError{err}
		}
	}
	// A RoundTripper should leave its request alone, but http.Client is about
	// to quote this URL in the error, and there is no other way to stop it.
	api.MaskQuery(req.URL)
	return nil, err
}

func (t *Transport) call(req *http.Request) (*http.Response, error) {
	meter := modelcall.MeterOf(req.Context())
	if meter == nil {
		meter = &t.unmetered
		ctx, stray := modelcall.WithMeter(meter.Attach(req.Context()))
		req = req.WithContext(ctx)
		defer func() {
			if stray.Read().Usage.Replayed > 0 {
				modelcall.NoteStrayReplay(t.folder.Test())
			}
		}()
	}
	var resp *http.Response
	err := req.Context().Err()
	if err == nil {
		resp, err = t.stack.RoundTrip(req)
	}
	if err != nil {
		t.noteError(meter, err)
		return nil, err
	}
	switch reply := api.ReplyOf(resp); {
	case reply.Foreign:
		t.countOther(meter, req)
	case reply.Failure != nil && reply.Failure.Retryable(): // any other comes on every run, as does one that a caller falls back from
		t.mu.Lock()
		defer t.mu.Unlock()
		t.outcome.Failed = true
	}
	return resp, nil
}

// noteError keeps the error of a call, which the code under test may hide.
func (t *Transport) noteError(meter *modelcall.Meter, err error) {
	if modelcall.Blocks(err) {
		meter.Block(err)
	}
	t.mu.Lock()
	defer t.mu.Unlock()
	t.outcome.Failed = true
	if meter == &t.unmetered && t.outcome.Refused == nil && (errors.Is(err, modelcall.ErrMiss) || errors.Is(err, modelcall.ErrBudget)) {
		t.outcome.Refused = err
	}
}

// Close ends what the transport does in the background.
func (t *Transport) Close() Outcome {
	t.unregister()
	t.sunset.close(&t.unmetered)
	t.mu.Lock()
	defer t.mu.Unlock()
	t.outcome.Unmetered = t.unmetered.Read()
	outcome := t.outcome
	outcome.Others = maps.Clone(outcome.Others) // a client may outlive its test
	return outcome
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

// finalError does the same for AWS's SDK, which asks an error whether to retry.
type finalError struct{ error }

func (e finalError) Unwrap() error      { return e.error }
func (finalError) RetryableError() bool { return false }
