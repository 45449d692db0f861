package tune_test

import (
	"context"
	"fmt"
	"hash/fnv"
	"math/rand/v2"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/evaltest/tune"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

func TestMain(m *testing.M) { testkit.Main(m) }

// lockers has n questions, and for each a document that is its evidence.
func lockers(n int) (suite evaltest.Suite) {
	for i := range n {
		id, text := fmt.Sprintf("%03d", i), fmt.Sprintf("Locker %03d opens with the code %03d.", i, 999-i)
		suite.Docs = append(suite.Docs, strategies.Document{ID: id, Text: text})
		suite.Pairs = append(suite.Pairs, golden.Pair{
			ID: id, Question: "What opens locker " + id + "?", ExpectedAnswer: fmt.Sprintf("The code %03d.", 999-i),
			Evidence: []golden.Evidence{{Doc: id, Text: text}},
		})
	}
	return suite
}

var whole = map[string]strategies.Chunker{"whole": strategies.Recursive{}}

// placing is a retriever for lockers. It puts question i's document at the rank, from 1, that it returns.
type placing func(i int) int

func (p placing) Index(_ context.Context, chunks []strategies.Chunk) (rag.Index, error) {
	return searchFunc(func(q rag.Query, k int) ([]strategies.Chunk, error) {
		right := slices.IndexFunc(chunks, func(c strategies.Chunk) bool { return c.Doc == q.ID })
		others := slices.Delete(slices.Clone(chunks), right, right+1)
		return slices.Insert(others, min(p(right)-1, len(others)), chunks[right])[:min(k, len(chunks))], nil
	}), nil
}

type searchFunc func(rag.Query, int) ([]strategies.Chunk, error)

func (f searchFunc) Search(_ context.Context, q rag.Query, k int) ([]strategies.Chunk, error) {
	return f(q, k)
}

func (f searchFunc) Index(context.Context, []strategies.Chunk) (rag.Index, error) { return f, nil }

// coins are retrievers that are all truly right half of the time.
func coins(n int, seed uint64) map[string]rag.Retriever {
	retrievers := map[string]rag.Retriever{}
	for r := range n {
		retrievers[fmt.Sprint("coin ", r)] = placing(func(i int) int {
			h := fnv.New64a()
			fmt.Fprint(h, r, " ", i)
			return 1 + rand.New(rand.NewPCG(seed, h.Sum64())).IntN(2)
		})
	}
	return retrievers
}

// counting is BM25, and counts what it is asked to do.
type counting struct{ indexed, searched, open, overlaps atomic.Int64 }

type countingIndex struct {
	rag.Index
	*counting
}

func (c *counting) Index(ctx context.Context, chunks []strategies.Chunk) (rag.Index, error) {
	c.indexed.Add(1)
	if c.open.Add(1) > 1 {
		c.overlaps.Add(1)
	}
	index, err := rag.BM25{}.Index(ctx, chunks)
	return countingIndex{index, c}, err
}

func (x countingIndex) Search(ctx context.Context, q rag.Query, k int) ([]strategies.Chunk, error) {
	x.searched.Add(1)
	return x.Index.Search(ctx, q, k)
}

func (x countingIndex) Close() error {
	x.open.Add(-1)
	return nil
}

type judgeFunc func(judge.Sample) (judge.Verdict, error)

func (judgeFunc) ID() string { return "fake" }

func (f judgeFunc) Judge(_ context.Context, s judge.Sample) (judge.Verdict, error) { return f(s) }

// retrievedRight reports whether a sample from lockers has its document.
func retrievedRight(s judge.Sample) bool {
	return strings.Contains(strings.Join(s.Contexts, ""), strings.TrimPrefix(s.Expected, "The"))
}

func scoring(score float64) judge.Verdict {
	return judge.Verdict{ContextRelevance: score, AnswerSimilarity: score, Faithfulness: score}
}

func evaluate(t *testing.T, s tune.Search) *tune.Report {
	t.Helper()
	progress.Capture(t)
	r, err := s.Evaluate(t.Context())
	require.NoError(t, err)
	return r
}

// spyT keeps what a search logs, and how it fails.
type spyT struct {
	testing.TB
	log, fatal strings.Builder
}

func (s *spyT) Log(args ...any) { fmt.Fprintln(&s.log, args...) }

func (s *spyT) Fatal(args ...any) {
	fmt.Fprintln(&s.fatal, args...)
	runtime.Goexit()
}

func (s *spyT) run(search tune.Search) (r *tune.Report) {
	done := make(chan struct{})
	go func() {
		defer close(done)
		r = search.Run(s)
	}()
	<-done
	return r
}
