// Package record replays model calls from files, and saves the replies to
// those that it has to pass on.
package record

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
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
	for _, id := range ids {
		if err := t.Folder.use(id.fileName()); err != nil {
			return nil, api.Errorf(modelcall.ErrFatal, "%w", err)
		}
	}
	for pending := slices.Clone(ids); len(pending) > 0; {
		if failed := x.gather(pending); failed != nil && failed.err != nil {
			return nil, failed.err
		} else if failed != nil {
			return api.Respond(req, failed.reply, failed.header), nil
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
	if !x.asked.IsCall {
		x.warnOfOtherShape()
	}
	if x.asked.Caveat != "" {
		x.meter.Warn(fmt.Sprintf("a request to model %q may replay a stale reply: %s", x.asked.Model, x.asked.Caveat))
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
	whole := func() identity {
		return identify(x.asked, modelcall.Attempt(ctx), modelcall.Original(ctx, x.asked.Body))
	}
	if b := parseBatch(x.asked); b != nil {
		if ids := b.identities(x.asked, modelcall.Attempt(ctx)); !b.Inseparable || x.holdsSeparately(whole(), ids) {
			x.batch = b
			return ids
		}
	}
	return []identity{whole()}
}

// gather adds to x.found what it can of ids. It finishes the keys that it leads
// before it waits for any other, so neither overlapping batches nor a repeated
// input can deadlock.
func (x *exchange) gather(ids []identity) *failure {
	var led, followed []*inflight
	for _, id := range ids {
		if entry, leads := x.Folder.join(id); leads {
			led = append(led, entry)
		} else {
			followed = append(followed, entry)
		}
	}
	failed := x.lead(led)
	for _, entry := range led {
		failed = x.collect(entry, failed)
	}
	for _, entry := range followed {
		if failed == nil {
			failed = x.await(entry)
		}
		if failed != nil {
			x.Folder.leave(entry)
			continue
		}
		failed = x.collect(entry, nil)
	}
	return failed
}

func (x *exchange) await(entry *inflight) *failure {
	select {
	case <-entry.done:
	case <-x.req.Context().Done():
		return &failure{err: x.req.Context().Err()}
	}
	// A fallback has the key of the request that was refused, and may yet succeed.
	if entry.failure != nil && entry.failure.fingerprint == x.fingerprint() {
		return entry.failure
	}
	return nil
}

// collect takes the recording of a finished key, and returns the first failure so far.
func (x *exchange) collect(entry *inflight, failed *failure) *failure {
	x.found[entry.Key] = entry.recording
	if !entry.fresh {
		x.Folder.leave(entry)
		if entry.recording != nil && x.batch == nil {
			x.Folder.warnIfJudgeFails(x.req.Context(), entry.identity)
		}
	} else if err := x.Folder.saveWhenSettled(x.req.Context(), entry); err != nil && failed == nil {
		return &failure{err: err}
	}
	return failed
}

// fingerprint is equal for two requests that a server could not tell apart.
func (x *exchange) fingerprint() string {
	return fmt.Sprintln(x.req.URL, api.Credentials(x.req), string(x.asked.Body))
}

// lead looks for keys on disk, asks for the rest, and finishes them all.
func (x *exchange) lead(entries []*inflight) *failure {
	defer func() {
		for _, entry := range entries {
			if !entry.fresh {
				x.Folder.forget(entry)
			}
			close(entry.done)
		}
	}()
	mayAsk := x.mode != settings.Replay
	var missing []*inflight
	for _, entry := range entries {
		r, err := x.Folder.load(entry.identity, x.batch != nil)
		if _, refreshed := x.Folder.refreshed.Load(entry.Key); r != nil && (x.mode != settings.Refresh || refreshed) {
			entry.recording = r
			continue
		}
		mayAsk = mayAsk && (len(missing) > 0 || hasEndpoint(x.req))
		switch {
		case errors.Is(err, errNewer):
			return &failure{err: api.Errorf(modelcall.ErrMiss, "%w", err)}
		case !mayAsk:
			return &failure{err: x.miss(entry.identity, r != nil, err)}
		case err != nil:
			x.meter.Warn(safetext.Line(err.Error()) + ", so it was asked for again")
		case r != nil:
			x.Folder.models.note(x.asked, r.Model) // about to be replaced
		}
		missing = append(missing, entry)
	}
	if len(missing) == 0 {
		return nil
	}
	failed := x.ask(missing)
	// The leader's deadline is not its followers', so they ask again.
	if failed != nil && x.req.Context().Err() == nil && !errors.Is(failed.err, context.DeadlineExceeded) {
		failed.fingerprint = x.fingerprint()
		for _, entry := range missing {
			entry.failure = failed
		}
	}
	return failed
}

func (x *exchange) ask(entries []*inflight) *failure {
	x.Folder.sampleModels(x.asked.Operation)
	req := x.req
	if x.batch != nil {
		req = x.batch.request(req, entries)
	}
	resp, err := x.Next.RoundTrip(req)
	if err != nil {
		return &failure{err: err}
	}
	defer resp.Body.Close()
	reply := api.ReplyOf(resp)
	if reply.Flaw != "" || reply.Failure != nil {
		if reply.Failure == nil && !modelcall.Judging(req.Context()) { // a judge reports its own
			x.meter.Warn(fmt.Sprintf("a reply from model %q %s, so it was not recorded and will not replay", x.asked.Model, reply.Flaw))
		}
		return &failure{reply: reply, header: resp.Header}
	}
	// Masking a key that this request does not know of would change what the caller reads.
	if x.batch == nil && (safetext.HoldsKey(string(reply.Body)) || safetext.HoldsKey(reply.Text)) {
		x.meter.Warn(fmt.Sprintf("a reply from model %q holds an API key, so it was not recorded and will not replay", x.asked.Model))
		return &failure{reply: reply, header: resp.Header}
	}
	var recordings []*recording
	if x.batch == nil {
		recordings = append(recordings, fromReply(entries[0].identity, reply))
	} else if recordings, err = x.batch.split(req, entries, reply); err != nil {
		return &failure{err: err}
	}
	secrets := api.SecretsOf(req).InReplies
	for i, entry := range entries {
		entry.recording, entry.fresh, entry.refresh, entry.secrets = recordings[i], true, x.mode == settings.Refresh, secrets
	}
	x.called, x.header = true, resp.Header
	x.tokens += reply.Tokens.Input
	return nil
}

func hasEndpoint(req *http.Request) bool {
	return !api.HasPlaceholder(req) && (!api.NeedsKey(req.URL.Hostname()) || len(api.Credentials(req)) > 0)
}
