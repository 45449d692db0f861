package model

import (
	"context"
	"sync/atomic"
	"time"

	"github.com/ragtest/ragtest/internal/base/pool"
)

// failureMemory is how long a failure answers for later callers. That outlasts a
// run's remaining questions, and a later test still gets a new try.
const failureMemory = 30 * time.Second

// once is work that one caller does for all. If that caller's context ends, the
// next in line takes over.
type once[T any] struct {
	turn pool.Turn
	last atomic.Pointer[outcome[T]]
}

type outcome[T any] struct {
	value T
	err   error
	at    time.Time
}

func newOnce[T any]() *once[T] { return &once[T]{turn: pool.NewTurn()} }

// peek returns the outcome that stands, or nil.
func (o *once[T]) peek() *outcome[T] {
	if last := o.last.Load(); last != nil && (last.err == nil || time.Since(last.at) < failureMemory) {
		return last
	}
	return nil
}

func (o *once[T]) do(ctx context.Context, compute func(context.Context) (T, error)) (value T, err error) {
	if last := o.peek(); last != nil {
		return last.value, last.err
	}
	if err := o.turn.Take(ctx); err != nil {
		return value, err
	}
	defer o.turn.Release()
	if last := o.peek(); last != nil {
		return last.value, last.err
	}
	if value, err = compute(ctx); !stoppedBy(ctx, err) {
		o.last.Store(&outcome[T]{value, err, time.Now()})
	}
	return value, err
}
