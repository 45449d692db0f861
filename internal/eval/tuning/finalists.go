package tuning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
)

// runFinalists has the shortlist answer every question, and ranks by the goal those that seldom errored.
func (o *Outcome) runFinalists(ctx context.Context, test string, shortlist []*Candidate) (err error) {
	j := o.job
	j.log.Helper()
	if o.ran, err = j.runInFull(ctx, test, shortlist, j.Answerer); err != nil {
		return err
	}
	o.Candidates = nil
	for i, screened := range shortlist {
		if !o.ran[i].ErroredOften(o.Metric) {
			c := *screened
			c.result, c.screened = o.ran[i], screened.values
			o.Candidates = append(o.Candidates, &c)
		}
	}
	if len(o.Candidates) == 0 {
		return fmt.Errorf("no finalist can be ranked, as each errored on over 5%% of the questions; %s", errorsOf(o.ran[0]))
	}
	if err := setSharedValues(o.Candidates, o.Metric); err != nil {
		return err
	}
	if rank(o.Candidates, o.Metric); o.Metric.IsWorst(o.Candidates[0].Score) {
		return fmt.Errorf("every finalist has the worst %s, %s, so there is nothing to choose by: check the answerer, and the judge or scorer", o.Metric.Label(), o.Metric.Format(o.Candidates[0].Score))
	}
	return nil
}

func errorsOf(r *run.Result) string {
	first := r.Errored()[0]
	return fmt.Sprintf("%s: %s, such as %s: %s", r.Label(), terminal.ErrorCount(r), first.Label(), safetext.Clip(first.Err.Error(), 200))
}

// runInFull evaluates candidates as a Compare would, but on every question whatever the shard.
func (j *job) runInFull(ctx context.Context, test string, candidates []*Candidate, answerer rag.Answerer) ([]*run.Result, error) {
	j.log.Helper()
	plan := j.plan.Whole(j.goal.needsJudge())
	if !j.goal.needsAnswers() {
		plan.Scorers = nil // there are no answers to score
	}
	b := plan.NewBatch(ctx, test)
	defer b.Close()
	evaluations := make([]*run.Evaluation, len(candidates))
	for i, c := range candidates {
		evaluations[i] = b.NewEvaluation(c.Name, j.replay(c, answerer))
	}
	n := len(evaluations)
	showProgress(j.log, "answers", n*len(b.Pairs), func() int { done, _ := b.Progress(); return done }, func() {
		pool.Each(n*len(b.Pairs), b.Concurrency, func(i int) { evaluations[i%n].Ask(i / n) })
	})
	results := make([]*run.Result, n)
	for i, e := range evaluations {
		results[i] = e.Result(run.Test{Name: test})
		if err := cmp.Or(e.SetUpErr(), results[i].Facts.Stopped, gate.TooManyErrors(results[i])); err != nil {
			return nil, err
		}
	}
	return results, nil
}

// setSharedValues keeps the scores of the questions that all finalists have, by
// ID. None gains from an error on a hard question.
func setSharedValues(finalists []*Candidate, m metric.Name) error {
	have := map[string]int{}
	for _, c := range finalists {
		values, err := c.result.Values(m)
		if err != nil {
			return fmt.Errorf("candidate %q: %w", c.Name, err)
		}
		for _, v := range values {
			have[v.ID]++
		}
	}
	for _, c := range finalists {
		questions := c.result.Where(func(q *run.Question) bool { return have[q.Pair.ID] == len(finalists) })
		if len(questions) < 2 {
			return errors.New("too few questions to choose: the finalists share fewer than two that have " + m.Label())
		}
		values, err := c.result.Narrow(questions...).Values(m)
		if err != nil {
			return fmt.Errorf("candidate %q: %w", c.Name, err)
		}
		slices.SortFunc(values, func(a, b run.Value) int { return cmp.Compare(a.ID, b.ID) })
		c.values = make([]float64, len(values))
		for i, v := range values {
			c.values[i] = v.Score
		}
	}
	return nil
}
