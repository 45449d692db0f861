package transport

import (
	"context"
	"errors"
	"net/http"
	"net/netip"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/ragtest/ragtest/internal/base/modelcall"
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
	clock := modelcall.ClockOf(req.Context())
	clock.Queue()
	defer clock.End()
	slot, err := l.acquire(req.Context())
	clock.Send()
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

const (
	initialLimit = 64
	maxLimit     = 1024
	// limitGrowth per reply makes the limit half as large again with each full round.
	limitGrowth = 0.5

	// A local server is slow once a reply takes longer than slowAfter, and
	// slowFactor times its best. Slowness leaves slowFloor calls in flight, or
	// fewer if the last of those would wait for over half of a try's time.
	slowAfter  = 5 * time.Second
	slowFactor = 4
	slowFloor  = 4
)

type tryResult int

const (
	inconclusive tryResult = iota
	served
	overloaded
	timedOut
)

type limiter struct {
	local bool

	mu         sync.Mutex
	limit      float64
	inFlight   int
	queue      []chan slot
	reductions int
	served     int
	fastest    time.Duration
}

// slot is the state of the limiter when a call was let through.
type slot struct {
	start              time.Time
	reductions, served int
}

func (l *limiter) acquire(ctx context.Context) (slot, error) {
	if err := ctx.Err(); err != nil {
		return slot{}, err
	}
	ready := make(chan slot, 1)
	l.mu.Lock()
	l.queue = append(l.queue, ready)
	l.admit()
	l.mu.Unlock()

	select {
	case t := <-ready:
		return t, nil
	case <-ctx.Done():
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if i := slices.Index(l.queue, ready); i >= 0 {
		l.queue = slices.Delete(l.queue, i, i+1)
	} else {
		l.inFlight--
		l.admit()
	}
	return slot{}, ctx.Err()
}

func (l *limiter) admit() {
	for len(l.queue) > 0 && l.inFlight < int(l.limit) {
		l.inFlight++
		l.queue[0] <- slot{time.Now(), l.reductions, l.served}
		l.queue = l.queue[1:]
	}
}

func (l *limiter) release(t slot, result tryResult, timeout time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case result == served:
		l.adapt(t, timeout)
	case result != inconclusive && t.reductions == l.reductions: // calls sent before the last reduction say nothing new
		l.reductions++
		if result == timedOut && l.local && l.served > t.served {
			l.limit = min(l.limit, float64(l.served-t.served)) // all that it gets through in a try's time
		}
		l.limit = max(l.limit/2, 1)
	}
	l.inFlight--
	l.admit()
}

func (l *limiter) adapt(t slot, timeout time.Duration) {
	took := time.Since(t.start)
	if l.served++; l.served == 1 || took < l.fastest {
		l.fastest = took
	}
	tolerable, safe := max(slowAfter, slowFactor*l.fastest), timeout/2
	queued := took > l.fastest*3/2
	switch {
	case l.local && queued && took > min(tolerable, safe):
		// Keep as many in flight as the server gets through in a tolerable time.
		rate := float64(l.served-t.served) / took.Seconds()
		fit := min(max(rate*tolerable.Seconds(), slowFloor), rate*safe.Seconds())
		l.limit = min(l.limit, max(fit, 1))
	case l.local && took > safe: // one more call could make it time out
	case l.limit < initialLimit || len(l.queue) > 0:
		l.limit = min(l.limit+limitGrowth, maxLimit)
	}
}
