// Package record replays model calls from files, and saves the replies to
// those that it has to pass on.
//
// No host, base path, query or header is stored, but for hashes and a Bedrock
// guardrail. A value in the URL's query is masked in errors, but not in a recorded
// reply. The request's own key is masked in the reply, and one that holds any other
// known key is passed on but not recorded. Bedrock's streams are stored byte for
// byte.
//
// An embedding request is recorded whole if its vectors depend on the list, as under
// Jina's late_chunking, or are not floats, and under Bedrock's invoke.
//
// Another test's reply is copied if it is from the same server and path, under the
// same query and headers of the user's own. A run with no endpoint takes any
// server's, unless a test started or mocked that. A test's server is shared only
// while it listens, and only on Linux. Recordings that name no server give only
// vectors.
package record

import (
	"errors"
	"fmt"
	"net/http"
	"slices"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// Transport answers from Folder. What is not there it copies from another
// test of the package, or else asks Next for.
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
		Transport: t, req: req, mode: mode, mayAsk: mode != settings.Replay && hasEndpoint(req),
		asked: api.Of(req), meter: modelcall.MeterOf(req.Context()), found: map[string]*recording{},
	}
	ids := x.identities()
	for i, id := range ids {
		if ids[i], err = x.locate(id); err != nil {
			return nil, err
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
	req    *http.Request
	asked  api.Request
	mode   settings.Mode
	mayAsk bool
	meter  *modelcall.Meter
	batch  *batch // nil unless the request is split by input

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
		if entry, leads := x.Folder.flights.join(id, ""); leads {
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
			entry.leave()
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
	if entry.recording != nil && x.batch == nil && (!entry.fresh || !entry.shared.fresh) {
		x.Folder.warnIfJudgeFails(x.req.Context(), entry.identity)
	}
	if !entry.fresh {
		entry.leave()
	} else if err := x.Folder.saveWhenSettled(x.req.Context(), entry); err != nil && failed == nil {
		return &failure{err: err}
	}
	return failed
}

// fingerprint is equal for two requests that a server could not tell apart.
func (x *exchange) fingerprint() string {
	return fmt.Sprintln(x.req.URL, api.Credentials(x.req), string(x.asked.Body))
}

// lead looks for keys in the folder, obtains the rest, and finishes them all.
func (x *exchange) lead(entries []*inflight) *failure {
	defer finish(entries)
	var missing []*inflight
	for _, entry := range entries {
		r, err := x.Folder.load(entry.identity, x.batch != nil)
		if _, refreshed := x.Folder.refreshed.Load(entry.Key); r != nil && (x.mode != settings.Refresh || refreshed) {
			entry.recording = r
			continue
		}
		switch {
		case errors.Is(err, errNewer):
			return &failure{err: api.Errorf(modelcall.ErrMiss, "%w", err)}
		// A replay saves no copy, and would pass only for as long as the other test kept its file.
		case !x.mayAsk && (err != nil || x.mode == settings.Replay || x.mode == settings.Refresh):
			return &failure{err: x.miss(entry.identity, r != nil, err)}
		case err != nil:
			x.meter.Warn(safetext.Line(err.Error()) + ", so it was recorded again")
		case r != nil:
			x.Folder.models.note(x.asked, r.Model) // about to be replaced
		}
		missing = append(missing, entry)
	}
	var failed *failure
	for len(missing) > 0 && failed == nil {
		failed = x.obtain(missing)
		missing = slices.DeleteFunc(missing, func(entry *inflight) bool { return entry.fresh })
	}
	if failed != nil && failed.fingerprint != "" {
		for _, entry := range missing {
			entry.failure = failed
		}
	}
	return failed
}
