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
	// slowFactor times its best. Slowness alone leaves slowFloor calls in flight.
	slowAfter  = 5 * time.Second
	slowFactor = 4
	slowFloor  = 4
)

type outcome int

const (
	inconclusive outcome = iota
	served
	overloaded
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

func (l *limiter) release(t turn, result outcome) {
	l.mu.Lock()
	defer l.mu.Unlock()
	switch {
	case result == served:
		l.adapt(t)
	case result == overloaded && t.cuts == l.cuts: // calls sent before the last cut say nothing new
		l.cuts++
		l.limit = max(l.limit/2, 1)
	}
	l.inFlight--
	l.admit()
}

func (l *limiter) adapt(t turn) {
	took := time.Since(t.start)
	if l.served++; l.served == 1 || took < l.fastest {
		l.fastest = took
	}
	bearable := max(slowAfter, slowFactor*l.fastest)
	switch {
	case l.local && took > bearable:
		// Keep as many in flight as the server gets through in a bearable time.
		rate := float64(l.served-t.served) / took.Seconds()
		l.limit = min(l.limit, max(rate*bearable.Seconds(), slowFloor))
	case l.limit < initial || len(l.queue) > 0:
		l.limit = min(l.limit+growth, ceiling)
	}
}
