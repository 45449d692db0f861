// Package compat holds later releases to what users stored with an earlier one.
//
// Each folder of testdata is a user's package as one release left it, and the
// test file of the same name is that user's program. Neither is ever updated
// or regenerated: a failure here means that users' builds would fail too.
//
// A model wrote the documents and questions. The recorded replies and vectors
// came from a scripted server.
package compat_test

import (
	"encoding/json"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/golden/snapshot"
	"github.com/ragtest/ragtest/strategies"
)

func ferrySuite(t *testing.T) evaltest.Suite {
	t.Helper()
	inCopyOf(t, "626a874")
	return evaltest.Suite{Pairs: golden.Pairs(t, "testdata/questions.yaml"), Docs: golden.Docs(t, "testdata/docs")}
}

// assertReplayed also compares the means, since a gate overlooks a judge's new
// score for an unchanged answer.
func assertReplayed(t *testing.T, result *evaltest.Result, baseline string) {
	t.Helper()
	evaltest.Assert(t, result, evaltest.NoRegression(baseline))
	assert.Zero(t, result.Usage.Calls)
	assert.NotZero(t, result.Usage.Replayed)

	data, err := os.ReadFile(baseline)
	require.NoError(t, err)
	var stored struct{ Means map[evaltest.Metric]float64 }
	require.NoError(t, json.Unmarshal(data, &stored))
	require.NotEmpty(t, stored.Means)
	for metric, want := range stored.Means {
		got, _ := result.Score(metric)
		assert.InDelta(t, want, got, 1e-4, metric)
	}
}

func TestDefaultModels(t *testing.T) {
	suite := ferrySuite(t)
	api := evaltest.OpenAI(t)
	suite.Judge = judge.LLM{API: api}
	result := suite.Run(t, &rag.Pipeline{
		Docs:      suite.Docs,
		Chunker:   strategies.Recursive{Size: 300},
		Retriever: rag.Hybrid{Retrievers: []rag.Retriever{rag.BM25{}, rag.Vector{Embedder: rag.Embedder{API: api}}}},
		Answerer:  rag.LLM{API: api},
		TopK:      2,
	})
	assertReplayed(t, result, "testdata/default-models.baseline.json")
}

func TestPanelOfNamedAndDefaultModels(t *testing.T) {
	suite := ferrySuite(t)
	api := evaltest.OpenAI(t)
	suite.Pairs = []golden.Pair{{Question: "Where are the life jackets?"}} // no expected answer, so another prompt
	suite.Samples = 2
	suite.Judge = judge.Panel{Judges: []judge.Judge{
		judge.LLM{API: api, Criteria: map[string]string{"tone": "The answer is polite."}},
		judge.LLM{API: api, Model: "gpt-6-luna"},
		judge.LLM{
			API: api, Model: "local-8b", Format: judge.JSONObject, Temperature: 0.3, MaxTokens: 200,
			SystemPrompt: "Grade strictly.",
			UserPrompt:   "<q>{{.Question}}</q><c>{{.Context}}</c><e>{{.Expected}}</e><a>{{.Generated}}</a>",
			ExtraBody:    map[string]json.RawMessage{"top_p": []byte("0.9")},
		},
	}}
	result := suite.Run(t, &rag.Pipeline{Docs: suite.Docs, Chunker: strategies.Markdown{Size: 300}, TopK: 2})
	assertReplayed(t, result, "testdata/panel.baseline.json")
}

func TestOfflineJudge(t *testing.T) {
	suite := ferrySuite(t)
	suite.Judge = judge.Offline{}
	result := suite.Run(t, suite.Pipeline(strategies.Sentence{Size: 200}))
	evaltest.Assert(t, result, evaltest.NoRegression("testdata/offline.baseline.json"))
}

func TestSnapshots(t *testing.T) {
	docs := ferrySuite(t).Docs
	for name, chunker := range map[string]strategies.Chunker{
		"fixed":              strategies.Fixed{Size: 120, Overlap: 20},
		"token":              strategies.Token{Size: 40, Overlap: 8},
		"recursive":          strategies.Recursive{Size: 120, Overlap: 30},
		"recursive-default":  strategies.Recursive{},
		"recursive-o200k":    strategies.Recursive{Size: 40, Tokenizer: strategies.O200K()},
		"sentence":           strategies.Sentence{Size: 160, Overlap: 60},
		"markdown":           strategies.Markdown{Size: 160},
		"semantic":           strategies.Semantic{Size: 200},
		"semantic-embedding": strategies.Semantic{Size: 200, Embedder: rag.Embedder{API: evaltest.OpenAI(t), Dimensions: 8}},
	} {
		snapshot.Chunks(t, chunker, docs, name+".golden")
	}
}
