package tuning

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"math"
	"runtime"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/text/tokens"
	"github.com/ragtest/ragtest/strategies"
)

// maxIndexes is how many are held at once, whatever the number of cores: they are most of the memory.
const maxIndexes = 4

// sweep returns the candidates within the budget, best first by the screen.
func (j *job) sweep(ctx context.Context) ([]*Candidate, error) {
	j.log.Helper()
	names := slices.Sorted(maps.Keys(j.Chunkers))
	turns := map[string]pool.Turn{}
	for name := range j.Retrievers {
		turns[name] = pool.NewTurn()
	}
	byChunker := make([][]*Candidate, len(names))
	var done atomic.Int64
	var err error
	showProgress(j.log, "chunkers", len(names), func() int { return int(done.Load()) }, func() {
		err = each(ctx, len(names), min(runtime.GOMAXPROCS(0), maxIndexes), func(ctx context.Context, i int) (err error) {
			defer done.Add(1)
			byChunker[i], err = j.tryChunker(ctx, names[i], turns)
			return err
		})
	})
	if err != nil {
		return nil, err
	}
	return j.withinBudget(slices.Concat(byChunker...))
}

// each stops at the first error, and returns it.
func each(ctx context.Context, n, workers int, do func(context.Context, int) error) error {
	group, inner := errgroup.WithContext(ctx)
	group.SetLimit(workers)
	for i := 0; i < n && inner.Err() == nil; i++ {
		group.Go(func() error { return do(inner, i) })
	}
	if err := group.Wait(); ctx.Err() == nil {
		return err
	}
	return context.Cause(ctx)
}

// call runs users' code. A model call that was blocked is an error even if the code hid it.
func call[T any](ctx context.Context, work func(context.Context) (T, error)) (T, error) {
	ctx, meter := modelcall.WithMeter(ctx)
	v, err := pool.Guard(ctx, work)
	return v, meter.Read().Explain(err)
}

func (j *job) tryChunker(ctx context.Context, name string, turns map[string]pool.Turn) ([]*Candidate, error) {
	// A pipeline's own chunking, so that a candidate scores what its line of Go will.
	cutter := &rag.Pipeline{Docs: j.plan.Docs, Chunker: j.Chunkers[name], Retriever: &retrieval{}}
	chunks, err := call(ctx, cutter.Chunks)
	if err != nil {
		return nil, fmt.Errorf("chunker %q: %w", name, err)
	}
	var candidates []*Candidate
	for _, retriever := range slices.Sorted(maps.Keys(j.Retrievers)) {
		r := &retrieval{chunker: name, retriever: retriever, depth: slices.Max(j.TopK)}
		if j.ownChunkers {
			r.chunks = chunks
		}
		ranked, err := j.retrieve(ctx, r, chunks, turns[retriever])
		var scored []*Candidate
		if err == nil {
			r.keep(j.plan.Pairs, ranked)
			scored, err = j.score(ctx, r, ranked)
		}
		if err != nil {
			return nil, fmt.Errorf("chunker %q with retriever %q: %w", name, retriever, err)
		}
		candidates = append(candidates, scored...)
	}
	return candidates, nil
}

// retrieve indexes the chunks, returns each pair's ranking, and closes the index.
func (j *job) retrieve(ctx context.Context, r *retrieval, chunks []strategies.Chunk, turn pool.Turn) (ranked [][]strategies.Chunk, err error) {
	retriever, workers := j.Retrievers[r.retriever], runtime.GOMAXPROCS(0)
	if _, local := retriever.(rag.BM25); !local {
		// One index at a time: the retriever may keep it in a single collection of a database.
		if err := turn.Take(ctx); err != nil {
			return nil, err
		}
		defer turn.Release()
		chunks, workers = slices.Clone(chunks), j.plan.Concurrency
	}
	index, err := call(ctx, func(ctx context.Context) (rag.Index, error) { return retriever.Index(ctx, chunks) })
	if err != nil {
		return nil, fmt.Errorf("indexing: %w", err)
	} else if run.IsNil(index) {
		return nil, fmt.Errorf("%T returned a nil Index and no error", retriever)
	}
	if c, ok := index.(io.Closer); ok {
		defer func() { err = errors.Join(err, c.Close()) }()
	}
	ranked = make([][]strategies.Chunk, len(j.plan.Pairs))
	return ranked, each(ctx, len(ranked), min(workers, j.plan.Concurrency), func(ctx context.Context, i int) error {
		q := run.Question{Pair: j.plan.Pairs[i]}
		found, err := call(ctx, func(ctx context.Context) ([]strategies.Chunk, error) { return index.Search(ctx, q.Query(), r.depth) })
		if err != nil {
			return fmt.Errorf("question %s: %w", q.Label(), err)
		}
		ranked[i] = slices.Clone(found[:min(len(found), r.depth)])
		return nil
	})
}

// score makes a candidate of each top-k. Of those over the budget it keeps the
// first, unscored, so that an error can say what budget would do.
func (j *job) score(ctx context.Context, r *retrieval, ranked [][]strategies.Chunk) ([]*Candidate, error) {
	var candidates []*Candidate
	var within []int
	counts, sum, counted := make([]int, len(r.passages)), 0, 0
	for _, k := range j.TopK {
		for ; counted < k; counted++ {
			for _, ranking := range r.rankings {
				if counted >= len(ranking) {
					continue
				}
				at := ranking[counted]
				if counts[at] == 0 {
					counts[at] = tokens.Count(r.passages[at].Text)
				}
				sum += counts[at]
			}
		}
		c := j.newCandidate(r, k, float64(sum)/float64(len(ranked)))
		if candidates = append(candidates, c); !j.affords(c) {
			break
		}
		within, c.values = append(within, k), make([]float64, len(j.goal.questions))
	}
	for n, i := range j.goal.questions {
		scores, err := j.screenScores(i, ranked[i], within)
		if err = errors.Join(err, ctx.Err()); err != nil {
			return nil, fmt.Errorf("question %s: %w", safetext.Clip(j.plan.Pairs[i].ID, 60), err)
		}
		for at, score := range scores {
			candidates[at].values[n] = score
		}
	}
	return candidates, nil
}

func (j *job) affords(c *Candidate) bool { return c.ContextTokens <= float64(j.MaxContextTokens) }

func (j *job) withinBudget(all []*Candidate) ([]*Candidate, error) {
	smallest := slices.MinFunc(all, byTokens)
	field := slices.DeleteFunc(all, func(c *Candidate) bool { return !j.affords(c) })
	if len(field) == 0 {
		return nil, fmt.Errorf("no candidate fits the budget of %d context tokens: the smallest, %q, needs %.0f; raise Search.MaxContextTokens, or try smaller chunks",
			j.MaxContextTokens, smallest.Name, math.Ceil(smallest.ContextTokens))
	}
	rank(field, j.goal.screen)
	if j.goal.screen.IsWorst(field[0].Score) {
		return nil, fmt.Errorf("every candidate scores 0 on %s, so there is nothing to choose by: check that the questions are about Suite.Docs, and in its language", title(j.goal.screen))
	}
	return field, nil
}
