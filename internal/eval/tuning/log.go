package tuning

import (
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/text/tokens"
)

// Log hears how a search is going. It is called only on the search's own goroutine.
type Log interface {
	Helper()
	Log(line string)
	// Announce is for a cost, which must be seen before it is spent.
	Announce(line string)
}

func (j *job) opening() string {
	line := fmt.Sprintf("Trying %s, %s and %s of top-k, within %d context tokens.",
		wording.Count(len(j.Chunkers), "chunker"), wording.Count(len(j.Retrievers), "retriever"), wording.Count(len(j.TopK), "value"), j.MaxContextTokens)
	mayCost := func(r rag.Retriever) bool { _, local := r.(rag.BM25); return !local }
	if len(j.Chunkers) > 1 && slices.ContainsFunc(slices.Collect(maps.Values(j.Retrievers)), mayCost) {
		size := 0
		for _, d := range j.plan.Docs {
			size += tokens.Count(d.Text)
		}
		line += fmt.Sprintf(" A retriever will index the corpus of %d tokens once for each chunker.", size)
	}
	return line
}

// showProgress calls work, and logs how far it is ever more rarely.
func showProgress(log Log, units string, total int, done func() int, work func()) {
	log.Helper()
	finished, clock := make(chan struct{}), progress.Start()
	go func() {
		defer close(finished)
		work()
	}()
	for {
		select {
		case <-finished:
			return
		case <-time.After(min(max(2*time.Second, clock.Elapsed()/2), 30*time.Second)):
			n, left := done(), "time left unknown"
			if n > 0 {
				left = fmt.Sprintf("about %s left", clock.Left(int64(n), int64(total-n)))
			}
			log.Log(fmt.Sprintf("progress: %d of %d %s, %s", n, total, units, left))
		}
	}
}
