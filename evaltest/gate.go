package evaltest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/settings"
)

// Gate decides whether a result is good enough.
type Gate interface {
	Check(context.Context, *Result) Outcome
}

// Outcome is a gate's decision.
type Outcome struct {
	Name  string   // of the gate
	Notes []string // worth reading even on a pass
	Err   error    // nil on a pass; the wording is for people and may change
}

// GateFunc adapts a function to a [Gate].
type GateFunc func(context.Context, *Result) Outcome

// Check calls f.
func (f GateFunc) Check(ctx context.Context, r *Result) Outcome { return f(ctx, r) }

// newGate names a check, and keeps unsound results from it even when the gate
// is called without [Result.Check].
func newGate(name string, check func(context.Context, *Result) Outcome) Gate {
	return GateFunc(func(ctx context.Context, r *Result) Outcome {
		if err := r.unsound(); err != nil {
			return Outcome{Name: name, Err: err}
		}
		outcome := check(ctx, r)
		outcome.Name = name
		return outcome
	})
}

// Assert checks the gates, logs their notes and, if any fails, fails the test
// through testify without stopping it. It reports whether all passed.
func Assert(t testing.TB, r *Result, gates ...Gate) bool {
	t.Helper()
	ctx, cancel := gotest.Context(t)
	defer cancel()
	notes, err := r.check(ctx, gates)
	for _, note := range notes {
		t.Log(safetext.Block(note))
	}
	if err == nil {
		return true
	}
	message := err.Error()
	if r != nil {
		s := r.state()
		s.locked(func() {
			if s.reported && s.t == t {
				message = fmt.Sprintf("%s: no gate can pass: %s, as above", safetext.Line(r.Name), r.errorCount())
			}
		})
	}
	return assert.Fail(t, message)
}

// Check is [Assert] for require.NoError and the like: it returns one error
// that covers every failed gate. Notes go to the log of the test that made
// the result. If there is none, those of a shard or an update go to standard
// error, since either passes without checking.
func (r *Result) Check(ctx context.Context, gates ...Gate) error {
	notes, err := r.check(ctx, gates)
	if r != nil {
		s := r.state()
		update, _ := settings.Update() // a bad value is for the gates to report
		s.locked(func() {
			for _, note := range notes {
				if s.t != nil {
					fmt.Fprintln(s.t.Output(), safetext.Block(note))
				} else if update || s.shard.Partial() {
					fmt.Fprintln(os.Stderr, safetext.Block(note))
				}
			}
		})
	}
	return err
}

var (
	errNilResult = errors.New("the result is nil, so there is nothing to check")
	errNoGates   = errors.New("no gates were given, so nothing would be checked")
)

func checkGates(gates []Gate) error {
	if len(gates) == 0 {
		return errNoGates
	}
	for i, g := range gates {
		if isNil(g) {
			return fmt.Errorf("gate %d is nil", i+1)
		}
	}
	return nil
}

func (r *Result) check(ctx context.Context, gates []Gate) (notes []string, err error) {
	if r == nil {
		return nil, errNilResult
	}
	if r.run != nil {
		gotest.Uncache() // it may come from TestMain, before the flags were parsed
	}
	s := r.state()
	var outcomes []Outcome
	switch {
	case checkGates(gates) != nil:
		outcomes = []Outcome{{Name: "set-up", Err: checkGates(gates)}}
	case s.shard.Partial():
		return r.checkShard(ctx, gates)
	case s.passedOver:
		return []string{safetext.Line(r.Name) + ": not gated, because the filter picked another system"}, nil
	case r.unsound() != nil:
		outcomes = []Outcome{{Name: "all gates", Err: r.unsound()}}
	default:
		outcomes = runGates(ctx, r, gates)
	}
	if r.of == nil {
		s.locked(func() { s.outcomes = append(s.outcomes, outcomes...) })
	}
	merged := r.merge(outcomes)
	return merged.Notes, merged.Err
}

func runGates(ctx context.Context, r *Result, gates []Gate) []Outcome {
	outcomes := make([]Outcome, len(gates))
	for i, g := range gates {
		outcomes[i] = g.Check(ctx, r)
		if outcomes[i].Name == "" {
			outcomes[i].Name = fmt.Sprintf("gate %d", i+1)
		}
	}
	return outcomes
}

// checkShard fails only on errors: a part of a passing set often misses a
// threshold by chance. The gates still run, to record the fresh verdicts that
// the merged run will ask for.
func (r *Result) checkShard(ctx context.Context, gates []Gate) (notes []string, err error) {
	s := r.state()
	notes = []string{fmt.Sprintf("shard %s ran %s: its gates wait for the merged run", s.shard, r.extent())}
	if f := r.errorFailure(); f != nil {
		return notes, f
	}
	if len(r.evaluated()) > 0 {
		runGates(ctx, r, gates)
	}
	s.locked(func() { err = s.freshErr })
	return notes, err
}
