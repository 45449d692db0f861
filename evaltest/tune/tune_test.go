package tune_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/evaltest/tune"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/eval/report"
	"github.com/ragtest/ragtest/strategies"
)

func handbook(t testing.TB) evaltest.Suite {
	const dir = "../../examples/quickstart/testdata/"
	return evaltest.Suite{Pairs: golden.Pairs(t, dir+"questions.yaml"), Docs: golden.Docs(t, dir+"handbook")}
}

func TestCandidatesScoreWhatTheirPipelinesDo(t *testing.T) {
	suite := handbook(t)
	suite.Judge = judge.Offline{}
	suite.Pairs = append(suite.Pairs, golden.Pair{ID: "pets", Question: "May I bring a parrot?", Unanswerable: true})
	suite.Scorers = map[evaltest.Metric]func(golden.Pair, rag.Answer) float64{
		"short": func(_ golden.Pair, a rag.Answer) float64 { return 1 / float64(1+len(a.Text)) },
	}
	chunkers := map[string]strategies.Chunker{
		"fixed": strategies.Fixed{Size: 120, Overlap: 30}, "markdown": strategies.Markdown{Size: 400},
		"lines": strategies.FromSplitter(func(s string) ([]string, error) { return strings.Split(strings.ToUpper(s), "\n"), nil }),
	}
	for _, m := range []evaltest.Metric{evaltest.EvidenceRecall, evaltest.EvidenceIoU, evaltest.MRR, evaltest.Overall, evaltest.WrongRefusalRate, "short"} {
		r := evaluate(t, tune.Search{Suite: suite, Chunkers: chunkers, TopK: []int{7, 1, 3, 3}, MaxContextTokens: 300, Metric: m})
		assert.Len(t, r.Candidates, 7, "top 7 is over the budget, except of fixed")
		assert.Equal(t, r.Best.Name, r.Candidates[0].Name)
		for i, c := range r.Candidates {
			result, err := suite.Evaluate(t.Context(), &rag.Pipeline{Docs: suite.Docs, Chunker: c.Chunker, Retriever: c.Retriever, TopK: c.TopK})
			require.NoError(t, err)
			score, _ := result.Score(m)
			tokens, _ := result.Score(evaltest.ContextTokens)
			assert.InDelta(t, score, c.Score, 1e-9, "%s of %s", m, c.Name)
			assert.InDelta(t, tokens, c.ContextTokens, 1e-9, c.Name)
			gain := c.Score - r.Candidates[max(i-1, 0)].Score
			if m == evaltest.WrongRefusalRate {
				gain = -gain
			}
			assert.LessOrEqual(t, gain, 1e-9, "%s is out of order by %s", c.Name, m)
		}
	}
}

func TestDefaultsNeedNoModel(t *testing.T) {
	suite := handbook(t)
	suite.Judge = judgeFunc(func(judge.Sample) (judge.Verdict, error) { return judge.Verdict{}, errors.New("asked") })
	r := evaluate(t, tune.Search{Suite: suite})
	assert.Greater(t, len(r.Candidates), 200)
	assert.False(t, slices.ContainsFunc(r.Candidates, func(c tune.Candidate) bool { return c.ContextTokens > 2000 }))

	result, err := handbook(t).Evaluate(t.Context(), &rag.Pipeline{Docs: suite.Docs})
	require.NoError(t, err)
	recall, _ := result.Score(evaltest.EvidenceRecall)
	tokens, _ := result.Score(evaltest.ContextTokens)
	assert.Contains(t, r.String(), fmt.Sprintf("The default pipeline has evidence_recall %.3f with %.0f tokens", recall, tokens))
}

func TestSourcesAloneAreRankedByNDCG(t *testing.T) {
	suite := lockers(10)
	for i := range suite.Pairs {
		suite.Pairs[i].Evidence, suite.Pairs[i].Sources = nil, map[string]int{suite.Pairs[i].ID: 1}
	}
	r := evaluate(t, tune.Search{Suite: suite, Chunkers: whole, Retrievers: map[string]rag.Retriever{"third": placing(func(int) int { return 3 })}})
	assert.InDelta(t, 0.5, r.Best.Score, 1e-9)
	assert.Equal(t, 3, r.Best.TopK, "more chunks add nothing")
}

