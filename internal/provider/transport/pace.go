package transport

import (
	"errors"
	"net/http"
	"net/netip"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/provider/api"
)

// paceLayer limits how many calls are in flight to one model. The limit starts
// high, falls when the server is overloaded, and recovers.
type paceLayer struct {
	next     http.RoundTripper
	limiters *sync.Map // hostModel to *limiter
}

type hostModel struct{ host, model string }

func (t paceLayer) RoundTrip(req *http.Request) (*http.Response, error) {
	found, _ := t.limiters.LoadOrStore(hostModel{req.URL.Host, api.Of(req).Model},
		&limiter{limit: initialLimit, local: isLocal(req.URL.Hostname())})
	l := found.(*limiter)
	slot, err := l.acquire(req.Context())
	if err != nil {
		return nil, err
	}
	result := inconclusive
	timeout, _ := settings.Timeout() // sendLayer reports a bad one
	defer func() { l.release(slot, result, timeout) }()
	resp, err := t.next.RoundTrip(req)
	result = resultOf(resp, err)
	return resp, err
}

func resultOf(resp *http.Response, err error) tryResult {
	switch {
	case errors.Is(err, errTimeout):
		return timedOut
	case err != nil:
	case api.ReplyOf(resp).Failure == nil:
		return served
	case api.ReplyOf(resp).Failure.Overloaded():
		return overloaded
	}
	return inconclusive
}

// isLocal reports whether host is on this machine or its network. Such a server
// queues what it cannot serve, and never says 429.
func isLocal(host string) bool {
	if addr, err := netip.ParseAddr(host); err == nil {
		return addr.IsLoopback() || addr.IsPrivate() || addr.IsUnspecified()
	}
	return !strings.Contains(host, ".") || strings.HasSuffix(host, ".local") || strings.HasSuffix(host, ".internal")
}
