package evaltest

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"
	"testing"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// Run evaluates a system, with one subtest per question, and logs its scores.
// A test's runs are named run1, run2 and so on. Run fails the test only on a
// bad set-up or on more errors than AllowFailed: scores are for gates to judge.
func (s Suite) Run(t *testing.T, system System) *Result {
	t.Helper()
	name := nextRunName(t)
	return s.Compare(t, map[string]System{name: system})[name]
}

// Compare is [Suite.Run] for several named systems at once. It logs them
// ranked, and says which cannot be told from the best.
func (s Suite) Compare(t *testing.T, systems map[string]System) Results {
	t.Helper()
	names := slices.Sorted(maps.Keys(systems))
	p, err := s.plan()
	if err = errors.Join(err, checkSystems(names, systems)); err != nil {
		publishRefusal(t, names, err)
		t.Fatal(safetext.Block("cannot evaluate:\n" + err.Error()))
	}

	ctx, cancel := gotest.Context(t)
	defer cancel()
	b := p.newBatch(ctx)
	defer b.close()
	evaluations := make([]*evaluation, len(names))
	for i, name := range names {
		evaluations[i] = b.newEvaluation(name, systems[name])
	}
	subtests := b.runSubtests(t, evaluations)

	results, byName := make([]*Result, len(names)), Results{}
	var setUpErrs []error
	for i, e := range evaluations {
		r := e.result()
		r.run.t, r.run.test, r.run.subtests = t, t.Name(), subtests
		r.run.passedOver = len(r.Questions) == 0 && b.done.Load() > 0
		noteRun(t, r.Unselected == 0 && len(r.errored()) == 0)
		if e.setUpErr != nil {
			setUpErrs = append(setUpErrs, fmt.Errorf("%s: %w", safetext.Line(e.name), e.setUpErr))
		}
		results[i], byName[e.name] = r, r
	}
	publishAtEnd(t, results)
	t.Cleanup(func() {
		for _, r := range results {
			r.run.locked(func() { r.run.t = nil })
		}
	})
	if err := listProblems(setUpErrs); err != nil {
		t.Fatal(safetext.Block("cannot evaluate:\n" + err.Error()))
	}
	t.Log("\n" + safetext.Block(scoreboard(results)))
	reportErrors(t, results)
	return byName
}

func checkSystems(names []string, systems map[string]System) error {
	if len(names) == 0 {
		return errors.New("there are no systems to compare")
	}
	var problems []error
	for _, name := range names {
		if isNil(systems[name]) {
			problems = append(problems, fmt.Errorf("the system %q is nil", name))
		}
	}
	return errors.Join(problems...)
}

// runSubtests returns each question's subtest name by ID. The work happens
// inside the subtests, because only there do we learn what -run selected.
func (b *batch) runSubtests(t *testing.T, evaluations []*evaluation) map[string]string {
	t.Helper()
	var ids, systems []string
	for _, p := range b.Pairs {
		ids = append(ids, p.ID)
	}
	for _, e := range evaluations {
		systems = append(systems, e.name)
	}
	questions := gotest.Names(ids)
	systems = gotest.Names(systems)

	finished := make(chan struct{})
	go func() {
		defer close(finished)
		pool.Each(len(evaluations), len(evaluations), func(i int) {
			selected := false
			t.Run(systems[i], func(t *testing.T) {
				selected = true
				evaluations[i].runQuestions(t, questions)
			})
			if !selected {
				b.unselected.Add(int64(len(ids)))
			}
		})
	}()
	b.showProgress(t, len(ids)*len(evaluations), finished)

	byID := make(map[string]string, len(ids))
	for i, id := range ids {
		byID[id] = questions[i]
	}
	return byID
}

func (e *evaluation) runQuestions(t *testing.T, names []string) {
	b := e.batch
	pool.Each(len(names), b.Concurrency, func(i int) {
		if b.shard.Holds(b.Pairs[i].ID) {
			t.Run(names[i], func(t *testing.T) {
				if a := e.ask(i); !a.stopped && e.setUpErr == nil {
					fmt.Fprintln(t.Output(), a.logText(gotest.Narrowed(t)))
				}
			})
		}
		if e.answers[i] == nil {
			b.unselected.Add(1)
		}
	})
}

// reportErrors fails the test once for each distinct reason, however many
// systems and questions share it.
func reportErrors(t *testing.T, results []*Result) {
	t.Helper()
	told := map[string]bool{}
	for _, r := range results {
		f := r.errorFailure()
		if f == nil {
			continue
		}
		r.run.reported = true
		cause := f.causes[0].Error()
		switch {
		case !told[cause]:
			t.Error("\n" + f.Error())
		case r.run.stopped == nil:
			t.Errorf("%s: %s, as above", safetext.Line(r.Name), r.errorCount())
		}
		told[cause] = true
	}
}

var runCounts = struct {
	sync.Mutex
	of map[*testing.T]int
}{of: map[*testing.T]int{}}

func nextRunName(t *testing.T) string {
	runCounts.Lock()
	defer runCounts.Unlock()
	runCounts.of[t]++
	if runCounts.of[t] == 1 {
		t.Cleanup(func() {
			runCounts.Lock()
			defer runCounts.Unlock()
			delete(runCounts.of, t)
		})
	}
	return fmt.Sprintf("run%d", runCounts.of[t])
}
