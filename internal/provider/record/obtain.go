package record

import (
	"context"
	"errors"
	"fmt"
	"net/http"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// obtain is gather among the tests of the package. An entry that it leaves
// empty without a failure has lost its leader, and needs another round.
func (x *exchange) obtain(entries []*inflight) *failure {
	from, refresh := x.Folder.serverOf(x.req), x.mode == settings.Refresh
	scope := string(from) + string(x.mode)
	var led []*inflight
	shared, leads := make([]*inflight, len(entries)), make([]bool, len(entries))
	for i, entry := range entries {
		if shared[i], leads[i] = x.Folder.siblings.flights.join(entry.identity, scope); leads[i] {
			led = append(led, shared[i])
		}
	}
	failed := x.borrowOrAsk(led, from)
	secrets := api.SecretsOf(x.req).InReplies
	for i, entry := range entries {
		if failed == nil && !leads[i] {
			failed = x.await(shared[i])
		}
		if failed != nil && !leads[i] || shared[i].recording == nil {
			shared[i].leave()
			continue
		}
		x.Folder.sampleModels(x.asked.Operation)
		entry.shared, entry.recording = shared[i], shared[i].recording
		entry.fresh, entry.refresh, entry.secrets = true, refresh, secrets
	}
	return failed
}

// borrowOrAsk looks for keys in the other tests' folders, asks for the rest, and finishes them all.
func (x *exchange) borrowOrAsk(entries []*inflight, from server) *failure {
	defer finish(entries)
	var missing []*inflight
	for _, entry := range entries {
		if entry.recording = x.Folder.borrow(entry.identity, from, x.batch != nil, x.mode == settings.Refresh); entry.recording == nil {
			missing = append(missing, entry)
		} else if entry.recording.Server == "" {
			x.meter.Warn(fmt.Sprintf("embeddings of model %q were copied from another test, whose recordings name no server; "+
				"if that test scripts its own, run this one with RAGTEST_MODE=refresh", x.asked.Model))
		}
	}
	switch {
	case len(missing) == 0:
		return nil
	case !x.mayAsk:
		return &failure{err: x.miss(missing[0].identity, false, nil)}
	}
	failed := x.ask(missing, from)
	// The leader's deadline is not its followers', so they ask again.
	if failed != nil && x.req.Context().Err() == nil && !errors.Is(failed.err, context.DeadlineExceeded) {
		failed.fingerprint = x.fingerprint()
		for _, entry := range missing {
			entry.failure = failed
		}
	}
	return failed
}

func (x *exchange) ask(entries []*inflight, from server) *failure {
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
	model := api.ModelWithoutLocation(reply.Model)
	for i, entry := range entries {
		entry.recording, entry.fresh = recordings[i], true
		entry.recording.Server, entry.recording.Model = from, model
	}
	x.called, x.header = true, resp.Header
	x.tokens += reply.Tokens.Input
	return nil
}

func hasEndpoint(req *http.Request) bool {
	return !api.HasPlaceholder(req) && (!api.NeedsKey(req.URL.Hostname()) || len(api.Credentials(req)) > 0)
}
