package evaltest_test

import (
	"context"
	"errors"
	"net/http/httptest"
	"path/filepath"
	"testing"

	openai "github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/strategies"
)

// lenientT lets a client meet a refused call without failing the test.
type lenientT struct{ testing.TB }

func (lenientT) Error(...any) {}

func TestRefusedCallsAnswerErrorsIs(t *testing.T) {
	for name, c := range map[string]struct {
		variable, value string
		want, other     error
	}{
		"no recording": {"RAGTEST_MODE", "replay", evaltest.ErrNoRecording, evaltest.ErrBudget},
		"budget":       {"RAGTEST_BUDGET", "0", evaltest.ErrBudget, evaltest.ErrNoRecording},
	} {
		t.Run(name, func(t *testing.T) {
			server := httptest.NewServer(&fakeapi.Provider{})
			defer server.Close()
			t.Chdir(t.TempDir())
			t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
			t.Setenv("OPENAI_API_KEY", fakeapi.Key)
			t.Setenv(c.variable, c.value)
			api, stops := evaltest.OpenAI(lenientT{t}), modelcall.Stops(c.want)
			is := func(err error, where string) {
				t.Helper()
				assert.ErrorIs(t, err, c.want, where)
				assert.NotErrorIs(t, err, c.other, where)
			}
			client, request := openai.NewClientWithConfig(api), openai.ChatCompletionRequest{Model: "gpt-4o-mini"}
			chat := func(ctx context.Context) error {
				_, err := client.CreateChatCompletion(ctx, request)
				return err
			}

			is(chat(t.Context()), "a chat")
			_, err := client.CreateChatCompletionStream(t.Context(), request)
			is(err, "a stream")
			_, err = client.CreateEmbeddings(t.Context(), openai.EmbeddingRequest{Model: openai.SmallEmbedding3, Input: "a"})
			is(err, "an embedding")

			calling := func(handle func(error) error) evaltest.SystemFunc {
				return func(ctx context.Context, _ string) (string, []string, error) { return "a", nil, handle(chat(ctx)) }
			}
			llm, good := judge.LLM{API: api}, always(verdictOf(9, 9, 9, false))
			sound := judged(t, 2, good, "a")
			for where, run := range map[string]struct {
				system evaltest.System
				judge  judge.Judge
			}{
				"a system that returns it":   {calling(func(err error) error { return err }), good},
				"a system that flattens it":  {calling(func(err error) error { return errors.New(err.Error()) }), good},
				"a system that hides it":     {calling(func(error) error { return nil }), good},
				"a system that panics":       {calling(func(err error) error { panic(err) }), good},
				"a system that adds its key": {calling(func(err error) error { return errors.Join(errors.New(fakeapi.Key), err) }), good},
				"a judge":                    {saying("a"), llm},
				"a panel":                    {saying("a"), judge.Panel{Judges: []judge.Judge{good, llm}}},
			} {
				r, err := evaltest.Suite{Pairs: numberedPairs(2), Judge: run.judge, AllowFailed: 1}.Evaluate(t.Context(), run.system)
				if stops {
					is(err, where)
				} else {
					require.NoError(t, err, where)
				}
				is(r.Questions[0].Err, where)
				for _, g := range []evaltest.Gate{
					evaltest.MeetsTargets(), evaltest.EachQuestion(evaltest.MeetsTargets()), evaltest.NoWorseThan(sound),
					evaltest.NoRegression(filepath.Join(t.TempDir(), "baseline.json")),
				} {
					is(g.Check(t.Context(), r).Err, where)
					is(r.Check(t.Context(), g), where)
				}
				is(sound.Check(t.Context(), evaltest.NoWorseThan(r)), where)
			}

			suite := evaltest.Suite{Pairs: numberedPairs(2), Docs: []strategies.Document{{ID: "d", Text: "Ferries leave at noon."}}, Judge: good}
			pipeline := suite.Pipeline(strategies.Sentence{})
			pipeline.Retriever = rag.Vector{Embedder: rag.Embedder{API: api}}
			_, err = suite.Evaluate(t.Context(), pipeline)
			is(err, "an index")

			confirming := judgeFunc(func(ctx context.Context, _ judge.Sample) (judge.Verdict, error) {
				if modelcall.Attempt(ctx) > 0 {
					return judge.Verdict{}, chat(ctx)
				}
				return verdictOf(1, 1, 1, true), nil
			})
			is(judged(t, 2, confirming, "b").Check(t.Context(), evaltest.NoWorseThan(sound)), "a fresh verdict")

			sample := calibrate.Sample{Sample: judge.Sample{Question: "q", Generated: "a"}, Hallucination: new(true)}
			report, err := calibrate.Suite{Judge: llm, Samples: []calibrate.Sample{sample}}.Evaluate(t.Context())
			if !stops {
				require.NoError(t, err)
				err = report.Results[0].Err
			}
			is(err, "a calibration")
		})
	}
}
