package session

import (
	"fmt"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
)

const progressEvery = 2 * time.Second

// runSubtests does the work inside the subtests, because only there do we
// learn what -run selected.
func runSubtests(t *testing.T, b *run.Batch, names []string, evaluations []*run.Evaluation) run.Test {
	t.Helper()
	ids := make([]string, len(b.Pairs))
	for i, p := range b.Pairs {
		ids[i] = p.ID
	}
	systems, questions := gotest.Names(names), gotest.Names(ids)

	var selected atomic.Int64 // questions that have not been found to be left out
	selected.Store(int64(len(systems) * len(questions)))
	finished := make(chan struct{})
	go func() {
		defer close(finished)
		pool.Each(len(systems), len(systems), func(i int) {
			if !runIfSelected(t, systems[i], func(t *testing.T) { runQuestions(t, b, evaluations[i], questions, &selected) }) {
				selected.Add(-int64(len(questions)))
			}
		})
	}()
	showProgress(t, b, &selected, finished)

	test := run.Test{Name: t.Name(), Subtests: make(map[string]string, len(ids))}
	for i, id := range ids {
		test.Subtests[id] = questions[i]
	}
	return test
}

func runQuestions(t *testing.T, b *run.Batch, e *run.Evaluation, names []string, selected *atomic.Int64) {
	pool.Each(len(names), b.Concurrency, func(i int) {
		ask := func(t *testing.T) {
			if q, own := e.Ask(i); own {
				fmt.Fprintln(t.Output(), terminal.SubtestLog(q, gotest.Narrowed(t)))
			}
		}
		if !b.Shard.Holds(b.Pairs[i].ID) || !runIfSelected(t, names[i], ask) {
			selected.Add(-1)
		}
	})
}

// runIfSelected reports whether the subtest ran, which t.Run does not.
func runIfSelected(t *testing.T, name string, subtest func(*testing.T)) (ran bool) {
	t.Run(name, func(t *testing.T) {
		ran = true
		subtest(t)
	})
	return ran
}

// showProgress waits for finished, and under -v logs how far the batch is.
func showProgress(t *testing.T, b *run.Batch, selected *atomic.Int64, finished <-chan struct{}) {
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
			done, usage := b.Progress()
			t.Log(terminal.Progress(done, int(selected.Load()), usage, time.Since(start)))
		}
	}
}
