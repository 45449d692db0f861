//go:build scenario

// Package keys is a user's test whose system and judge repeat an API key.
package keys

import (
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"testing"

	openai "github.com/sashabaranov/go-openai"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/golden/snapshot"
	"github.com/ragtest/ragtest/strategies"
)

var key = os.Getenv("REPEATED")

func TestMain(m *testing.M) {
	if key != "" { // or else it was not started by a scenario
		m.Run()
	}
}

// suite has the key in a document, where chunks of 40 characters cut it.
func suite(j judge.Judge) evaltest.Suite {
	s := evaltest.Suite{Judge: j, Docs: []strategies.Document{{ID: "setup", Text: "The ferry leaves at noon. Log in with " + key + " to book a seat."}}}
	for i := range 4 {
		s.Pairs = append(s.Pairs, golden.Pair{
			ID: fmt.Sprint("q", i), Question: fmt.Sprintf("How do I log in to book seat %d?", i), ExpectedAnswer: "With the key.",
			Evidence: []golden.Evidence{{Text: "to book a seat"}},
		})
	}
	return s
}

// repeating puts the key where texts of several lengths are clipped.
func repeating(q rag.Query) string {
	return strings.Repeat("so ", map[string]int{"q1": 22, "q2": 92, "q3": 192}[q.ID]) + "Use " + key + " here."
}

type system func(rag.Query) (rag.Answer, error)

func (s system) Answer(_ context.Context, q rag.Query) (rag.Answer, error) { return s(q) }

var answering system = func(q rag.Query) (rag.Answer, error) {
	return rag.Answer{Text: repeating(q), Contexts: []strategies.Chunk{{Doc: "search?key=" + key, Text: repeating(q)}}}, nil
}

type quotingJudge struct{ id string }

func (j quotingJudge) ID() string { return j.id }

func (quotingJudge) Judge(_ context.Context, s judge.Sample) (judge.Verdict, error) {
	return judge.Verdict{ContextRelevance: 2, AnswerSimilarity: 2, Faithfulness: 2, Reasoning: "It says: " + s.Generated}, nil
}

// sendKey passes the key through a recording client, if the scenario asks for that.
func sendKey(t *testing.T) {
	if url := os.Getenv("SEND_TO"); url != "" {
		config := openai.DefaultConfig(key)
		config.BaseURL, config.HTTPClient = url, evaltest.HTTPClient(t)
		_, err := openai.NewClientWithConfig(config).CreateChatCompletion(t.Context(), openai.ChatCompletionRequest{Model: "m"})
		require.NoError(t, err)
	}
}

func TestOutput(t *testing.T) {
	sendKey(t)
	for name, j := range map[string]judge.Judge{"quoting": quotingJudge{"at?key=" + key}, "offline": judge.Offline{}} {
		s := suite(j)
		for systemName, sys := range map[string]evaltest.System{
			"answers":  answering,
			"pipeline": s.Pipeline(strategies.Fixed{Size: 40}),
			"invents": system(func(q rag.Query) (rag.Answer, error) {
				return rag.Answer{Text: repeating(q), Contexts: []strategies.Chunk{{Text: "Use the key here."}}}, nil
			}),
			"errors": system(func(q rag.Query) (rag.Answer, error) { return rag.Answer{}, errors.New(repeating(q)) }),
			"panics": system(func(q rag.Query) (rag.Answer, error) { panic(repeating(q)) }),
		} {
			t.Run(name+"-"+systemName, func(t *testing.T) {
				r := s.Run(t, sys)
				evaltest.Assert(t, r, evaltest.MeetsTargets(), evaltest.GateFunc(func(context.Context, *evaltest.Result) evaltest.Outcome {
					return evaltest.Outcome{Name: "own " + key, Notes: []string{"saw " + key}, Err: errors.New("refused " + key)}
				}))
				assert.NoError(t, r.Questions[0].Err)
			})
		}
	}
	t.Run("expectations", func(t *testing.T) {
		s := suite(quotingJudge{"quoting"})
		s.Docs = append(s.Docs, strategies.Document{ID: "search?key=" + key, Text: "Nothing."}, strategies.Document{ID: key, Text: "Nothing else."})
		s.Scorers = map[evaltest.Metric]func(golden.Pair, rag.Answer) float64{evaltest.Metric(key): func(golden.Pair, rag.Answer) float64 { return 0 }}
		for i := range s.Pairs {
			p := &s.Pairs[i]
			text := repeating(rag.Query{ID: p.ID})
			p.Accept, p.History = []string{text}, []golden.Turn{{Role: "user", Content: text}}
			p.Sources, p.MustContain, p.MustNotContain = map[string]int{s.Docs[1+i%2].ID: 1}, []string{text + "!"}, []string{key}
		}
		evaltest.Assert(t, s.Run(t, answering), evaltest.AtLeast(evaltest.PhraseMatch, 1), evaltest.AtLeast(evaltest.Metric(key), 1))
	})
	t.Run("set-up", func(t *testing.T) {
		s := suite(nil)
		s.Pairs[0].Evidence[0].Text = "Log out with " + key
		s.Run(t, answering)
	})
}

func TestRecordings(t *testing.T) {
	sendKey(t)
	s := suite(judge.LLM{API: evaltest.OpenAI(t)})
	r := s.Run(t, answering)
	evaltest.Assert(t, r, evaltest.MeetsTargets(), evaltest.NoRegression("testdata/baseline.json"))
	assert.True(t, strings.Contains(r.Questions[0].Answer.Text, key), "the result holds the answer as it was given")
}

func TestBaseline(t *testing.T) {
	evaltest.Assert(t, suite(quotingJudge{"at?key=" + key}).Run(t, answering), evaltest.NoRegression("testdata/baseline.json"))
}

func TestSnapshot(t *testing.T) {
	snapshot.Chunks(t, strategies.Fixed{Size: 40}, suite(nil).Docs, "chunks.golden")
}