func TestEachSettingIsChunkedIndexedAndSearchedOnce(t *testing.T) {
	for _, m := range []evaltest.Metric{"", evaltest.Overall} {
		t.Setenv("RAGTEST_REPORT", t.TempDir())
		suite, retriever := lockers(12), &counting{}
		suite.Judge = judge.Offline{}
		var cuts atomic.Int64
		chunkers := map[string]strategies.Chunker{}
		for _, separator := range []string{" opens ", " with ", "\n"} {
			chunkers[fmt.Sprintf("at %q", separator)] = strategies.FromSplitter(func(text string) ([]string, error) {
				cuts.Add(1)
				return strings.SplitAfter(text, separator), nil
			})
		}
		t.Run(string(m), func(t *testing.T) {
			tune.Search{Suite: suite, Chunkers: chunkers, Retrievers: map[string]rag.Retriever{"own": retriever, "bm25": rag.BM25{}}, Metric: m}.Run(t)
		})
		assert.EqualValues(t, 3*12, cuts.Load())
		assert.EqualValues(t, 3, retriever.indexed.Load())
		assert.EqualValues(t, 3*12, retriever.searched.Load())
		assert.Zero(t, retriever.open.Load(), "indexes left open")
		assert.Zero(t, retriever.overlaps.Load(), "indexes open at once")
	}
}

func TestCheapestIsShownToBeAboutAsGood(t *testing.T) {
	// Top 1 finds 80%, top 2 all but one, and top 9 all.
	search := tune.Search{Chunkers: whole, Retrievers: map[string]rag.Retriever{"own": placing(func(i int) int {
		switch {
		case i == 1:
			return 9
		case i%5 == 0:
			return 2
		}
		return 1
	})}}

	search.Suite = lockers(200)
	r := evaluate(t, search)
	assert.Equal(t, []int{9, 2}, []int{r.Best.TopK, r.Cheapest.TopK})
	assert.False(t, r.TooFewQuestions)
	assert.NotContains(t, r.String(), "Too few")
	assert.Contains(t, r.String(), `&rag.Pipeline{Docs: docs, Chunker: strategies.Recursive{}, Retriever: search.Retrievers["own"], TopK: 9}`)
	assert.Contains(t, r.String(), "TopK: 2}")

	search.Suite = lockers(20)
	r = evaluate(t, search)
	assert.Equal(t, []int{9, 9}, []int{r.Best.TopK, r.Cheapest.TopK}, "no gap can be shown to be small on so few")
	assert.True(t, r.TooFewQuestions)
	assert.Contains(t, r.String(), "Too few questions to choose")
	assert.NotRegexp(t, "(?m)^Best|  best$", r.String())
	assert.NotContains(t, r.String(), "whole corpus")
}

func TestRetrievingEverythingGetsAWarning(t *testing.T) {
	inOrder := map[string]rag.Retriever{"blind": placing(func(i int) int { return i + 1 })}
	assert.Contains(t, evaluate(t, tune.Search{Suite: lockers(20), Chunkers: whole, Retrievers: inOrder}).String(), "as much text as the whole corpus")
}

func TestFewQuestionsSettleAWideGap(t *testing.T) {
	r := evaluate(t, tune.Search{Suite: lockers(12), Chunkers: whole, TopK: []int{1}, Retrievers: map[string]rag.Retriever{
		"right": placing(func(int) int { return 1 }), "wrong": placing(func(int) int { return 2 }),
	}})
	assert.Equal(t, "whole, right, top 1", r.Best.Name)
	assert.False(t, r.TooFewQuestions)
}

