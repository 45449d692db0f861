// Package gate decides whether a result is good enough. A gate changes no
// result: all that it finds is in its [Outcome].
package gate

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/eval/baseline"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// Gate checks a subject.
type Gate func(context.Context, *Subject) Outcome

// Outcome is a gate's decision, and what it did to reach it.
type Outcome struct {
	Name  string
	Notes []string
	Err   error

	Scope      *Scope               // the call that gave it
	Comparison *baseline.Comparison // with a baseline, if it made one
	Spent      modelcall.Usage      // on fresh verdicts
	Skipped    bool                 // it passed, but checked nothing
	Unchecked  []string             // a sentence on each thing that it left unchecked
	Limited    []metric.Name        // by AtLeast or AtMost, here or inside it
	Checked    []Checked            // by this gate itself, not by those inside it
}

// Checked is a metric that a gate looked at, on some questions.
type Checked struct {
	Metric    metric.Name
	Questions []*run.Question
}

// named names a gate, and keeps unsound results from it even when it is called on its own.
func named(name string, check Gate) Gate {
	return func(ctx context.Context, s *Subject) Outcome {
		if err := Unsound(s.Result); err != nil {
			return Outcome{Name: name, Err: err}
		}
		ctx, scope := enter(ctx)
		outcome := check(ctx, s)
		if outcome.Name = name; outcome.Err == nil && len(outcome.Unchecked) > 0 {
			outcome.Err = Strict(outcome.Unchecked...)
		}
		outcome.Skipped = outcome.Skipped && outcome.Err == nil
		return scope.leave(outcome)
	}
}

// Validate reports a list of gates that would check nothing.
func Validate(gates []Gate) error {
	if len(gates) == 0 {
		return errors.New("no gates were given, so nothing would be checked")
	}
	if i := slices.IndexFunc(gates, func(g Gate) bool { return g == nil }); i >= 0 {
		return fmt.Errorf("gate %d is nil", i+1)
	}
	return nil
}

// Apply runs valid gates in order.
func Apply(ctx context.Context, s *Subject, gates []Gate) []Outcome {
	outcomes := make([]Outcome, len(gates))
	for i, g := range gates {
		ctx, scope := enter(ctx)
		o := g(ctx, s)
		if o.Name == "" {
			o.Name = fmt.Sprintf("gate %d", i+1)
		}
		outcomes[i] = scope.leave(o)
	}
	excuseFilteredOut(outcomes)
	return outcomes
}

// Subject is a result under check, or a part of one.
type Subject struct {
	*run.Result
	Narrowed bool // by the gate that hands it on

	fresh    *run.FreshVerdicts
	prepared *preparations // set below [EachQuestion]
}

// NewSubject starts a check of r.
func NewSubject(r *run.Result, fresh *run.FreshVerdicts) *Subject {
	return &Subject{Result: r, fresh: fresh}
}

// Part returns the subject for r, which is s as it now stands, within the same check.
func (s *Subject) Part(r *run.Result) *Subject {
	return &Subject{Result: r, fresh: s.fresh, prepared: s.prepared}
}

func (s *Subject) narrow(questions ...*run.Question) *Subject {
	return &Subject{s.Narrow(questions...), true, s.fresh, s.prepared}
}

// singly reports whether the subject is one question of an [EachQuestion].
func (s *Subject) singly() bool { return s.prepared != nil }

// twoStep is a gate that prepares for the whole result, as by reading a
// baseline, and then checks any number of its parts.
type twoStep struct{ prepare func(whole *run.Result) Gate }

func (g *twoStep) check(ctx context.Context, s *Subject) Outcome {
	return s.prepared.of(g, s.Whole())(ctx, s)
}

// preparations lets the questions of one [EachQuestion] share them.
type preparations struct {
	scope *run.Result // all the questions that it was given

	mu    sync.Mutex
	gates map[*twoStep]Gate
	ended bool // a user's gate may keep its part, and check it again later
}

func (p *preparations) of(g *twoStep, whole *run.Result) Gate {
	if p == nil {
		return g.prepare(whole)
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.gates[g] == nil || p.ended {
		p.gates[g] = g.prepare(whole)
	}
	return p.gates[g]
}

func (p *preparations) end() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.ended = true
}

// decided is a gate whose preparation has settled the outcome for every part.
func decided(o Outcome) Gate { return func(context.Context, *Subject) Outcome { return o } }
