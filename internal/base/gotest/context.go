// Package gotest fits an evaluation into go test: its deadline, its cache,
// its subtest names and its command line.
package gotest

import (
	"context"
	"fmt"
	"testing"
	"time"
)

const maxReserve = 30 * time.Second

// ErrDeadline is the cause of a [Context] that ran out of time.
var ErrDeadline = fmt.Errorf("stopped before the test deadline; raise go test's -timeout (%w)", context.DeadlineExceeded)

// Context ends early enough to report: the test's own timeout is a panic that
// runs no cleanup. It keeps a tenth of the time left, and at most 30 s.
func Context(t testing.TB) (context.Context, context.CancelFunc) {
	if deadline, ok := deadlineOf(t); ok {
		reserve := min(time.Until(deadline)/10, maxReserve)
		return context.WithDeadlineCause(context.Background(), deadline.Add(-reserve), ErrDeadline)
	}
	// Not t.Context: that has ended by the time a cleanup asserts.
	return context.WithCancel(context.Background())
}

func deadlineOf(t testing.TB) (deadline time.Time, ok bool) {
	timed, ok := t.(interface{ Deadline() (time.Time, bool) })
	if !ok {
		return time.Time{}, false
	}
	// Deadline panics in a synctest bubble, and there is no asking beforehand.
	defer func() { ok = recover() == nil && ok }()
	return timed.Deadline()
}
