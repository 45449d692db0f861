package evaltest

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/ragtest/ragtest/internal/base/modelcall"
)

// batch is what the systems of one Evaluate, Run or Compare share.
type batch struct {
	*plan
	ctx     context.Context
	cancel  context.CancelCauseFunc
	meter   *modelcall.Meter
	slots   chan struct{} // one per question under way
	stopErr atomic.Pointer[error]

	done, unselected atomic.Int64 // questions, for progress
}

func (p *plan) newBatch(ctx context.Context) *batch {
	b := &batch{plan: p, slots: make(chan struct{}, p.Concurrency)}
	ctx, b.meter = modelcall.WithMeter(ctx)
	b.ctx, b.cancel = context.WithCancelCause(ctx)
	return b
}

func (b *batch) close() { b.cancel(nil) }

// stopIfFatal ends the batch if no later call could succeed either.
func (b *batch) stopIfFatal(err error) {
	if !modelcall.Stops(err) {
		return
	}
	b.stopErr.CompareAndSwap(nil, &err)
	// Calls that a budget let through are paid for, so they finish and are recorded.
	if !errors.Is(err, modelcall.ErrBudget) {
		b.cancel(err)
	}
}

// stopped returns why no further question may start, or nil.
func (b *batch) stopped() error {
	if err := b.stopErr.Load(); err != nil {
		return *err
	}
	return context.Cause(b.ctx)
}
