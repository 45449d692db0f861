package model

import (
	"sync"
	"time"

	"github.com/ragtest/ragtest/internal/infer/progress"
)

// longestPause is how long a model may be idle within one stretch of work, as
// between the questions of a run.
const longestPause = 10 * time.Second

// activity reports on a model's work, however many callers share it.
type activity struct {
	mu        sync.Mutex
	waiting   int
	total     int // computed so far, which tests ask
	inStretch int
	clock     *progress.Clock // of the stretch
	idleSince time.Time
}

// add counts inputs that start to wait, or with a negative n, that cease to.
func (a *activity) add(n int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.waiting == 0 && time.Since(a.idleSince) > longestPause {
		a.clock = nil
	}
	if a.waiting += n; a.waiting == 0 {
		a.idleSince = time.Now()
	}
}

// begin starts a stretch, if none is under way. A download is no part of it.
func (a *activity) begin() {
	a.mu.Lock()
	defer a.mu.Unlock()
	if a.clock == nil {
		clock := progress.Start()
		a.clock, a.inStretch = &clock, 0
	}
}

// computed counts n more outputs, and says so now and then.
func (a *activity) computed(name string, n int) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.total, a.inStretch = a.total+n, a.inStretch+n
	if a.clock != nil && a.clock.Due() {
		// No time left is given, since callers ask for more as they go.
		progress.Say("running %s: %d inputs done in %v, %d waiting", name, a.inStretch, a.clock.Elapsed().Round(time.Second), a.waiting)
	}
}
