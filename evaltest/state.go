package evaltest

import (
	"sync"
	"testing"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// run is what gates and reports need to know beyond a [Result]'s own fields.
// It is fixed once the Result is returned, apart from what mu guards.
type run struct {
	*plan
	chunks []strategies.Chunk              // all of a pipeline's; nil for other systems
	places map[string]evidence.Measurement // by question ID

	models      []string // as replies reported them
	judgeModels []string // those that gave verdicts
	warnings    []string

	stopped    error             // why questions went unasked
	late       []string          // the questions under way when time ran out
	passedOver bool              // -run picked another system of the same Compare
	test       string            // the test's name; empty after Evaluate
	subtests   map[string]string // by question ID

	mu         sync.Mutex
	t          testing.TB // nil after Evaluate, and once the test has ended
	reported   bool       // t has already failed for the questions' errors
	outcomes   []Outcome  // of every gate so far
	comparison *comparison
	freshErr   error // the first fresh verdict that could not be had

	freshMu sync.Mutex                 // held while asking, so that two gates pay once
	fresh   map[string][]judge.Verdict // by question ID
}

// state never returns nil, so that gates also work on a Result that the user built.
func (r *Result) state() *run {
	if r.run == nil {
		return &run{plan: &plan{}}
	}
	return r.run
}

func (s *run) locked(do func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	do()
}
