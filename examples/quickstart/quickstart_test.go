package quickstart

import (
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/evaltest/tune"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

func TestChunkers(t *testing.T) {
	const size = 300 // characters in a chunk; try 800, or 20 to see the gate fail

	docs := golden.Docs(t, "testdata/company/handbook")
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, "testdata/company/questions.yaml"),
		Docs:  docs,
		Judge: judge.Offline{}, // or judge.LLM{API: evaltest.OpenAI(t)}
	}
	search := tune.Search{
		Suite: suite,
		Chunkers: map[string]strategies.Chunker{
			"fixed":     strategies.Fixed{Size: size},
			"recursive": strategies.Recursive{Size: size},
			"sentence":  strategies.Sentence{Size: size},
			"markdown":  strategies.Markdown{Size: size},
			"semantic":  strategies.Semantic{Size: size},
		},
		TopK:     []int{1}, // chunks per answer; with more, the others come closer
		Metric:   evaltest.Overall,
		Answerer: standIn{}, // or rag.LLM{API: evaltest.OpenAI(t)}
	}
	report := search.Run(t)

	// A search only advises. This gate fails the test if its choice answers badly.
	pipeline := &rag.Pipeline{Docs: docs, Chunker: report.Best.Chunker, Answerer: search.Answerer, TopK: report.Best.TopK}
	result, err := suite.Evaluate(t.Context(), pipeline)
	if err != nil {
		t.Fatal(err)
	}
	if evaltest.Assert(t, result, evaltest.NoWarningSigns()) {
		t.Log(next)
	}
}

const next = `The best passes the gate. Where to go next:
Change the size or the documents:  examples/quickstart/quickstart_test.go
Write a page with every answer:    RAGTEST_REPORT=reports go test -v ./examples/quickstart
Gate your own bot:                 examples/supportbot
Start with no questions:           examples/folder
Catch a regression:                examples/regression`
