package evaltest_test

import (
	"context"
	"errors"
	"math"
	"net/http"
	"net/http/httptest"
	"os"
	"testing"
	"testing/synctest"
	"time"

	openai "github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/provider/record"
	"github.com/ragtest/ragtest/internal/provider/transport"
)

func TestLatency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		slowJudge := judgeFunc(func(context.Context, judge.Sample) (judge.Verdict, error) {
			time.Sleep(time.Minute)
			return goodVerdict, nil
		})
		taking := func(unit time.Duration, failing int) *evaltest.Result {
			suite := evaltest.Suite{Pairs: numberedPairs(10), Judge: slowJudge, Concurrency: 2, AllowFailed: 1}
			return mustEvaluate(t, suite, evaltest.SystemFunc(func(ctx context.Context, question string) (string, []string, error) {
				if time.Sleep(time.Duration(numberOf(question)+1) * unit); numberOf(question) == failing {
					return "", nil, errors.New("timed out")
				}
				return saying("answer")(ctx, question)
			}))
		}
		r := taking(time.Second, -1)
		assert.Equal(t, 10*time.Second, r.Questions[9].Latency, "neither the queue nor the judge counts")
		for _, c := range []struct {
			quantile float64
			limit    time.Duration
			want     string
		}{
			{0.5, 5 * time.Second, ""}, {0.7, 7 * time.Second, ""}, {1, 10 * time.Second, ""},
			{0.95, 9 * time.Second, "95% of 10 questions took up to 10s, above the limit of 9s; slowest: q9 10s"},
			{95, time.Hour, "such as 0.95"}, {0, time.Hour, "such as 0.95"}, {math.NaN(), time.Hour, "such as 0.95"}, {0.95, 500, "want a duration"},
		} {
			assertOutcome(t, r.Check(t.Context(), evaltest.LatencyAtMost(c.quantile, c.limit)), c.want)
		}
		assert.Error(t, taking(time.Second, 9).Check(t.Context(), evaltest.LatencyAtMost(1, 9*time.Second)), "an error that took long was slow")
		assert.Equal(t, contentOf(t, saved(t, r)), contentOf(t, saved(t, taking(time.Hour, -1))))
	})
}

// asking answers with a model call, made under the context that ctxOf picks.
func asking(config openai.ClientConfig, ctxOf func(context.Context) context.Context) evaltest.SystemFunc {
	return func(ctx context.Context, question string) (string, []string, error) {
		_, err := openai.NewClientWithConfig(config).CreateChatCompletion(ctxOf(ctx), openai.ChatCompletionRequest{
			Model: "m", Messages: []openai.ChatCompletionMessage{{Role: "user", Content: question}},
		})
		return "answer", []string{"context"}, err
	}
}

func passedOn(ctx context.Context) context.Context { return ctx }

func TestPacingIsNoPartOfLatency(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		provider := &fakeapi.Provider{Delay: time.Second}
		recorder := transport.New(provider, record.NewFolder(t.TempDir(), "TestPacing"), &transport.Shared{})
		defer recorder.Close()
		config := provider.API()
		config.HTTPClient = &http.Client{Transport: recorder}
		r := mustEvaluate(t, evaltest.Suite{Pairs: numberedPairs(100), Concurrency: 100}, asking(config, passedOn))
		require.Less(t, provider.Peak(), 100, "some must have waited")
		assert.NoError(t, r.Check(t.Context(), evaltest.LatencyAtMost(1, time.Second)))
		assert.Error(t, r.Check(t.Context(), evaltest.LatencyAtMost(0.01, time.Second-1)))
	})
}

func TestLatencyNeverPassesOnStoredAnswers(t *testing.T) {
	server := httptest.NewServer(&fakeapi.Provider{})
	defer server.Close()
	t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	t.Chdir(t.TempDir())
	config, generous := evaltest.OpenAI(t), evaltest.LatencyAtMost(0.95, time.Hour)
	suite := evaltest.Suite{Pairs: numberedPairs(2), Judge: judge.LLM{API: config, Model: "m"}}
	check := func(system evaltest.System) error { return suite.Run(t, system).Check(t.Context(), generous) }

	assert.NoError(t, check(asking(config, passedOn)), "asked for the first time")
	assert.ErrorIs(t, check(asking(config, passedOn)), gate.ErrNotTimed)
	assert.ErrorIs(t, check(asking(config, func(context.Context) context.Context { return t.Context() })), gate.ErrNotTimed)

	judgeReplayed := suite.Run(t, evaltest.SystemFunc(func(context.Context, string) (string, []string, error) { return "answer", []string{"context"}, nil }))
	require.Equal(t, 2, judgeReplayed.Usage.Replayed)
	assert.NoError(t, judgeReplayed.Check(t.Context(), generous))

	require.NoError(t, os.WriteFile("answers.csv", []byte("id,answer,contexts\nq0,answer,context\nq1,answer,context\n"), 0o600))
	assert.ErrorIs(t, check(evaltest.Answers(t, "answers.csv")), gate.ErrNotTimed)
	assert.ErrorIs(t, (&evaltest.Result{Questions: mustEvaluate(t, evaltest.Suite{Pairs: suite.Pairs}, evaltest.Answers(t, "answers.csv")).Questions}).Check(t.Context(), generous), gate.ErrNotTimed)
	byHand := &evaltest.Result{Questions: []evaltest.QuestionResult{{Pair: suite.Pairs[0], Verdicts: []judge.Verdict{goodVerdict}}}}
	assert.ErrorIs(t, byHand.Check(t.Context(), generous), gate.ErrNotTimed)
}
