package run

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// Ask calls a judge that may panic, hang or return nonsense. The model replies
// that it fetched are recorded only if its verdict is valid.
func Ask(ctx context.Context, j judge.Judge, s judge.Sample) (judge.Verdict, error) {
	s = judge.Sample(sample.Sample(s).Clone())
	ctx, meter := modelcall.WithMeter(ctx)
	ctx, hold := modelcall.WithHold(ctx)
	v, err := pool.Guard(ctx, func(ctx context.Context) (judge.Verdict, error) { return j.Judge(ctx, s) })
	if err = meter.Read().Explain(err); err == nil {
		err = Validate(v)
	}
	if saveErr := hold.Settle(err == nil); err == nil {
		err = saveErr
	}
	if err != nil {
		return judge.Verdict{}, err
	}
	v.Extra = maps.Clone(v.Extra) // the judge may use its map again
	return v, nil
}

// verdict asks the judge. Each attempt number is recorded on its own.
func (p *Plan) verdict(ctx context.Context, q *Question, attempt int) (judge.Verdict, error) {
	v, err := Ask(modelcall.WithAttempt(ctx, attempt), p.Judge, q.Sample())
	switch {
	case err != nil:
		return judge.Verdict{}, fmt.Errorf("judge: %w", err)
	case q.Pair.Unanswerable:
		return gradeUnanswerable(v, p.stance(q)), nil
	case !Applies(metric.AnswerSimilarity, q.Pair):
		v.AnswerSimilarity = 0
	}
	return v, nil
}

// Validate reports a verdict that is empty or off the scale.
func Validate(v judge.Verdict) error {
	scores := slices.AppendSeq([]float64{v.ContextRelevance, v.AnswerSimilarity, v.Faithfulness}, maps.Values(v.Extra))
	if !slices.ContainsFunc(scores, func(score float64) bool { return score != 0 }) && !v.Hallucination && v.Reasoning == "" {
		return errors.New("the verdict is empty, so nothing was measured")
	}
	errs := []error{
		onScale(metric.ContextRelevance, v.ContextRelevance),
		onScale(metric.AnswerSimilarity, v.AnswerSimilarity),
		onScale(metric.Faithfulness, v.Faithfulness),
	}
	for _, name := range slices.Sorted(maps.Keys(v.Extra)) {
		if name == "" || metric.Name(name).IsReserved() {
			errs = append(errs, fmt.Errorf("the verdict's Extra has the key %q, which is reserved", name))
		}
		errs = append(errs, onScale(metric.Name(name), v.Extra[name]))
	}
	return errors.Join(errs...)
}

func onScale(name metric.Name, score float64) error {
	if score == 0 || metric.IsScore(score) {
		return nil
	}
	return fmt.Errorf("the verdict's %s is %v: want 1 to 10, or 0 for not measured", name, score)
}

// MeanScores averages verdicts. A metric that one of them lacks is left out.
func MeanScores(verdicts []judge.Verdict) metric.Scores {
	sums, counts := metric.Scores{}, map[metric.Name]int{}
	add := func(m metric.Name, score float64) {
		if score != 0 || m.Def().YesOrNo {
			sums[m] += score
			counts[m]++
		}
	}
	for _, v := range verdicts {
		add(metric.ContextRelevance, v.ContextRelevance)
		add(metric.AnswerSimilarity, v.AnswerSimilarity)
		add(metric.Faithfulness, v.Faithfulness)
		if v.Hallucination {
			add(metric.HallucinationRate, 1)
		} else if !v.HallucinationUnmeasured {
			add(metric.HallucinationRate, 0)
		}
		for name, score := range v.Extra {
			add(metric.Criterion(name), score)
		}
	}
	for m := range sums {
		sums[m] /= float64(len(verdicts))
		if counts[m] != len(verdicts) {
			delete(sums, m)
		}
	}
	if overall, ok := sums.Overall(); ok {
		sums[metric.Overall] = overall
	}
	return sums
}

const freshCount = 2

// FreshVerdicts asks the judge again about a result's questions, once however
// many gates want to know. The zero value is ready to use.
type FreshVerdicts struct {
	mu   sync.Mutex // held while asking, so that two gates pay once
	byID map[string][]judge.Verdict
	err  error
}

// Fresh is what came of asking again.
type Fresh struct {
	Verdicts   map[string][]judge.Verdict // by question ID
	Unrecorded map[*Question]bool         // those of the optional ones that could not be asked
	Spent      modelcall.Usage
}

// Ask gets verdicts on the questions. For the optional ones, a missing recording
// is no error. A result without a judge to ask gives none.
func (f *FreshVerdicts) Ask(ctx context.Context, r *Result, required, optional []*Question) (Fresh, error) {
	questions := slices.Concat(required, optional)
	if r.Facts.Judge == nil || len(questions) == 0 {
		return Fresh{}, nil
	}
	f.mu.Lock()
	defer f.mu.Unlock()

	b := r.Facts.NewBatch(ctx, "")
	defer b.Close()
	verdicts, errs := make([][]judge.Verdict, len(questions)), make([]error, len(questions))
	pool.Each(len(questions), b.Concurrency, func(i int) {
		verdicts[i], errs[i] = b.addFresh(questions[i], f.byID[questions[i].Pair.ID])
	})
	if f.byID == nil {
		f.byID = map[string][]judge.Verdict{}
	}
	fresh := Fresh{Verdicts: make(map[string][]judge.Verdict, len(questions)), Unrecorded: map[*Question]bool{}, Spent: b.meter.Read().Usage}
	for i, q := range questions {
		f.byID[q.Pair.ID], fresh.Verdicts[q.Pair.ID] = verdicts[i], verdicts[i]
		if i >= len(required) && errors.Is(errs[i], modelcall.ErrMiss) {
			fresh.Unrecorded[q], errs[i] = true, nil
		}
	}
	err := cmp.Or(errs...)
	f.err = cmp.Or(f.err, err)
	return fresh, err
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
