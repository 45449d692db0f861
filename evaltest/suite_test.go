package evaltest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/strategies"
)

func TestSummariesShapeAndOverall(t *testing.T) {
	r := judged(t, 20, judgeBy(func(i int) judge.Verdict { return verdictOf(8.5, 7.75, 9.25, i == 0) }), "answer")
	data, err := json.Marshal(evaltest.Results{"recursive": r}.Summaries())
	require.NoError(t, err)
	assert.Equal(t, `{"recursive":{"avg_context_relevance":8.5,"avg_answer_similarity":7.75,"avg_faithfulness":9.25,`+
		`"hallucination_rate":0.05,"total_questions":20,"failed_questions":0}}`, string(data))

	s := evaltest.Summary{AvgContextRelevance: 8.5, AvgAnswerSimilarity: 7.8, AvgFaithfulness: 9.2, HallucinationRate: 0.05}
	assert.InDelta(t, 8.0085, s.Overall(), 1e-9)
}

func TestOverallIsOfTheMeans(t *testing.T) {
	r := judged(t, 2, allBut(1, verdictOf(1, 1, 1, true)), "answer")
	overall, ok := r.Score(evaltest.Overall)
	require.True(t, ok)
	assert.InDelta(t, 2.5, overall, 1e-9, "the questions' own scores would average 4.5")
	assert.InDelta(t, overall, r.Summary().Overall(), 1e-9)
}

func TestErrorsCountInNoMean(t *testing.T) {
	down := errors.New("service down")
	r := mustEvaluate(t, evaltest.Suite{Pairs: numberedPairs(5), Judge: always(goodVerdict)}, failingOn(2, down))
	assert.Equal(t, evaltest.Summary{
		AvgContextRelevance: 9, AvgAnswerSimilarity: 9, AvgFaithfulness: 9, TotalQuestions: 3, FailedQuestions: 2,
	}, r.Summary())
	assert.ErrorIs(t, r.Questions[1].Err, down)
}

func TestWithoutExpectedAnswers(t *testing.T) {
	r := mustEvaluate(t, evaltest.Suite{Pairs: []golden.Pair{{Question: "why?"}}, Judge: always(goodVerdict)}, saying("because"))
	for m, want := range map[evaltest.Metric]bool{evaltest.AnswerSimilarity: false, evaltest.Overall: false, evaltest.Faithfulness: true} {
		_, ok := r.Score(m)
		assert.Equal(t, want, ok, m)
	}
	assert.NotEmpty(t, r.Questions[0].Pair.ID)
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.NoWarningSigns()), "no expected answer")
	assert.NoError(t, r.Check(t.Context(), evaltest.AtLeast(evaltest.Faithfulness, 7)))
}

func TestBadSetUp(t *testing.T) {
	pairs := numberedPairs(2)
	docs := []strategies.Document{{ID: "a", Text: "The ferry leaves at nine."}}
	for want, suite := range map[string]evaltest.Suite{
		"Suite.Pairs is empty":     {},
		`duplicate ID "q0"`:        {Pairs: []golden.Pair{pairs[0], pairs[0]}},
		"empty question":           {Pairs: []golden.Pair{{ID: "a", Question: " "}}},
		"Suite.Samples is -1":      {Pairs: pairs, Samples: -1},
		"Suite.Concurrency is -1":  {Pairs: pairs, Concurrency: -1},
		"Suite.Judge is a nil":     {Pairs: pairs, Judge: judgeFunc(nil)},
		"Suite.Docs has the dupli": {Pairs: pairs, Docs: append(docs, docs...)},
		"leaves at nine": {Docs: docs, Pairs: []golden.Pair{
			{Question: "when?", Evidence: []golden.Evidence{{Text: "The ferry leaves at ten."}}},
		}},
	} {
		_, err := suite.Evaluate(t.Context(), saying("answer"))
		assert.ErrorContains(t, err, want)
	}

	suite := evaltest.Suite{Pairs: pairs, Docs: docs}
	_, err := suite.Evaluate(t.Context(), evaltest.SystemFunc(nil))
	assert.ErrorContains(t, err, "system is nil")
	_, err = suite.Evaluate(t.Context(), suite.Pipeline(strategies.Fixed{Size: 5, Overlap: 5}))
	assert.ErrorContains(t, err, "verlap")

	for name, value := range map[string]string{"RAGTEST_SHARD": "0/3", "RAGTEST_UPDATE": "please"} {
		t.Run(name, func(t *testing.T) {
			t.Setenv(name, value)
			_, err := suite.Evaluate(t.Context(), saying("answer"))
			assert.ErrorContains(t, err, name)
		})
	}
}

