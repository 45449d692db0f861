// Package pace limits how many calls are in flight to one model. The limit
// starts high, falls when the server pushes back, and recovers.
package pace

import (
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/transport/send"
)

// Limits holds a limit for each host and model. The zero value is ready.
type Limits struct{ byTarget sync.Map }

type target struct{ host, model string }

// Transport makes calls wait for their turn.
type Transport struct {
	Next   http.RoundTripper
	Limits *Limits
}

// RoundTrip implements [http.RoundTripper].
func (t Transport) RoundTrip(req *http.Request) (*http.Response, error) {
	found, _ := t.Limits.byTarget.LoadOrStore(target{req.URL.Host, api.Of(req).Model},
		&limiter{limit: initial, local: local(req.URL.Hostname())})
	l := found.(*limiter)
	turn, err := l.acquire(req.Context())
	if err != nil {
		return nil, err
	}
	result := inconclusive
	timeout, _ := settings.Timeout() // package send reports a bad one
	defer func() { l.release(turn, result, timeout) }()
	resp, err := t.Next.RoundTrip(req)
	result = outcomeOf(resp, err)
	return resp, err
}

func outcomeOf(resp *http.Response, err error) outcome {
	if errors.Is(err, send.ErrTimeout) {
		return timedOut
	}
	if err != nil {
		return inconclusive
	}
	failure := api.ReplyOf(resp).Failure
	if failure == nil {
		return served
	}
	const anthropicOverloaded = 529
	switch failure.Status {
	case http.StatusTooManyRequests, http.StatusServiceUnavailable, anthropicOverloaded:
		return overloaded
	}
	return inconclusive
}

// local reports whether host is on this machine or its network. Such a server
// queues what it cannot serve, and never says 429.
func local(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback() || addr.IsPrivate() || addr.IsUnspecified()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}
