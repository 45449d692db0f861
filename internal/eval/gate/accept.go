package gate

import (
	"context"
	"slices"
	"sync"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// acceptCommand covers all that failed in this run. A baseline cannot be
// written from some of its questions, so a partial run gets its own test, whole.
func acceptCommand(r *run.Result) string {
	if r.Unselected > 0 {
		return gotest.AcceptOnly(r.Facts.Test.Name)
	}
	return gotest.Accept(r.Facts.Test.Name)
}

// writeIfFailed gates as RAGTEST_UPDATE=new does, and replaces the baseline
// only for a failure which that would mend.
func (f baselineFile) writeIfFailed() Gate {
	check, writeAll := f.writeNew(), sync.OnceValue(f.writeAll)
	return func(ctx context.Context, s *Subject) Outcome {
		checked := check(ctx, s)
		if failed := asFailure(checked.Err); failed == nil || !failed.rewritable {
			return checked
		}
		o := writeAll()
		o.Notes, o.Spent = slices.Concat(checked.Notes, o.Notes), checked.Spent
		return o
	}
}
