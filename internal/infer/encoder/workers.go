package encoder

import (
	"context"
	"runtime"
	"sync"

	"github.com/ragtest/ragtest/internal/infer/kernel"
)

// workers holds the idle ones. Nothing is computed without one, so their number
// bounds both the cores and the memory in use.
var workers = newWorkers(runtime.GOMAXPROCS(0))

func newWorkers(n int) chan *worker {
	idle := make(chan *worker, n)
	for range n {
		idle <- new(worker)
	}
	return idle
}

// A worker is the right to use one core, and the memory to do so.
type worker struct {
	// For the stack that the worker runs.
	hidden, firsts kernel.Buffer // a layer's input and output
	narrow, wide   kernel.Buffer // what is between them
	fileRow        []byte

	// For a part of any stack's work.
	panel     kernel.Buffer
	attention attentionBuffers
}

// withWorker waits its turn for a worker.
func withWorker(ctx context.Context, do func(*worker) error) error {
	if err := ctx.Err(); err != nil {
		return err
	}
	select {
	case w := <-workers:
		defer func() { workers <- w }()
		return do(w)
	case <-ctx.Done():
		return ctx.Err()
	}
}

// leastShare is the number of multiplications that repays waking a thread.
var leastShare int64 = 4 << 20

// share divides n items, each of about so many multiplications, between w and
// any idle workers. A worker is not idle if somebody is waiting for one.
func (w *worker) share(n int, multiplications int64, do func(w *worker, from, to int)) {
	helpers := idleWorkers(int(min(int64(n), int64(n)*multiplications/leastShare)) - 1)
	parts := len(helpers) + 1
	var group sync.WaitGroup
	for i, helper := range helpers {
		group.Go(func() {
			defer func() { workers <- helper }()
			do(helper, n*(i+1)/parts, n*(i+2)/parts)
		})
	}
	do(w, 0, n/parts)
	group.Wait()
}

// idleWorkers takes up to limit workers, without waiting.
func idleWorkers(limit int) []*worker {
	var taken []*worker
	for len(taken) < limit {
		select {
		case w := <-workers:
			taken = append(taken, w)
		default:
			return taken
		}
	}
	return taken
}