func TestExpectedIsNotFlattered(t *testing.T) {
	suite := lockers(40)
	suite.Judge = judgeFunc(func(s judge.Sample) (judge.Verdict, error) {
		if retrievedRight(s) {
			return scoring(9), nil
		}
		return scoring(3), nil
	})
	for m, want := range map[evaltest.Metric]struct{ truth, scale float64 }{evaltest.EvidenceRecall: {0.5, 1}, evaltest.AnswerSimilarity: {6, 6}} {
		const worlds = 12
		var best, expected float64
		for seed := range uint64(worlds) {
			r := evaluate(t, tune.Search{Suite: suite, Chunkers: whole, Retrievers: coins(60, seed), TopK: []int{1}, Metric: m})
			best, expected = best+r.Best.Score/worlds, expected+r.Expected/worlds
		}
		assert.Greater(t, best, want.truth+0.15*want.scale, m)
		assert.InDelta(t, want.truth, expected, 0.06*want.scale, m)
	}
}

func TestOrderOfPairsAndShardsChangeNothing(t *testing.T) {
	search := tune.Search{Suite: lockers(30), Chunkers: whole, Retrievers: coins(20, 1), TopK: []int{1}, Metric: evaltest.Overall}
	search.Suite.Judge = judge.Offline{}
	want := evaluate(t, search)
	slices.Reverse(search.Suite.Pairs)
	t.Setenv("RAGTEST_SHARD", "1/3")
	t.Setenv("RAGTEST_STRICT", "1")
	assert.Equal(t, want.String(), search.Run(t).String())
}

func TestLineOfGo(t *testing.T) {
	withKey := rag.Vector{Embedder: rag.Embedder{API: (&fakeapi.Provider{}).API()}}
	for want, c := range map[string]struct {
		chunker   strategies.Chunker
		retriever rag.Retriever
	}{
		`Chunker: strategies.Token{Size: 50, Overlap: 5, Tokenizer: strategies.O200K()}, TopK`: {strategies.Token{Size: 50, Overlap: 5, Tokenizer: strategies.O200K()}, rag.BM25{}},
		`Chunker: strategies.Fixed{Tokenizer: strategies.CL100K()}, TopK`:                      {&strategies.Fixed{Tokenizer: strategies.CL100K()}, rag.BM25{}},
		`Chunker: strategies.Recursive{Separators: []string{"\n\"", ""}}, TopK`:                {strategies.Recursive{Separators: []string{"\n\"", ""}}, rag.BM25{}},
		`Retriever: rag.Hybrid{Retrievers: []rag.Retriever{rag.BM25{}, rag.BM25{}}}, TopK`:     {strategies.Markdown{}, rag.Hybrid{Retrievers: []rag.Retriever{rag.BM25{}, rag.BM25{}}}},
		`Chunker: search.Chunkers["c"], Retriever: search.Retrievers["r"], TopK`:               {strategies.FromSplitter(func(s string) ([]string, error) { return []string{s}, nil }), withKey},
	} {
		r := evaluate(t, tune.Search{Suite: lockers(3), Chunkers: map[string]strategies.Chunker{"c": c.chunker}, Retrievers: map[string]rag.Retriever{"r": c.retriever}})
		assert.Contains(t, r.String(), want)
		assert.NotContains(t, r.String(), fakeapi.Key)
	}
}

