package tune_test

import (
	"errors"
	"net/http"
	"regexp"
	"strconv"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/evaltest/tune"
	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/text/tokens"
)

func TestCostIsSaidBeforeTheJudgeIsAsked(t *testing.T) {
	said := progress.Capture(t)
	var first sync.Once
	var beforeAsking string
	note := func(http.ResponseWriter, fakeapi.Call) { first.Do(func() { beforeAsking = said() }) }
	judges, answers := &fakeapi.Provider{Script: note}, fakeapi.Saying("Twenty days.")
	suite := handbook(t)
	suite.Judge, suite.Samples = judge.LLM{API: judges.API(), Model: "gpt-4o-mini"}, 2
	search := tune.Search{Suite: suite, Metric: evaltest.Faithfulness, Answerer: rag.LLM{API: answers.API(), Model: "local"}, TopK: []int{1, 4}}
	r, err := search.Evaluate(t.Context())
	require.NoError(t, err)
	assert.Len(t, r.Candidates, 8)
	assert.Contains(t, r.String(), "Answerer: search.Answerer")

	for provider, pattern := range map[*fakeapi.Provider]string{
		judges:  `(\d+) calls to gpt-4o-mini, about (\d+) tokens in and \d+ out, about \$0\.0\d+`,
		answers: `(\d+) calls to local, about (\d+) tokens in and \d+ out, at a price that is unknown`,
	} {
		found := regexp.MustCompile(pattern).FindStringSubmatch(beforeAsking)
		require.NotNil(t, found, beforeAsking)
		sent := 0
		for _, call := range provider.Calls() {
			for _, m := range call.Messages() {
				sent += tokens.Count(m.Content)
			}
		}
		assert.Equal(t, strconv.Itoa(len(provider.Calls())), found[1])
		estimate, _ := strconv.Atoi(found[2])
		assert.InEpsilon(t, sent, estimate, 0.2)
	}
}

func TestTheJudgeCanPreferFewerChunks(t *testing.T) {
	suite := lockers(60)
	suite.Judge = judgeFunc(func(s judge.Sample) (judge.Verdict, error) {
		return judge.Verdict{Faithfulness: 9, Hallucination: len(s.Contexts) > 3 || !retrievedRight(s)}, nil
	})
	r := evaluate(t, tune.Search{Suite: suite, Chunkers: whole, Metric: evaltest.HallucinationRate, Retrievers: map[string]rag.Retriever{
		"own": placing(func(i int) int {
			if i%10 == 0 {
				return 12
			}
			return 1
		}),
	}})
	assert.Equal(t, 1, r.Best.TopK, "though top 12 finds the most")
	assert.InDelta(t, 0.1, r.Best.Score, 1e-9)
}

func TestExpectedAnswersNarrowAFieldWithoutEvidence(t *testing.T) {
	suite := lockers(20)
	suite.Judge = judge.Offline{}
	for i := range suite.Pairs {
		suite.Pairs[i].Evidence = nil
	}
	retrievers := coins(30, 1)
	retrievers["zealous"] = placing(func(int) int { return 1 })
	r := evaluate(t, tune.Search{Suite: suite, Chunkers: whole, Retrievers: retrievers, TopK: []int{1}, Metric: evaltest.AnswerSimilarity})
	assert.Equal(t, "whole, zealous, top 1", r.Best.Name)
}

func TestAnErrorIsNoAdvantage(t *testing.T) {
	// Top 2 errors on the hard questions, and elsewhere is a little worse or better than top 1.
	search := func(hard string, gain float64, allowed int) tune.Search {
		suite := lockers(20)
		suite.AllowFailed, suite.Judge = allowed, judgeFunc(func(s judge.Sample) (judge.Verdict, error) {
			switch isHard := strings.Contains(s.Question, hard); {
			case isHard && len(s.Contexts) == 2:
				return judge.Verdict{}, errors.New("too long")
			case isHard:
				return scoring(1), nil
			}
			return scoring(8 + gain*float64(len(s.Contexts)-1)), nil
		})
		return tune.Search{Suite: suite, Chunkers: whole, TopK: []int{1, 2}, Metric: evaltest.Overall}
	}
	progress.Capture(t)
	_, err := search("000", -0.1, 0).Evaluate(t.Context())
	require.ErrorContains(t, err, "too long")

	r := evaluate(t, search("000", -0.1, 1))
	assert.Equal(t, 1, r.Best.TopK)
	assert.Contains(t, r.String(), "on 19 of 20 questions")
	assert.Contains(t, r.String(), "1 of 20 questions errored")

	r = evaluate(t, search("00", 2, 10))
	assert.Equal(t, 1, r.Best.TopK)
	assert.Contains(t, r.String(), "Not ranked: whole, top 2: 10 of 20 questions errored")

	alone := search("00", 2, 10)
	alone.TopK = []int{2}
	_, err = alone.Evaluate(t.Context())
	assert.ErrorContains(t, err, "no finalist can be ranked")
}
