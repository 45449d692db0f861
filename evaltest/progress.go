package evaltest

import (
	"fmt"
	"testing"
	"time"

	"github.com/ragtest/ragtest/internal/base/modelcall"
)

const progressEvery = 2 * time.Second

// showProgress waits for finished, and under -v logs how far the batch is.
func (b *batch) showProgress(t *testing.T, questions int, finished <-chan struct{}) {
	t.Helper()
	start := time.Now()
	for {
		// Slower as the run goes on, so that an hour does not fill the log.
		var tick <-chan time.Time
		if testing.Verbose() {
			tick = time.After(min(max(progressEvery, time.Since(start)/5), 30*time.Second))
		}
		select {
		case <-finished:
			return
		case <-tick:
			total := questions - int(b.unselected.Load())
			t.Log(progressLine(int(b.done.Load()), total, b.meter.Read().Usage, time.Since(start)))
		}
	}
}

func progressLine(done, total int, u modelcall.Usage, elapsed time.Duration) string {
	left := "time left unknown"
	if done > 0 {
		estimate := elapsed / time.Duration(done) * time.Duration(total-done)
		left = fmt.Sprintf("about %s left", max(estimate.Round(time.Second), time.Second))
	}
	return fmt.Sprintf("progress: %d of %d done, %d replayed, %s, %s", done, total, u.Replayed, Usage(u).cost(), left)
}
