package session

import (
	"context"
	"fmt"
	"os"
	"slices"
	"sync"
	"testing"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/eval/report"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// History is what has happened to one result since its run. The zero value
// serves a result that belongs to no test.
type History struct {
	// Result gives the result that is reported when the test ends.
	Result func() *run.Result

	fresh run.FreshVerdicts

	mu             sync.Mutex
	t              testing.TB // nil once the test has ended
	errorsReported bool       // t has already failed for the questions' errors
	checked        bool       // by a gate, if only as what another result is held to
	gating         report.Gating
	gaps           []string // in the coverage, as of the last check outside a test
	coverage       gate.Coverage
	shardFalls     []string // the means that a shard saw fall, below any baseline
}

// Subject starts a check of r.
func (h *History) Subject(r *run.Result) *gate.Subject { return gate.NewSubject(r, &h.fresh) }

// Note keeps what a built-in gate did, which a user's gate around it would not pass on.
func (h *History) Note(o gate.Outcome) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.checked = h.checked || !o.Skipped
	h.coverage.Add(o.Checked)
	if c := o.Comparison; c != nil {
		if h.t != nil {
			h.gating.Comparisons = append(h.gating.Comparisons, o)
		}
		if c.Result.Of == nil && c.Result.Facts.Shard.Partial() {
			h.shardFalls = wording.Distinct(append(h.shardFalls, c.Falls()...))
		}
	}
	h.gating.Unchecked = wording.Distinct(append(h.gating.Unchecked, o.Unchecked...))
}

// Check applies gates, keeps their outcomes for the report, and returns them as one.
func (h *History) Check(ctx context.Context, s *gate.Subject, gates []gate.Gate) gate.Outcome {
	if s.Result == nil {
		return gate.Outcome{Err: run.ErrNilResult}
	}
	if !s.BuiltByUser() {
		gotest.Uncache() // it may come from TestMain, before the flags were parsed
	}
	var outcomes []gate.Outcome
	switch invalid, strict, unsound := gate.Validate(gates), gate.Strict(gate.LeftOut(s.Result)), gate.Unsound(s.Result); {
	case invalid != nil:
		outcomes = []gate.Outcome{{Name: "set-up", Err: invalid}}
	case s.Facts.HasStale(): // in a shard too, and whichever system the filter picked
		outcomes = []gate.Outcome{{Name: "all gates", Err: unsound}}
	case strict != nil:
		outcomes = []gate.Outcome{{Name: "all gates", Err: strict}}
	case s.Facts.Shard.Partial():
		return h.checkShard(ctx, s, gates)
	case s.Facts.FilteredOut:
		return gate.Outcome{Notes: []string{safetext.Line(s.Name) + ": not gated, because the filter picked another system"}}
	case unsound != nil:
		outcomes = []gate.Outcome{{Name: "all gates", Err: unsound}}
	default:
		outcomes = gate.Apply(ctx, s, gates)
	}
	merged := gate.Merge(s.Result, outcomes)
	h.mu.Lock()
	defer h.mu.Unlock()
	if h.t == nil && s.Of == nil && merged.Err == nil && !merged.Skipped {
		// No test's end will tell.
		if h.gaps = h.coverage.Gaps(s.Result); len(h.gaps) > 0 {
			merged.Notes, merged.Unchecked, merged.Err = append(merged.Notes, h.gaps...), append(merged.Unchecked, h.gaps...), gate.Strict(h.gaps...)
		}
	}
	if h.checked = h.checked || !merged.Skipped; s.Of == nil && h.t != nil {
		for _, o := range outcomes {
			h.gating.Gates = append(h.gating.Gates, report.GateOf(o))
		}
	}
	return merged
}

// checkShard fails only on errors: a part of a passing set often misses a
// threshold by chance. The gates still run, to record the fresh verdicts that
// the merged run will ask for.
func (h *History) checkShard(ctx context.Context, s *gate.Subject, gates []gate.Gate) gate.Outcome {
	notes := []string{fmt.Sprintf("shard %s ran %s: its gates wait for the merged run", s.Facts.Shard, terminal.Extent(s.Result))}
	if err := gate.TooManyErrors(s.Result); err != nil {
		return gate.Outcome{Notes: notes, Err: err}
	}
	if len(s.Evaluated()) > 0 {
		gate.Apply(ctx, s, gates)
	}
	return gate.Outcome{Notes: notes, Err: h.fresh.Err()}
}

// Log sends notes to the test that made r. If there is none, those of a shard
// or an update, and those on unchecked expectations, go to standard error.
func (h *History) Log(r *run.Result, notes []string) {
	update, _ := settings.Update() // a bad value is for the gates to report
	h.mu.Lock()
	defer h.mu.Unlock()
	for _, note := range notes {
		if h.t != nil {
			fmt.Fprintln(h.t.Output(), safetext.Block(note))
		} else if update != settings.UpdateNothing || r.Facts.Shard.Partial() || slices.Contains(h.gaps, note) {
			fmt.Fprintln(os.Stderr, safetext.Block(note))
		}
	}
}

// FailureText is err's, unless t has already shown the errors that caused it.
func (h *History) FailureText(t testing.TB, r *run.Result, err error) string {
	h.mu.Lock()
	shown := h.errorsReported && h.t == t
	h.mu.Unlock()
	if shown {
		return fmt.Sprintf("%s: no gate can pass: %s, as above", safetext.Line(r.Name), whyUnsound(r))
	}
	return err.Error()
}
