package gate

import (
	"context"
	"sync"

	"github.com/ragtest/ragtest/internal/eval/run"
)

// Subject is a result under check, or a part of one.
type Subject struct {
	*run.Result
	fresh    *run.FreshVerdicts
	prepared *preparations
}

// NewSubject starts a check of r.
func NewSubject(r *run.Result, fresh *run.FreshVerdicts) *Subject {
	return &Subject{r, fresh, &preparations{of: map[*twoStep]Gate{}}}
}

// Part returns the subject for some of the questions, within the same check.
func (s *Subject) Part(r *run.Result) *Subject { return &Subject{r, s.fresh, s.prepared} }

// twoStep is a gate that prepares once for the whole result, as by reading a
// baseline, and then checks any number of its parts.
type twoStep struct{ prepare func(whole *run.Result) Gate }

type preparations struct {
	mu sync.Mutex
	of map[*twoStep]Gate
}

func (g *twoStep) check(ctx context.Context, s *Subject) Outcome { return g.prepared(s)(ctx, s) }

func (g *twoStep) prepared(s *Subject) Gate {
	s.prepared.mu.Lock()
	defer s.prepared.mu.Unlock()
	if s.prepared.of[g] == nil {
		s.prepared.of[g] = g.prepare(s.Whole())
	}
	return s.prepared.of[g]
}

// decided is a gate whose preparation has settled the outcome for every part.
func decided(o Outcome) Gate { return func(context.Context, *Subject) Outcome { return o } }