func TestMisbehaviourIsTheQuestionsError(t *testing.T) {
	for want, misbehave := range map[string]func(){
		"panic at suite_test.go": func() { panic("boom") },
		"stopped its goroutine":  runtime.Goexit,
	} {
		system := evaltest.SystemFunc(func(_ context.Context, q string) (string, []string, error) {
			if numberOf(q) == 0 {
				misbehave()
			}
			return "answer", nil, nil
		})
		j := judgeBy(func(i int) judge.Verdict {
			if i == 1 {
				misbehave()
			}
			return goodVerdict
		})
		r := mustEvaluate(t, evaltest.Suite{Pairs: numberedPairs(3), Judge: j}, system)
		assert.ErrorContains(t, r.Questions[0].Err, "system: "+want)
		assert.ErrorContains(t, r.Questions[1].Err, "judge: "+want)
		assert.NoError(t, r.Questions[2].Err)
	}
}

func TestBadVerdictsAreErrors(t *testing.T) {
	withExtra := func(name string, score float64) judge.Verdict {
		v := goodVerdict
		v.Extra = map[string]float64{name: score}
		return v
	}
	for want, v := range map[string]judge.Verdict{
		"faithfulness is NaN":      verdictOf(9, 9, math.NaN(), false),
		"context_relevance is 0.9": verdictOf(0.9, 9, 9, false),
		"answer_similarity is 11":  verdictOf(9, 11, 9, false),
		"tone is +Inf":             withExtra("tone", math.Inf(1)),
		"reserved":                 withExtra("overall", 9),
		"verdict is empty":         {},
		"nothing was measured":     {Extra: map[string]float64{"tone": 0}},
	} {
		assert.ErrorContains(t, judged(t, 1, always(v), "answer").Questions[0].Err, want)
	}
}

func TestSamplesAreAveragedAndNumbered(t *testing.T) {
	j := judgeFunc(func(ctx context.Context, _ judge.Sample) (judge.Verdict, error) {
		attempt := modelcall.Attempt(ctx)
		return verdictOf(float64(4+attempt), 9, 9, attempt == 3), nil
	})
	q := mustEvaluate(t, evaltest.Suite{Pairs: numberedPairs(1), Judge: j, Samples: 4}, saying("answer")).Questions[0]
	assert.Len(t, q.Verdicts, 4)
	assert.InDelta(t, 5.5, q.Scores[evaltest.ContextRelevance], 1e-9)
	assert.InDelta(t, 0.25, q.Scores[evaltest.HallucinationRate], 1e-9)
}

func TestConcurrencyIsOursAndSharedBySystems(t *testing.T) {
	const width = 12
	var running, peak atomic.Int32
	full := make(chan struct{})
	release := sync.OnceFunc(func() { close(full) })
	// No answer returns until the pool is full, so a narrower pool hangs.
	system := evaltest.SystemFunc(func(context.Context, string) (string, []string, error) {
		n := running.Add(1)
		defer running.Add(-1)
		if n > width {
			peak.Store(n)
		} else if n == width {
			release()
		}
		<-full
		return "answer", nil, nil
	})
	suite := evaltest.Suite{Pairs: numberedPairs(8), Judge: always(goodVerdict), Concurrency: width}
	results := suite.Compare(t, map[string]evaltest.System{"a": system, "b": system, "c": system})
	assert.Zero(t, peak.Load(), "more ran at once than Concurrency allows")
	assert.Len(t, results["c"].Questions, 8)
}

