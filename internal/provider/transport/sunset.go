package transport

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/provider/api"
)

const (
	lookupTimeout = 10 * time.Second
	maxModelList  = 4 << 20
	// lookupGrace is how long close waits, for a test so short that it ends first.
	lookupGrace = 250 * time.Millisecond
)

// sunsetLayer warns of a model that OpenAI has given a shutdown date. It looks
// up the list of models once per host, and no call waits for that.
type sunsetLayer struct {
	next http.RoundTripper
	base http.RoundTripper // for the list, which is no model call
	// covered reports whether the user hears of a model's end in another way.
	covered func(model string) bool

	mu      sync.Mutex
	lookups map[string]*lookup
}

type lookup struct {
	cancel context.CancelFunc
	done   chan struct{}
	dates  map[string]string // by model; written before done is closed
	warned map[string]bool   // by model called: whether a meter has had the answer
}

func (t *sunsetLayer) RoundTrip(req *http.Request) (*http.Response, error) {
	// The lookup borrows the request's headers, and a signature serves only once.
	if asked := api.Of(req); !asked.FromEnvironment() || api.Signed(req) || t.covered(asked.Model) {
		return t.next.RoundTrip(req)
	}
	if api.IsOpenAI(req.URL.Hostname()) {
		t.start(req)
	}
	resp, err := t.next.RoundTrip(req)
	if err != nil || !api.ReplyOf(resp).Answered() {
		return resp, err
	}
	// A gateway to OpenAI passes on this header. No other server lists shutdown dates.
	if resp.Header.Get("Openai-Version") != "" && api.Of(req).Deployment == "" {
		t.start(req)
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if l, model := t.lookups[req.URL.Host], api.Of(req).Model; l != nil {
		select {
		case <-l.done:
			modelcall.MeterOf(req.Context()).Warn(l.warning(model))
			l.warned[model] = true
		default:
			l.warned[model] = false
		}
	}
	return resp, nil
}

func (t *sunsetLayer) start(req *http.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lookups[req.URL.Host] != nil {
		return
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	l := &lookup{cancel: cancel, done: make(chan struct{}), warned: map[string]bool{}}
	t.lookups[req.URL.Host] = l

	list := req.Clone(ctx)
	list.Method, list.Body, list.GetBody, list.ContentLength = http.MethodGet, nil, nil, 0
	list.URL.Path = strings.TrimSuffix(strings.TrimRight(req.URL.Path, "/"), string(api.Of(req).Operation)) + "models"
	list.Header.Del("Accept-Encoding")
	list.Header.Set("Accept", "application/json")
	go func() {
		defer close(l.done)
		l.dates = t.fetch(list)
	}()
}

// fetch returns nothing on any fault: a key may well be allowed to call a
// model but not to list them.
func (t *sunsetLayer) fetch(req *http.Request) map[string]string {
	resp, err := t.base.RoundTrip(req)
	if err != nil {
		return nil
	}
	defer resp.Body.Close()
	list, _ := io.ReadAll(io.LimitReader(resp.Body, maxModelList))
	dates := map[string]string{}
	for _, model := range gjson.GetBytes(list, "data").ForEach {
		date := model.Get("shutdown_date")
		if date.Num > 0 {
			date.Str = time.Unix(date.Int(), 0).UTC().Format(time.DateOnly)
		}
		dates[model.Get("id").Str] = date.Str
	}
	return dates
}

func (l *lookup) warning(model string) string {
	if l.dates[model] == "" {
		return ""
	}
	return fmt.Sprintf("model %q shuts down on %s: its recordings will still replay, but new ones will need another model (RAGTEST_MODEL)",
		model, safetext.Clip(l.dates[model], 40))
}

// close ends the lookups, and gives meter the warnings that came too late for any call.
func (t *sunsetLayer) close(meter *modelcall.Meter) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, l := range t.lookups {
		timer := time.AfterFunc(lookupGrace, l.cancel)
		<-l.done
		timer.Stop()
		l.cancel()
		for model, warned := range l.warned {
			if !warned {
				meter.Warn(l.warning(model))
			}
		}
	}
}
