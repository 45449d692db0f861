package run

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
)

// Ask calls a judge that may panic, hang or return nonsense. The model replies
// that it fetched are recorded only if its verdict is valid.
func Ask(ctx context.Context, j judge.Judge, sample judge.Sample) (judge.Verdict, error) {
	sample.Contexts = slices.Clone(sample.Contexts)
	ctx, meter := modelcall.WithMeter(ctx)
	ctx, hold := modelcall.WithHold(ctx)
	v, err := pool.Guard(ctx, func(ctx context.Context) (judge.Verdict, error) { return j.Judge(ctx, sample) })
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
		if name == "" || metric.Name(name).BuiltIn() {
			errs = append(errs, fmt.Errorf("the verdict's Extra has the key %q, which is reserved", name))
		}
		errs = append(errs, onScale(metric.Name(name), v.Extra[name]))
	}
	return errors.Join(errs...)
}

func onScale(name metric.Name, score float64) error {
	if score == 0 || score >= metric.MinScore && score <= metric.MaxScore {
		return nil
	}
	return fmt.Errorf("the verdict's %s is %v: want 1 to 10, or 0 for not measured", name, score)
}
