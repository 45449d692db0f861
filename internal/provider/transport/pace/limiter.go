package pace

import (
	"context"
	"slices"
	"sync"
	"time"
)

const (
	initial = 64
	ceiling = 1024
	// growth per reply makes the limit half as large again with each full round.
	growth = 0.5

	// A local server is slow once a reply takes longer than slowAfter, and
	// slowFactor times its best. Slowness leaves slowFloor calls in flight, or
	// fewer if the last of those would wait for over half of a try's time.
	slowAfter  = 5 * time.Second
	slowFactor = 4
	slowFloor  = 4
)

type outcome int

const (
	inconclusive outcome = iota
	served
	overloaded
	timedOut
)

type limiter struct {
	local bool

	mu       sync.Mutex
	limit    float64
	inFlight int
	queue    []chan turn
	cuts     int
	served   int
	fastest  time.Duration
}

// turn is the state of the limiter when a call was let through.
type turn struct {
	start        time.Time
	cuts, served int
}

func (l *limiter) acquire(ctx context.Context) (turn, error) {
	if err := ctx.Err(); err != nil {
		return turn{}, err
	}
	ready := make(chan turn, 1)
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
	return turn{}, ctx.Err()
}

func (l *limiter) admit() {
	for len(l.queue) > 0 && l.inFlight < int(l.limit) {
		l.inFlight++
		l.queue[0] <- turn{time.Now(), l.cuts, l.served}
		l.queue = l.queue[1:]
	}
}

func (l *limiter) release(t turn, result outcome, timeout time.Duration) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case result == served:
		l.adapt(t, timeout)
	case result != inconclusive && t.cuts == l.cuts: // calls sent before the last cut say nothing new
		l.cuts++
		if result == timedOut && l.local && l.served > t.served {
			l.limit = min(l.limit, float64(l.served-t.served)) // all that it gets through in a try's time
		}
		l.limit = max(l.limit/2, 1)
	}
	l.inFlight--
	l.admit()
}

func (l *limiter) adapt(t turn, timeout time.Duration) {
	took := time.Since(t.start)
	if l.served++; l.served == 1 || took < l.fastest {
		l.fastest = took
	}
	bearable, safe := max(slowAfter, slowFactor*l.fastest), timeout/2
	queued := took > l.fastest*3/2
	switch {
	case l.local && queued && took > min(bearable, safe):
		// Keep as many in flight as the server gets through in a bearable time.
		rate := float64(l.served-t.served) / took.Seconds()
		fit := min(max(rate*bearable.Seconds(), slowFloor), rate*safe.Seconds())
		l.limit = min(l.limit, max(fit, 1))
	case l.local && took > safe: // one more call could make it time out
	case l.limit < initial || len(l.queue) > 0:
		l.limit = min(l.limit+growth, ceiling)
	}
}
