package model

import (
	"fmt"
	"sync"
	"time"

	"github.com/ragtest/ragtest/internal/base/progress"
)

const (
	// longestPause is how long the models may be idle within one stretch of work,
	// as between the questions of a run.
	longestPause = 10 * time.Second
	// longQueue is the fewest waiting inputs that are worth a mention. A judge asks
	// for a few at a time, which says nothing of how much is left.
	longQueue = 100
)

// work is that of all the models in the process, so that one line speaks for them.
var work = new(activity)

// activity reports on work that many callers share.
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

// computed counts n more outputs, and now and then says so, and whether they were kept.
func (a *activity) computed(n int, kept bool) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.total, a.inStretch = a.total+n, a.inStretch+n
	if a.clock == nil || !a.clock.Due() {
		return
	}
	queue, fate := "", "results are kept for the next run"
	if a.waiting >= longQueue {
		queue = fmt.Sprintf(", %d waiting", a.waiting)
	}
	if !kept {
		fate = "results are not being kept; set RAGTEST_CACHE to a folder that can be written"
	}
	progress.Say("running local models: %d inputs done in %v%s; %s", a.inStretch, a.clock.Elapsed().Round(time.Second), queue, fate)
}
