package run

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"sync"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
)

const freshCount = 2

// FreshVerdicts asks the judge again about a result's questions, once however
// many gates want to know. The zero value is ready to use.
type FreshVerdicts struct {
	mu   sync.Mutex // held while asking, so that two gates pay once
	byID map[string][]judge.Verdict
	err  error
}

// Ask returns all that it has, by question ID, and what the new ones used. A
// result without a judge to ask gives none.
func (f *FreshVerdicts) Ask(ctx context.Context, r *Result, questions []*Question) (map[string][]judge.Verdict, modelcall.Usage, error) {
	if r.Facts.Judge == nil || len(questions) == 0 {
		return nil, modelcall.Usage{}, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()

	b := r.Facts.NewBatch(ctx)
	defer b.Close()
	verdicts, errs := make([][]judge.Verdict, len(questions)), make([]error, len(questions))
	pool.Each(len(questions), b.Concurrency, func(i int) {
		verdicts[i], errs[i] = b.addFresh(questions[i], f.byID[questions[i].Pair.ID])
	})
	if f.byID == nil {
		f.byID = map[string][]judge.Verdict{}
	}
	for i, q := range questions {
		f.byID[q.Pair.ID] = verdicts[i]
	}
	err := cmp.Or(errs...)
	f.err = cmp.Or(f.err, err)
	return maps.Clone(f.byID), b.meter.Read().Usage, err
}

// Err returns why the first verdict that could not be had was not.
func (f *FreshVerdicts) Err() error {
	f.mu.Lock()
	defer f.mu.Unlock()
	return f.err
}

// addFresh asks until there are freshCount verdicts, with the attempt numbers after the run's own.
func (b *Batch) addFresh(q *Question, verdicts []judge.Verdict) ([]judge.Verdict, error) {
	for len(verdicts) < freshCount {
		var v judge.Verdict
		err := b.stopped()
		if err == nil {
			v, err = b.verdict(b.ctx, q, b.Samples+len(verdicts))
		}
		if err != nil {
			b.stopIfFatal(err)
			return verdicts, fmt.Errorf("no fresh verdict to confirm the change in question %s: %w", q.Label(), err)
		}
		verdicts = append(verdicts, v)
	}
	return verdicts, nil
}