func TestFatalErrorStopsTheRun(t *testing.T) {
	for _, sentinel := range []error{modelcall.ErrFatal, modelcall.ErrBudget} {
		var asked atomic.Int32
		j := judgeFunc(func(context.Context, judge.Sample) (judge.Verdict, error) {
			if asked.Add(1) > 3 {
				return judge.Verdict{}, fmt.Errorf("%w: for a reason", sentinel)
			}
			return goodVerdict, nil
		})
		r, err := evaltest.Suite{Pairs: numberedPairs(50), Judge: j, Concurrency: 1, AllowFailed: 50}.Evaluate(t.Context(), saying("answer"))
		require.ErrorIs(t, err, sentinel)
		assert.EqualValues(t, 4, asked.Load())
		assert.ErrorContains(t, r.Check(t.Context(), evaltest.NoWarningSigns()), "stopped with 3 of 50 questions")
	}
}

func TestSwallowedMissStillFails(t *testing.T) {
	system := evaltest.SystemFunc(func(ctx context.Context, q string) (string, []string, error) {
		if numberOf(q) == 0 {
			modelcall.MeterOf(ctx).Block(modelcall.ErrMiss)
		}
		return "a fallback answer", nil, nil
	})
	r := mustEvaluate(t, evaltest.Suite{Pairs: numberedPairs(5), Judge: always(goodVerdict), AllowFailed: 3}, system)
	err := r.Check(t.Context(), evaltest.NoWarningSigns())
	assert.ErrorIs(t, err, modelcall.ErrMiss)
	assert.ErrorContains(t, err, "AllowFailed does not cover")
}

func TestRepliesAreKeptOnlyForGoodVerdicts(t *testing.T) {
	var kept [2]atomic.Bool
	j := judgeFunc(func(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
		i := numberOf(s.Question)
		err := modelcall.WhenSettled(ctx, func(keep bool) error { kept[i].Store(keep); return nil })
		return verdictOf(9, 9, float64(9+50*i), false), err
	})
	judged(t, 2, j, "answer")
	assert.True(t, kept[0].Load())
	assert.False(t, kept[1].Load())
}

func TestCancelledRunAbandonsAHungSystem(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	system := evaltest.SystemFunc(func(_ context.Context, q string) (string, []string, error) {
		if numberOf(q) == 1 {
			cancel()
			<-t.Context().Done()
		}
		return "answer", nil, nil
	})
	r, err := evaltest.Suite{Pairs: numberedPairs(3), Judge: always(goodVerdict), Concurrency: 1, AllowFailed: 3}.Evaluate(ctx, system)
	require.ErrorIs(t, err, context.Canceled)
	assert.ErrorIs(t, r.Check(t.Context(), evaltest.NoWarningSigns()), context.Canceled)
}

func TestShardsPartitionAndLeaveGatingToTheMergedRun(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(30), Judge: always(verdictOf(2, 2, 2, true))}
	seen := map[string]int{}
	for i := 1; i <= 3; i++ {
		t.Setenv("RAGTEST_SHARD", fmt.Sprintf("%d/3", i))
		r := mustEvaluate(t, suite, saying("answer"))
		for _, q := range r.Questions {
			seen[q.Pair.ID]++
		}
		assert.Equal(t, 30, len(r.Questions)+r.Unselected)
		spy := &spyT{TB: t}
		assert.True(t, evaltest.Assert(spy, r, evaltest.NoWarningSigns()))
		assert.Contains(t, spy.logs.String(), "of 30 questions: its gates wait for the merged run")
		assert.Error(t, mustEvaluate(t, suite, failingOn(30, errors.New("down"))).Check(t.Context(), evaltest.NoWarningSigns()))
	}
	for _, p := range suite.Pairs {
		assert.Equal(t, 1, seen[p.ID], p.ID)
	}

	t.Setenv("RAGTEST_SHARD", "1/1")
	assert.Error(t, mustEvaluate(t, suite, saying("answer")).Check(t.Context(), evaltest.NoWarningSigns()), "the only shard is the whole set")
}

func TestRunsAreNumberedPerTest(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(1), Judge: always(goodVerdict)}
	assert.Equal(t, "run1", suite.Run(t, saying("a")).Name)
	assert.Equal(t, "run2", suite.Run(t, saying("b")).Name)
	t.Run("sub", func(t *testing.T) { assert.Equal(t, "run1", suite.Run(t, saying("c")).Name) })
}

