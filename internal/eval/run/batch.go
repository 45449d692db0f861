package run

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
)

// Batch is what the systems of one Evaluate, Run or Compare share.
type Batch struct {
	*Plan
	ctx     context.Context
	cancel  context.CancelCauseFunc
	meter   *modelcall.Meter
	slots   chan struct{} // one per question under way
	stopErr atomic.Pointer[error]
	done    atomic.Int64 // questions
}

// Evaluate scores one system outside a test. A stopped run returns its error
// along with what it has.
func (s Suite) Evaluate(ctx context.Context, system System) (*Result, error) {
	p, err := s.Plan()
	if err != nil {
		return nil, err
	}
	if IsNil(system) {
		return nil, errors.New("the system is nil")
	}
	b := p.NewBatch(ctx)
	defer b.Close()
	e := b.NewEvaluation("", system)
	pool.Each(len(p.Pairs), p.Concurrency, func(i int) {
		if p.Shard.Holds(p.Pairs[i].ID) {
			e.Ask(i)
		}
	})
	if e.setUpErr != nil {
		return nil, e.setUpErr
	}
	r := e.Result(Test{})
	return r, r.Facts.Stopped
}

// NewBatch starts a batch, which the caller must close.
func (p *Plan) NewBatch(ctx context.Context) *Batch {
	b := &Batch{Plan: p, slots: make(chan struct{}, p.Concurrency)}
	ctx, b.meter = modelcall.WithMeter(ctx)
	b.ctx, b.cancel = context.WithCancelCause(ctx)
	return b
}

// Close cancels whatever is still under way.
func (b *Batch) Close() { b.cancel(nil) }

// Progress returns how many questions are done, and what they have used.
func (b *Batch) Progress() (int, modelcall.Usage) { return int(b.done.Load()), b.meter.Read().Usage }

// stopIfFatal ends the batch if no later call could succeed either.
func (b *Batch) stopIfFatal(err error) {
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
func (b *Batch) stopped() error {
	if err := b.stopErr.Load(); err != nil {
		return *err
	}
	return context.Cause(b.ctx)
}