func TestBadSearchesNameTheCause(t *testing.T) {
	broken := func(err error) map[string]rag.Retriever {
		return map[string]rag.Retriever{"db": searchFunc(func(rag.Query, int) ([]strategies.Chunk, error) { return nil, err })}
	}
	withoutEvidence := func(s *tune.Search, from int) {
		for i := from; i < len(s.Suite.Pairs); i++ {
			s.Suite.Pairs[i].Evidence = nil
		}
	}
	for want, edit := range map[string]func(*tune.Search){
		"Suite.Docs is empty":             func(s *tune.Search) { s.Suite.Docs = nil },
		"Suite.Pairs is empty":            func(s *tune.Search) { s.Suite.Pairs = nil },
		"Search.Chunkers is empty":        func(s *tune.Search) { s.Chunkers = map[string]strategies.Chunker{} },
		`Search.Retrievers["x"] is nil`:   func(s *tune.Search) { s.Retrievers = map[string]rag.Retriever{"x": nil} },
		"Search.TopK is empty":            func(s *tune.Search) { s.TopK = []int{} },
		"Search.TopK has 0":               func(s *tune.Search) { s.TopK = []int{3, 0} },
		"Search.MaxContextTokens is -1":   func(s *tune.Search) { s.MaxContextTokens = -1 },
		"the limit is 20000":              func(s *tune.Search) { s.Retrievers = coins(1001, 1) },
		`"whole, top 1", needs 10`:        func(s *tune.Search) { s.MaxContextTokens = 5 },
		"needs a Suite.Judge":             func(s *tune.Search) { s.Metric = evaltest.Overall },
		"no built-in metric":              func(s *tune.Search) { s.Metric, s.Suite.Judge = "recall", judge.LLM{API: openai.ClientConfig{}} },
		"set MaxContextTokens":            func(s *tune.Search) { s.Metric = evaltest.ContextTokens },
		"0 pairs with phrases to check":   func(s *tune.Search) { s.Metric = evaltest.PhraseMatch },
		"no pair has evidence or sources": func(s *tune.Search) { withoutEvidence(s, 0) },
		"has 1 pair with evidence":        func(s *tune.Search) { withoutEvidence(s, 1) },
		"is not in Suite.Docs":            func(s *tune.Search) { s.Suite.Docs[2].Text = "Rewritten." },
		`chunker "whole": rag: chunking`:  func(s *tune.Search) { s.Chunkers = map[string]strategies.Chunker{"whole": strategies.Fixed{Size: -1}} },
		`retriever "db": question 00`:     func(s *tune.Search) { s.Retrievers = broken(errors.New("down")) },
		"every candidate scores 0":        func(s *tune.Search) { s.Retrievers = broken(nil) },
		"every finalist has the worst": func(s *tune.Search) {
			s.Metric, s.Suite.Scorers = "zero", map[evaltest.Metric]func(golden.Pair, rag.Answer) float64{"zero": func(golden.Pair, rag.Answer) float64 { return 0 }}
		},
		"panic": func(s *tune.Search) {
			s.Retrievers = map[string]rag.Retriever{"x": placing(func(int) int { panic("oh") })}
		},
	} {
		search := tune.Search{Suite: lockers(5), Chunkers: whole}
		edit(&search)
		progress.Capture(t)
		r, err := search.Evaluate(t.Context())
		assert.Nil(t, r)
		assert.ErrorContains(t, err, want)

		spy := &spyT{TB: t}
		assert.Nil(t, spy.run(search))
		assert.Contains(t, spy.fatal.String(), want)
	}
}

func TestSearchStopsWithItsContext(t *testing.T) {
	progress.Capture(t)
	ctx, cancel := context.WithCancel(t.Context())
	hung := searchFunc(func(rag.Query, int) ([]strategies.Chunk, error) {
		cancel()
		<-t.Context().Done()
		return nil, nil
	})
	_, err := tune.Search{Suite: lockers(5), Retrievers: map[string]rag.Retriever{"hung": hung}}.Evaluate(ctx)
	assert.ErrorIs(t, err, context.Canceled)
}

func TestRunWritesAReport(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("RAGTEST_REPORT", dir)
	var found *tune.Report
	t.Run("search", func(t *testing.T) { found = tune.Search{Suite: handbook(t), TopK: []int{1, 2}}.Run(t) })
	files, _ := filepath.Glob(filepath.Join(dir, "*.result.json"))
	require.Len(t, files, 1)
	data, err := os.ReadFile(files[0])
	require.NoError(t, err)
	r, err := report.Parse(data)
	require.NoError(t, err)
	assert.Len(t, r.Search.Candidates, len(found.Candidates))
	assert.Equal(t, found.Best.Name, r.Search.Best.Name)
	i := slices.IndexFunc(r.Systems, func(s report.System) bool { return s.Name == found.Best.Name })
	require.GreaterOrEqual(t, i, 0)
	assert.InDelta(t, found.Best.Score, r.Systems[i].Scores["evidence_recall"].Mean, 1e-9)
	assert.Empty(t, r.Questions[0].Rerun, "a search has no subtests")
	assert.False(t, slices.ContainsFunc(r.Systems[i].Answers, func(a report.Answer) bool { return len(a.Faults) > 0 }), "no answer was asked for")
}