func TestNilPointerAsAnError(t *testing.T) {
	r := mustEvaluate(t, evaltest.Suite{Pairs: numberedPairs(2)}, failingOn(1, (*fs.PathError)(nil)))
	assert.ErrorContains(t, r.Questions[0].Err, "system: returned a nil *fs.PathError as its error")
}

// thrifty is a system and a judge that reuses its memory, and writes to its query.
type thrifty struct {
	contexts []strategies.Chunk
	extra    map[string]float64
}

func (s *thrifty) Answer(_ context.Context, q rag.Query) (rag.Answer, error) {
	q.Meta["seen"] = "yes"
	s.contexts = append(s.contexts[:0], strategies.Chunk{Text: q.Text})
	return rag.Answer{Text: "answer", Contexts: s.contexts}, nil
}

func (*thrifty) ID() string { return "thrifty" }

func (s *thrifty) Judge(_ context.Context, sample judge.Sample) (judge.Verdict, error) {
	s.extra["tone"] = float64(1 + numberOf(sample.Question))
	return judge.Verdict{Extra: s.extra}, nil
}

func TestResultSharesNoMemoryWithTheSystem(t *testing.T) {
	s := &thrifty{extra: map[string]float64{}}
	suite := evaltest.Suite{Pairs: numberedPairs(2), Judge: s, Concurrency: 1}
	meta := map[string]string{}
	suite.Pairs[0].Meta, suite.Pairs[1].Meta = meta, meta
	first := mustEvaluate(t, suite, s).Questions[0]
	assert.Equal(t, "question 0", first.Answer.Contexts[0].Text)
	assert.InDelta(t, 1, first.Verdicts[0].Extra["tone"], 1e-9)
	assert.Empty(t, meta)
}

func TestConcurrencyBoundsIndexingToo(t *testing.T) {
	var busy sync.Mutex
	chunker := strategies.FromSplitter(func(text string) ([]string, error) {
		if !busy.TryLock() {
			return nil, errors.New("used by two systems at once")
		}
		defer busy.Unlock()
		time.Sleep(20 * time.Millisecond)
		return []string{text}, nil
	})
	suite := evaltest.Suite{Pairs: numberedPairs(1), Docs: []strategies.Document{{ID: "a", Text: "Text."}}, Concurrency: 1}
	results := suite.Compare(t, map[string]evaltest.System{"a": suite.Pipeline(chunker), "b": suite.Pipeline(chunker)})
	assert.Equal(t, 1, results["b"].Summary().TotalQuestions)
}

func TestDeadlineNamesTheQuestionThatHung(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Minute)
		defer cancel()
		system := evaltest.SystemFunc(func(ctx context.Context, q string) (string, []string, error) {
			if numberOf(q) == 1 {
				<-ctx.Done()
			}
			return "answer", nil, ctx.Err()
		})
		r, err := evaltest.Suite{Pairs: numberedPairs(3), Judge: always(goodVerdict), Concurrency: 1}.Evaluate(ctx, system)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		assert.ErrorContains(t, r.Check(t.Context(), evaltest.NoWarningSigns()), "1 of 3 questions evaluated, still waiting for q1\n")
	})
}

func TestRankingAdmitsWhatItCannotCompare(t *testing.T) {
	good, bad := judged(t, 10, always(goodVerdict), "answer"), judged(t, 10, always(verdictOf(2, 2, 2, false)), "answer")
	down := mustEvaluate(t, evaltest.Suite{Pairs: numberedPairs(10), Judge: always(goodVerdict)}, failingOn(10, errors.New("down")))
	for want, results := range map[string]evaltest.Results{
		"good, the only one that can be ranked":     {"good": good, "down": down},
		"errored and the rest may be easier: down.": {"good": good, "bad": bad, "down": down},
		"rival: 10 questions, judge other":          {"good": good, "rival": judged(t, 10, renamedJudge{always(goodVerdict)}, "answer")},
		"rival: 4 questions, judge fake":            {"good": good, "rival": judged(t, 4, always(goodVerdict), "answer")},
	} {
		assert.Contains(t, results.String(), want)
	}
}
