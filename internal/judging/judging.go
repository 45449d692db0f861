package judging

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"

	"github.com/ragtest/ragtest/internal/call"
	"github.com/ragtest/ragtest/internal/pool"
	"github.com/ragtest/ragtest/internal/rubric"
)

// Fields mirrors judge.Verdict, so that one converts to the other.
type Fields struct {
	ContextRelevance float64
	AnswerSimilarity float64
	Faithfulness     float64
	Hallucination    bool
	Reasoning        string
	Clamped          bool
	Extra            map[string]float64
}

// Ask calls judge and validates its verdict. The model replies that it
// fetched are recorded only if all of that succeeds.
func Ask(ctx context.Context, judge func(context.Context) (Fields, error)) (Fields, error) {
	ctx, meter := call.WithMeter(ctx)
	ctx, hold := call.WithHold(ctx)
	v, err := pool.Guard(ctx, judge)
	if err = meter.Read().Explain(err); err == nil {
		err = v.Validate()
	}
	if saveErr := hold.Settle(err == nil); err == nil {
		err = saveErr
	}
	if err != nil {
		return Fields{}, err
	}
	v.Extra = maps.Clone(v.Extra) // the judge may use its map again
	return v, nil
}

// Validate reports a verdict that is empty or off the scale.
func (v Fields) Validate() error {
	scores := slices.AppendSeq([]float64{v.ContextRelevance, v.AnswerSimilarity, v.Faithfulness}, maps.Values(v.Extra))
	if !slices.ContainsFunc(scores, func(score float64) bool { return score != 0 }) && !v.Hallucination && v.Reasoning == "" {
		return errors.New("the verdict is empty, so nothing was measured")
	}
	errs := []error{
		onScale("context_relevance", v.ContextRelevance),
		onScale("answer_similarity", v.AnswerSimilarity),
		onScale("faithfulness", v.Faithfulness),
	}
	for _, name := range slices.Sorted(maps.Keys(v.Extra)) {
		if name == "" || slices.Contains(rubric.Metrics(), name) {
			errs = append(errs, fmt.Errorf("the verdict's Extra has the key %q, which is reserved", name))
		}
		errs = append(errs, onScale(name, v.Extra[name]))
	}
	return errors.Join(errs...)
}

func onScale(name string, score float64) error {
	if score == 0 || score >= rubric.MinScore && score <= rubric.MaxScore {
		return nil
	}
	return fmt.Errorf("the verdict's %s is %v: want 1 to 10, or 0 for not measured", name, score)
}
