// Package sunset warns when replies are being recorded from a model that
// OpenAI has given a shutdown date.
package sunset

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/provider/api"
)

const (
	lookupTimeout = 10 * time.Second
	maxList       = 4 << 20
	// grace is how long Close waits, for a test so short that it ends first.
	grace = 250 * time.Millisecond
)

// Transport looks up the list of models once per host, beside the calls, and
// no call waits for it.
type Transport struct {
	Next http.RoundTripper
	Base http.RoundTripper // for the list, which is no model call
	// Covered reports whether the user hears of a model's end in another way.
	Covered func(model string) bool

	mu      sync.Mutex
	lookups map[string]*lookup
}

type lookup struct {
	cancel context.CancelFunc
	done   chan struct{}
	dates  map[string]string // by model; written before done is closed
	told   map[string]bool   // by model called: whether a meter has had the answer
}

// RoundTrip implements [http.RoundTripper].
func (t *Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	if t.Covered(api.Of(req).Model) {
		return t.Next.RoundTrip(req)
	}
	if strings.EqualFold(req.URL.Hostname(), "api.openai.com") {
		t.start(req)
	}
	resp, err := t.Next.RoundTrip(req)
	if err != nil || !api.ReplyOf(resp).Answered() {
		return resp, err
	}
	// A gateway gives OpenAI away by passing on its headers. No other server has the field.
	if resp.Header.Get("Openai-Version") != "" && api.Of(req).Deployment == "" {
		t.start(req)
	}

	t.mu.Lock()
	defer t.mu.Unlock()
	if l, model := t.lookups[req.URL.Host], api.Of(req).Model; l != nil {
		select {
		case <-l.done:
			modelcall.MeterOf(req.Context()).Warn(l.warning(model))
			l.told[model] = true
		default:
			l.told[model] = false
		}
	}
	return resp, nil
}

func (t *Transport) start(req *http.Request) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.lookups[req.URL.Host] != nil {
		return
	}
	if t.lookups == nil {
		t.lookups = map[string]*lookup{}
	}
	ctx, cancel := context.WithTimeout(context.Background(), lookupTimeout)
	l := &lookup{cancel: cancel, done: make(chan struct{}), told: map[string]bool{}}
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
func (t *Transport) fetch(req *http.Request) map[string]string {
	resp, err := t.Base.RoundTrip(req)
	if err != nil {
		return nil
	}
	defer resp.Body.Close()
	var list struct {
		Data []struct {
			ID   string
			Date json.RawMessage `json:"shutdown_date"`
		}
	}
	_ = json.NewDecoder(io.LimitReader(resp.Body, maxList)).Decode(&list)
	dates := map[string]string{}
	for _, model := range list.Data {
		var date string
		if unix, err := strconv.ParseInt(string(model.Date), 10, 64); err == nil && unix > 0 {
			date = time.Unix(unix, 0).UTC().Format(time.DateOnly)
		} else {
			_ = json.Unmarshal(model.Date, &date)
		}
		dates[model.ID] = date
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

// Close ends the lookups, and gives meter the warnings that came too late for any call.
func (t *Transport) Close(meter *modelcall.Meter) {
	t.mu.Lock()
	defer t.mu.Unlock()
	for _, l := range t.lookups {
		timer := time.AfterFunc(grace, l.cancel)
		<-l.done
		timer.Stop()
		l.cancel()
		for model, told := range l.told {
			if !told {
				meter.Warn(l.warning(model))
			}
		}
	}
}
