// Package pool runs users' code on our own goroutines, whatever GOMAXPROCS is.
package pool

import (
	"sync"
	"sync/atomic"
)

// DefaultWorkers is high because the work mostly waits on a network, and the
// transport backs off when a provider cannot keep up.
const DefaultWorkers = 64

// Each calls do for 0 to n-1, starting them in order, at most workers at once.
func Each(n, workers int, do func(i int)) {
	var next atomic.Int64
	var wg sync.WaitGroup
	for range min(n, workers) {
		wg.Go(func() {
			for i := int(next.Add(1)) - 1; i < n; i = int(next.Add(1)) - 1 {
				do(i)
			}
		})
	}
	wg.Wait()
}
