package evaltest

import (
	"cmp"
	"context"
	"fmt"
	"maps"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
)

const freshCount = 2

// freshVerdicts asks the judge again about questions, once per result however
// many gates want to know. A result without a judge to ask returns none.
func (r *Result) freshVerdicts(ctx context.Context, questions []*QuestionResult) (map[string][]judge.Verdict, Usage, error) {
	s := r.state()
	if s.Judge == nil || len(questions) == 0 {
		return nil, Usage{}, nil
	}
	s.freshMu.Lock()
	defer s.freshMu.Unlock()

	b := s.newBatch(ctx)
	defer b.close()
	verdicts := make([][]judge.Verdict, len(questions))
	errs := make([]error, len(questions))
	pool.Each(len(questions), s.Concurrency, func(i int) {
		q := questions[i]
		for verdicts[i] = s.fresh[q.Pair.ID]; len(verdicts[i]) < freshCount; {
			var v judge.Verdict
			err := b.stopped()
			if err == nil {
				v, err = s.verdict(b.ctx, q, s.Samples+len(verdicts[i]))
			}
			if err != nil {
				b.stopIfFatal(err)
				errs[i] = fmt.Errorf("no fresh verdict to confirm the change in question %s: %w", q.label(), err)
				return
			}
			verdicts[i] = append(verdicts[i], v)
		}
	})
	if s.fresh == nil {
		s.fresh = map[string][]judge.Verdict{}
	}
	for i, q := range questions {
		s.fresh[q.Pair.ID] = verdicts[i]
	}

	spent, err := b.meter.Read().Usage, cmp.Or(errs...)
	s.locked(func() {
		if spent != (modelcall.Usage{}) {
			r.whole().Usage = r.whole().Usage.plus(spent)
		}
		s.freshErr = cmp.Or(s.freshErr, err)
	})
	return maps.Clone(s.fresh), Usage(spent), err
}
