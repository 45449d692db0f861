package modelcall

import (
	"context"
	"sync"
	"sync/atomic"
	"time"
)

// Clock times a system's answer. It stands still while ragtest's own pacing
// holds back all the model calls that the system has under way. A nil Clock
// ignores everything.
type Clock struct {
	mu            sync.Mutex
	elapsed       time.Duration
	since         time.Time
	calls, queued int
	stored        bool

	strays       *atomic.Int64
	straysBefore int64
}

type clockKey struct{}

// StartClock returns a context that is timed from now. test names the top-level
// test that the work belongs to, or is empty if that is not known.
func StartClock(ctx context.Context, test string) (context.Context, *Clock) {
	c := &Clock{since: time.Now(), strays: strayReplays(test)}
	c.straysBefore = c.strays.Load()
	return context.WithValue(ctx, clockKey{}, c), c
}

// ClockOf returns the innermost clock of ctx, or nil.
func ClockOf(ctx context.Context) *Clock {
	c, _ := ctx.Value(clockKey{}).(*Clock)
	return c
}

// Queue says that a call waits its turn. [Clock.Send] and [Clock.End] must follow.
func (c *Clock) Queue() { c.change(func() { c.calls, c.queued = c.calls+1, c.queued+1 }) }

// Send says that a queued call waits no longer.
func (c *Clock) Send() { c.change(func() { c.queued-- }) }

// End says that a call is over.
func (c *Clock) End() { c.change(func() { c.calls-- }) }

// NoteStored says that a stored result stood in for work, so that the time is too short.
func (c *Clock) NoteStored() { c.change(func() { c.stored = true }) }

// Read returns the time so far, which is never 0, and whether it is too short to be real.
func (c *Clock) Read() (elapsed time.Duration, stored bool) {
	c.change(func() { elapsed, stored = max(c.elapsed, 1), c.stored })
	return elapsed, stored || c.strays.Load() != c.straysBefore
}

func (c *Clock) change(apply func()) {
	if c == nil {
		return
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if c.queued == 0 || c.queued < c.calls {
		c.elapsed += now.Sub(c.since)
	}
	c.since = now
	apply()
}

// strays counts the replays that came with no suite's context, by top-level
// test, and under "" for all.
var strays sync.Map

func strayReplays(test string) *atomic.Int64 {
	count, _ := strays.LoadOrStore(test, new(atomic.Int64))
	return count.(*atomic.Int64)
}

// NoteStrayReplay tells every running clock of a test, since any of their
// systems may have made the call.
func NoteStrayReplay(test string) {
	strayReplays(test).Add(1)
	strayReplays("").Add(1)
}
