//go:build scenario

// Package scenario holds users' tests that name no model. Package defaultmodel
// runs them as a process.
package scenario

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"sync"
	"testing"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
	"github.com/ragtest/ragtest/strategies"
)

// Every request goes to the loopback server at PROVIDER, whatever its host.
func TestMain(m *testing.M) {
	provider := os.Getenv("PROVIDER")
	if provider == "" {
		return // not started by a scenario
	}
	loopback := &http.Transport{}
	http.DefaultTransport = fakeapi.Func(func(req *http.Request) (*http.Response, error) {
		req = req.Clone(req.Context())
		req.Host, req.URL.Scheme, req.URL.Host = req.URL.Host, "http", provider
		return loopback.RoundTrip(req)
	})
	m.Run()
}

// gate makes one answer and one verdict for each of its questions.
func gate(t *testing.T, api openai.ClientConfig, name string) {
	suite := evaltest.Suite{
		Docs:  []strategies.Document{{ID: "times", Text: "Each ferry leaves at noon."}},
		Judge: judge.LLM{API: api},
	}
	for i := range 2 {
		question := fmt.Sprintf("When does %s ferry %d leave?%s", name, i, os.Getenv("EDIT"))
		suite.Pairs = append(suite.Pairs, golden.Pair{ID: fmt.Sprint("q", i), Question: question, ExpectedAnswer: "At noon."})
	}
	system := &rag.Pipeline{Docs: suite.Docs, Answerer: rag.LLM{API: api, Model: os.Getenv("ANSWERER")}}
	evaltest.Assert(t, suite.Run(t, system), evaltest.NoRegression("testdata/"+name+".json"))
}

func TestBot(t *testing.T) {
	gate(t, evaltest.OpenAI(t), "north")
	gate(t, evaltest.OpenAI(t), "south")
}

func TestSubtests(t *testing.T) {
	for _, name := range []string{"east", "west"} {
		t.Run(name, func(t *testing.T) { gate(t, evaltest.OpenAI(t), name) })
	}
}

func TestNoSuite(t *testing.T) {
	answerer := rag.LLM{API: evaltest.OpenAI(t)}
	if _, err := answerer.Generate(context.Background(), rag.Query{Text: "When?"}, nil); err != nil {
		t.Fatal(err)
	}
}

func TestPlainClient(t *testing.T) { gate(t, openai.DefaultConfig("sk-made-up-0123456789"), "plain") }

func TestWrappedClient(t *testing.T) {
	api := evaltest.OpenAI(t)
	inner := api.HTTPClient
	api.HTTPClient = fakeapi.Func(func(req *http.Request) (*http.Response, error) {
		if req.Method != http.MethodPost {
			t.Errorf("the wrapper saw %s %s", req.Method, req.URL)
		}
		return inner.Do(req)
	})
	gate(t, api, "wrapped")
}

func TestParallelA(t *testing.T) { inParallel(t) }
func TestParallelB(t *testing.T) { inParallel(t) }

var finished sync.WaitGroup

// inParallel keeps its client open for as long as the other test's.
func inParallel(t *testing.T) {
	api := openai.DefaultConfig(os.Getenv("OPENAI_API_KEY"))
	api.HTTPClient = &http.Client{Transport: fakeapi.Func(evaltest.HTTPClient(t).Transport.RoundTrip)}
	finished.Add(1)
	t.Parallel()
	defer finished.Wait()
	defer finished.Done()
	gate(t, api, t.Name())
}

func TestRecordThenReplay(t *testing.T) {
	t.Setenv("OPENAI_BASE_URL", "http://proxy.test/v1")
	gate(t, evaltest.OpenAI(t), "both")
	t.Setenv("OPENAI_BASE_URL", "")
	gate(t, evaltest.OpenAI(t), "both")
}
