package session

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"testing"

	"github.com/ragtest/ragtest/internal/base/gotest"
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
	b := plan.NewBatch(ctx)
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
		results[i], histories[i] = r, &History{Result: func() *run.Result { return r }, session: s, t: t}
		s.NoteRun(t, r.Unselected == 0 && len(r.Errored()) == 0)
		if err := e.SetUpErr(); err != nil {
			setUpErrs = append(setUpErrs, fmt.Errorf("%s: %w", safetext.Line(r.Name), err))
		}
	}
	s.publishAtEnd(t, histories)
	if err := run.JoinProblems(setUpErrs, run.ProblemsShown); err != nil {
		t.Fatal(safetext.Block("cannot evaluate:\n" + err.Error()))
	}
	t.Log("\n" + safetext.Block(terminal.Scoreboard(results)))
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
			t.Errorf("%s: %s, as above", safetext.Line(r.Name), terminal.ErrorCount(r))
		}
		told[cause] = true
	}
}
