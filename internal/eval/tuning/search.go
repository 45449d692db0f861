// Package tuning searches for the chunker, retriever and top-k that score best
// within a budget of context tokens.
//
// The sweep retrieves once for each chunker and retriever, and scores every
// top-k on what the pairs say should be retrieved. A metric that needs an answer
// is then measured on a shortlist, whose retrieval is replayed.
package tuning

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/strategies"
)

const (
	defaultDepth  = 20
	defaultBudget = 2000

	// A candidate's scores are all kept, and each top-k is measured by itself.
	maxCandidates = 20_000
	maxTopK       = 200
)

// Search has the fields of tune.Search, which documents them.
type Search struct {
	Suite            run.Suite
	Chunkers         map[string]strategies.Chunker
	Retrievers       map[string]rag.Retriever
	TopK             []int
	MaxContextTokens int
	Metric           string
	Answerer         rag.Answerer
}

// job is a valid search with its defaults filled in.
type job struct {
	Search
	plan        *run.Plan
	goal        goal
	ownChunkers bool // they are the user's, so each may be called only once
	log         Log
}

// Evaluate runs the search. test names the top-level test, if there is one.
func (s Search) Evaluate(ctx context.Context, test string, log Log) (*Outcome, error) {
	log.Helper()
	j, err := s.prepare(log)
	if err != nil {
		return nil, err
	}
	ctx, meter := modelcall.WithMeter(pool.WithTurns(ctx))
	log.Log(j.opening())
	field, err := j.sweep(ctx)
	if err != nil {
		return nil, err
	}
	o := &Outcome{job: j, Metric: j.goal.metric, Tried: len(field), Candidates: field}
	if j.goal.needsAnswers() {
		finalists := shortlist(field)
		j.sayCost(len(field), finalists)
		if err := o.runFinalists(ctx, test, finalists); err != nil {
			return nil, err
		}
	}
	o.choose(field)
	seen := meter.Read()
	o.usage, o.warnings = seen.Usage, slices.Concat(j.plan.Warnings(), seen.Warnings)
	if j.plan.IsWholeCorpus(o.Best.retrievedBytes(), len(j.plan.Pairs)) {
		o.warnings = slices.Insert(o.warnings, 0, o.Best.label()+" retrieves about as much text as the whole corpus has, so its score says little: lower MaxContextTokens")
	}
	return o, nil
}

func (s Search) prepare(log Log) (*job, error) {
	j := &job{Search: s, ownChunkers: s.Chunkers != nil, log: log}
	j.MaxContextTokens = cmp.Or(s.MaxContextTokens, defaultBudget)
	if s.Chunkers == nil {
		j.Chunkers = builtInChunkers()
	}
	if s.Retrievers == nil {
		j.Retrievers = map[string]rag.Retriever{"bm25": rag.BM25{}}
	}
	if j.TopK = slices.Compact(slices.Sorted(slices.Values(s.TopK))); s.TopK == nil {
		for k := range defaultDepth {
			j.TopK = append(j.TopK, k+1)
		}
	}
	problems := j.problems()
	var err error
	if j.plan, err = s.Suite.Plan(); err == nil {
		if err = errors.Join(j.plan.StaleErrors()...); err == nil {
			j.goal, err = newGoal(s.Metric, j.plan)
		}
	}
	return j, errors.Join(run.JoinProblems(problems, run.ProblemsShown), err)
}

func (j *job) problems() []error {
	problems := slices.Concat(checkNamed("Search.Chunkers", j.Chunkers), checkNamed("Search.Retrievers", j.Retrievers))
	if len(j.Suite.Docs) == 0 {
		problems = append(problems, errors.New("Suite.Docs is empty: there are no documents to chunk"))
	}
	if len(j.TopK) == 0 {
		problems = append(problems, errors.New("Search.TopK is empty: list some, or leave it nil for 1 to 20"))
	}
	if i := slices.IndexFunc(j.TopK, func(k int) bool { return k < 1 || k > maxTopK }); i >= 0 {
		problems = append(problems, fmt.Errorf("Search.TopK has %d: want 1 to %d", j.TopK[i], maxTopK))
	}
	if j.MaxContextTokens < 0 {
		problems = append(problems, fmt.Errorf("Search.MaxContextTokens is %d: want a positive number, or 0 for %d", j.MaxContextTokens, defaultBudget))
	}
	if j.Answerer != nil && run.IsNil(j.Answerer) {
		problems = append(problems, fmt.Errorf("Search.Answerer is a nil %T", j.Answerer))
	}
	if n := len(j.Chunkers) * len(j.Retrievers) * len(j.TopK); n > maxCandidates {
		problems = append(problems, fmt.Errorf("the chunkers, retrievers and top-k make %d candidates, and the limit is %d: list fewer", n, maxCandidates))
	}
	return problems
}

func checkNamed[T comparable](field string, parts map[string]T) (problems []error) {
	if len(parts) == 0 {
		return []error{fmt.Errorf("%s is empty: add one, or leave it nil for the default", field)}
	}
	for _, name := range slices.Sorted(maps.Keys(parts)) {
		if strings.TrimSpace(name) == "" {
			problems = append(problems, fmt.Errorf("%s has one with no name", field))
		} else if run.IsNil(parts[name]) {
			problems = append(problems, fmt.Errorf("%s[%q] is nil", field, name))
		}
	}
	return problems
}

// top is the end of a metric's scale, from which the margin of "about as good" follows.
func top(m metric.Name) float64 { return m.Def().Max }
