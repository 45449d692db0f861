package transport

import (
	"cmp"
	"io"
	"net/http"
	"path"
	"strings"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// maxOthers is how many different targets of other requests an [Outcome] names.
const maxOthers = 5

// passThrough sends a request that is no model call, and counts it. An error may still echo the key.
func (t *Transport) passThrough(req *http.Request) (*http.Response, error) {
	meter := cmp.Or(modelcall.MeterOf(req.Context()), &t.unmetered)
	if api.HasPlaceholder(req) {
		if req.Body != nil {
			req.Body.Close()
		}
		err := api.Errorf(modelcall.ErrMiss, "%s is not known as a model call, so it has no recording, and a request with evaltest.PlaceholderKey is never sent; "+
			"if it is a POST to a model, add the end of its path to Recorder.Paths and record it", target(req))
		if req.Method == http.MethodPost { // an SDK may list models as it starts, and do without
			t.noteError(meter, err)
		}
		return nil, err
	}
	t.countOther(meter, req)

	resp, err := t.base.RoundTrip(req)
	if err != nil || resp.StatusCode < http.StatusBadRequest || len(api.Credentials(req)) == 0 {
		return resp, err
	}
	defer resp.Body.Close()
	data, _ := io.ReadAll(io.LimitReader(resp.Body, api.MaxError))
	return api.Respond(req, api.Reply{Status: resp.StatusCode, Body: api.SecretsOf(req).InErrors.Bytes(data)}, resp.Header), nil
}

func (t *Transport) countOther(meter *modelcall.Meter, req *http.Request) {
	meter.Add(modelcall.Usage{OtherRequests: 1})
	to := target(req)
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.outcome.Others == nil {
		t.outcome.Others = map[string]int{}
	}
	if t.outcome.Others[to] == 0 && len(t.outcome.Others) >= maxOthers {
		to = Elsewhere
	}
	t.outcome.Others[to]++
}

// Elsewhere stands in [Outcome.Others] for the targets that are not named.
const Elsewhere = "elsewhere"

// target says where req goes. A path may hold a key or an ID, so only its
// last part is given, and only if that is a plain word.
func target(req *http.Request) string {
	const longestWord = 24
	end := path.Base(req.URL.Path)
	end = end[strings.LastIndex(end, ":")+1:]
	isWord := len(end) <= longestWord && !strings.ContainsFunc(strings.ToLower(end), func(r rune) bool { return (r < 'a' || r > 'z') && r != '_' && r != '-' })
	to := req.Method + " " + req.URL.Host
	if isWord {
		to += " …" + req.URL.Path[max(strings.LastIndex(req.URL.Path, end)-1, 0):]
	}
	return api.SecretsOf(req).InErrors.String(to)
}
