package session

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
)

// Compare evaluates systems with one subtest per question, logs their scores,
// and has their reports written when t ends. It ends t on a bad set-up.
func (s *Session) Compare(t *testing.T, suite run.Suite, systems map[string]run.System) []*History {
	t.Helper()
	names := slices.Sorted(maps.Keys(systems))
	plan, err := suite.Plan()
	if err = errors.Join(err, checkSystems(names, systems)); err != nil {
		publishRefusal(t, names, err)
		t.Fatal(safetext.Block("cannot evaluate:\n" + err.Error()))
	}

	ctx, cancel := gotest.Context(t)
	defer cancel()
	b := plan.NewBatch(ctx, s.test)
	defer b.Close()
	evaluations := make([]*run.Evaluation, len(names))
	for i, name := range names {
		evaluations[i] = b.NewEvaluation(name, systems[name])
	}
	test := runSubtests(t, b, names, evaluations)

	results, histories := make([]*run.Result, len(names)), make([]*History, len(names))
	var setUpErrs []error
	for i, e := range evaluations {
		r := e.Result(test)
		results[i], histories[i] = r, &History{Result: func() *run.Result { return r }, t: t}
		s.NoteRun(t, r.Unselected == 0 && len(r.Errored()) == 0)
		if err := e.SetUpErr(); err != nil {
			setUpErrs = append(setUpErrs, fmt.Errorf("%s: %w", safetext.Line(r.Name), err))
		}
	}
	s.publishAtEnd(t, histories)
	if err := run.JoinProblems(setUpErrs, run.ProblemsShown); err != nil {
		t.Fatal(safetext.Block("cannot evaluate:\n" + err.Error()))
	}
	t.Log("\n" + safetext.Block(terminal.Scoreboard(results)+terminal.Latencies(results)))
	reportErrors(t, histories)
	return histories
}

func checkSystems(names []string, systems map[string]run.System) error {
	if len(names) == 0 {
		return errors.New("there are no systems to compare")
	}
	var problems []error
	for _, name := range names {
		if run.IsNil(systems[name]) {
			problems = append(problems, fmt.Errorf("the system %q is nil", name))
		}
	}
	return errors.Join(problems...)
}

// reportErrors fails the test once for each distinct reason, however many
// systems and questions share it.
func reportErrors(t *testing.T, histories []*History) {
	t.Helper()
	told := map[string]bool{}
	for _, h := range histories {
		r := h.Result()
		err := gate.TooManyErrors(r)
		if err == nil {
			continue
		}
		h.errorsReported = true
		cause := gate.FirstCause(err).Error()
		switch {
		case !told[cause]:
			t.Error("\n" + err.Error())
		case r.Facts.Stopped == nil:
			t.Errorf("%s: %s, as above", safetext.Line(r.Name), whyUnsound(r))
		}
		told[cause] = true
	}
}

func whyUnsound(r *run.Result) string {
	if r.Facts.HasStale() {
		return "some evidence is not in Suite.Docs"
	}
	return terminal.ErrorCount(r)
}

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
