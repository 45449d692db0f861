// Package record replays model calls from files, and saves the replies to
// those that it has to pass on.
package record

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/transport/secret"
)

// Transport answers from Folder, and asks Next for what is not there.
type Transport struct {
	Next   http.RoundTripper
	Folder *Folder
}

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	mode, err := settings.CurrentMode()
	if err != nil {
		return nil, api.Errorf(modelcall.ErrFatal, "%w", err)
	}
	x := &exchange{
		Transport: t, req: req, mode: mode,
		asked: api.Of(req), meter: modelcall.MeterOf(req.Context()), found: map[string]*recording{},
	}
	ids := x.identities()
	for pending := distinct(ids); len(pending) > 0; {
		if back := x.gather(pending); back != nil {
			return back.respond(req)
		}
		pending = slices.DeleteFunc(pending, func(id identity) bool { return x.found[id.Key] != nil })
	}

	recordings := make([]*recording, len(ids))
	for i, id := range ids {
		recordings[i] = x.found[id.Key]
		t.Folder.noteModel(x.meter, x.asked, recordings[i].Model)
	}
	if !x.called {
		x.meter.Add(modelcall.Usage{Replayed: 1})
	}
	if x.batch != nil {
		return api.Respond(req, x.batch.reply(recordings, x.tokens), x.header), nil
	}
	return api.Respond(req, recordings[0].reply(), x.header), nil
}

// exchange is one request on its way through the folder. It needs one
// recording, or one for each input of an embedding request.
type exchange struct {
	Transport
	req   *http.Request
	asked api.Request
	mode  settings.Mode
	meter *modelcall.Meter
	batch *batch // nil unless the request is split by input

	found  map[string]*recording // by key
	called bool
	tokens int
	header http.Header
}

func (x *exchange) identities() []identity {
	ctx := x.req.Context()
	body := modelcall.Original(ctx)
	if body == nil {
		body = x.asked.Body
	}
	if x.asked.Operation == api.Embeddings {
		x.batch = parseBatch(x.asked.Body)
	}
	if x.batch == nil {
		return []identity{identify(x.asked, modelcall.Attempt(ctx), body)}
	}
	return x.batch.identities(x.asked, modelcall.Attempt(ctx), body)
}

func distinct(ids []identity) []identity {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(ids), func(id identity) bool {
		repeat := seen[id.Key]
		seen[id.Key] = true
		return repeat
	})
}

// gather adds to x.found what it can of ids. It lands its own flights before
// it waits for any other, so two overlapping batches cannot deadlock.
func (x *exchange) gather(ids []identity) *setback {
	var led, followed []*flight
	for _, id := range ids {
		if fl, leads := x.Folder.join(id); leads {
			led = append(led, fl)
		} else {
			followed = append(followed, fl)
		}
	}
	back := x.lead(led)
	for _, fl := range led {
		back = x.collect(fl, back)
	}
	for _, fl := range followed {
		if back == nil {
			back = x.await(fl)
		}
		if back != nil {
			x.Folder.leave(fl)
			continue
		}
		back = x.collect(fl, nil)
	}
	return back
}

func (x *exchange) await(fl *flight) *setback {
	select {
	case <-fl.done:
	case <-x.req.Context().Done():
		return &setback{err: x.req.Context().Err()}
	}
	// A fallback shares its key with the request that was refused, but not its fate.
	if fl.setback != nil && fl.setback.sent == x.fingerprint() {
		return fl.setback
	}
	return nil
}

// collect takes what a landed flight holds, and returns the first setback so far.
func (x *exchange) collect(fl *flight, back *setback) *setback {
	x.found[fl.Key] = fl.recording
	if !fl.fresh {
		x.Folder.leave(fl)
		if fl.recording != nil && x.batch == nil {
			x.Folder.watch(x.req.Context(), fl.identity)
		}
	} else if err := x.Folder.hold(x.req.Context(), fl); err != nil && back == nil {
		return &setback{err: err}
	}
	return back
}

// fingerprint is equal for two requests that a server could not tell apart.
func (x *exchange) fingerprint() string {
	return fmt.Sprintln(x.req.URL, secret.Credentials(x.req), string(x.asked.Body))
}

// lead looks for flights on disk, asks for the rest, and lands them all.
func (x *exchange) lead(flights []*flight) *setback {
	defer func() {
		for _, fl := range flights {
			x.Folder.land(fl)
		}
	}()
	mayAsk := x.mode != settings.Replay
	var missing []*flight
	for _, fl := range flights {
		r, err := x.Folder.load(fl.identity, x.batch != nil)
		if r != nil && (x.mode != settings.Refresh || x.Folder.wasRefreshed(fl.identity)) {
			fl.recording = r
			continue
		}
		mayAsk = mayAsk && (len(missing) > 0 || hasEndpoint(x.req))
		switch {
		case errors.Is(err, errNewer):
			return &setback{err: api.Errorf(modelcall.ErrMiss, "%w", err)}
		case !mayAsk:
			return &setback{err: x.miss(fl.identity, r != nil, err)}
		case err != nil:
			x.meter.Warn(safetext.Line(err.Error()) + ", so it was asked for again")
		case r != nil:
			x.Folder.models.note(x.asked, r.Model) // about to be replaced
		}
		missing = append(missing, fl)
	}
	if len(missing) == 0 {
		return nil
	}
	back := x.ask(missing)
	// Running out of time is the leader's own trouble.
	if back != nil && x.req.Context().Err() == nil && !errors.Is(back.err, context.DeadlineExceeded) {
		back.sent = x.fingerprint()
		for _, fl := range missing {
			fl.setback = back
		}
	}
	return back
}

func (x *exchange) ask(flights []*flight) *setback {
	x.Folder.sampleModels(x.asked.Operation)
	req := x.req
	if x.batch != nil {
		req = api.WithBody(req, x.batch.request(flights))
	}
	resp, err := x.Next.RoundTrip(req)
	if err != nil {
		return &setback{err: err}
	}
	defer resp.Body.Close()
	reply := api.ReplyOf(resp)
	if reply.Flaw != "" {
		if reply.Failure == nil && !modelcall.Judging(req.Context()) { // a judge reports its own
			x.meter.Warn(fmt.Sprintf("a reply from model %q %s, so it was not recorded and will not replay", x.asked.Model, reply.Flaw))
		}
		return &setback{reply: reply, header: resp.Header}
	}
	var recordings []*recording
	if x.batch == nil {
		recordings = append(recordings, fromReply(flights[0].identity, reply))
	} else if recordings, err = splitVectors(flights, reply); err != nil {
		return &setback{err: err}
	}
	secrets := secret.Of(req).Distinctive()
	for i, fl := range flights {
		fl.recording, fl.fresh, fl.refresh, fl.secrets = recordings[i], true, x.mode == settings.Refresh, secrets
	}
	x.called, x.header = true, resp.Header
	x.tokens += reply.Tokens.Input
	return nil
}

// defaultHosts are where SDKs go when told nothing else. None answers without a key.
var defaultHosts = []string{"", "api.openai.com", "api.anthropic.com", "generativelanguage.googleapis.com", "openrouter.ai"}

func hasEndpoint(req *http.Request) bool {
	return !slices.Contains(defaultHosts, strings.ToLower(req.URL.Hostname())) || len(secret.Credentials(req)) > 0
}
