// Package progress tells the user about work that takes long, in plain lines
// on standard error. A model outlives the test that loaded it, so its lines
// belong in no test's log; and standard output is an Example's to check.
package progress

import (
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

var (
	mu       sync.Mutex
	captured *strings.Builder
)

// Say writes one line.
func Say(format string, args ...any) {
	line := "ragtest: " + safetext.Line(fmt.Sprintf(format, args...)) + "\n"
	mu.Lock()
	defer mu.Unlock()
	if captured != nil {
		captured.WriteString(line)
		return
	}
	_, _ = os.Stderr.WriteString(line) // in one write, so that it splits no line of go test's
}

// Capture keeps the lines for a test to read, until it ends.
func Capture(t interface{ Cleanup(func()) }) (read func() string) {
	mu.Lock()
	defer mu.Unlock()
	before, lines := captured, &strings.Builder{}
	captured = lines
	t.Cleanup(func() {
		mu.Lock()
		defer mu.Unlock()
		captured = before
	})
	return func() string {
		mu.Lock()
		defer mu.Unlock()
		return lines.String()
	}
}

const (
	minInterval = 10 * time.Second
	maxInterval = 30 * time.Second
)

// A Clock spaces the lines about one piece of work: none in its first ten
// seconds, then ever more rarely, down to one in thirty seconds.
type Clock struct{ start, last time.Time }

// Start returns the clock of work that begins now.
func Start() Clock {
	now := time.Now()
	return Clock{now, now}
}

// Elapsed is how long the work has taken.
func (c *Clock) Elapsed() time.Duration { return time.Since(c.start) }

// Due reports whether it is time for a line, and if so starts the next interval.
func (c *Clock) Due() bool {
	if time.Since(c.last) < min(max(minInterval, c.last.Sub(c.start)), maxInterval) {
		return false
	}
	c.last = time.Now()
	return true
}

// Left estimates the time for what remains, at the rate of what is done.
func (c *Clock) Left(done, remaining int64) time.Duration {
	const longest = 1000 * time.Hour // so that a crawl cannot overflow
	left := float64(c.Elapsed()) * float64(remaining) / float64(max(done, 1))
	return max(time.Duration(min(left, float64(longest))).Round(time.Second), time.Second)
}

// Size writes a number of bytes as the hub's pages do, in decimal units.
func Size(bytes int64) string {
	switch n := float64(bytes); {
	case n >= 999.5e6:
		return fmt.Sprintf("%.2f GB", n/1e9)
	case n >= 999.5e3:
		return fmt.Sprintf("%.0f MB", n/1e6)
	case n >= 1e3:
		return fmt.Sprintf("%.0f kB", n/1e3)
	}
	return fmt.Sprintf("%d B", bytes)
}
