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
	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// runFinalists has the shortlist answer every question, and ranks it by the goal.
func (j *job) runFinalists(ctx context.Context, test string, shortlist []*Candidate) ([]*Candidate, error) {
	j.log.Helper()
	results, err := j.runInFull(ctx, test, shortlist, j.Answerer)
	if err != nil {
		return nil, err
	}
	shared, err := sharedValues(results, j.goal.metric)
	if err != nil {
		return nil, err
	}
	finalists := make([]*Candidate, len(shortlist))
	for i, screened := range shortlist {
		c := *screened
		c.values, c.result, c.screened = shared[i], results[i], screened.values
		finalists[i] = &c
	}
	rank(finalists, j.goal.metric)
	return finalists, nil
}

// runInFull evaluates candidates as a Compare would, but on every question whatever the shard.
func (j *job) runInFull(ctx context.Context, test string, candidates []*Candidate, answerer rag.Answerer) ([]*run.Result, error) {
	j.log.Helper()
	b := j.plan.Whole(j.goal.needsJudge()).NewBatch(ctx, test)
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

// sharedValues returns each result's scores on the questions that all of them
// have, by ID. A finalist gains nothing from an error on a hard question.
func sharedValues(results []*run.Result, m metric.Name) ([][]float64, error) {
	have := map[string]int{}
	for _, r := range results {
		values, err := r.Values(m)
		if err != nil {
			return nil, fmt.Errorf("candidate %q: %w", r.Name, err)
		}
		for _, v := range values {
			have[v.ID]++
		}
	}
	shared := make([][]float64, len(results))
	for i, r := range results {
		questions := r.Where(func(q *run.Question) bool { return have[q.Pair.ID] == len(results) })
		if len(questions) < 2 {
			return nil, errors.New("too few questions to choose: the finalists share fewer than two that have " + m.Label())
		}
		values, err := r.Narrow(questions...).Values(m)
		if err != nil {
			return nil, fmt.Errorf("candidate %q: %w", r.Name, err)
		}
		slices.SortFunc(values, func(a, b run.Value) int { return cmp.Compare(a.ID, b.ID) })
		for _, v := range values {
			shared[i] = append(shared[i], v.Score)
		}
	}
	return shared, nil
}
