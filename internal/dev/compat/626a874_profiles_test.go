package compat_test

import (
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// These models are sent other parameters than the release sent them.
func TestModelsWithNewProfiles(t *testing.T) {
	inCopyOf(t, "626a874_profiles")
	api := evaltest.OpenAI(t)
	suite := evaltest.Suite{
		Docs:  []strategies.Document{{ID: "times", Text: "The ferry leaves at noon."}},
		Pairs: []golden.Pair{{Question: "When does the ferry leave?", ExpectedAnswer: "At noon."}},
		Judge: judge.Panel{Judges: []judge.Judge{
			judge.LLM{API: api, Model: "gemini-2.5-flash"},
			judge.LLM{API: api, Model: "google/gemini-3.8-flash", MaxTokens: 4000},
			judge.LLM{API: api, Model: "gpt-6.1-terra"},
			judge.LLM{API: api, Model: "deployed", Profile: "gpt-6.1-terra", Temperature: 0.5},
		}},
	}
	result := suite.Run(t, &rag.Pipeline{
		Docs: suite.Docs, Chunker: strategies.Fixed{Size: 100}, Answerer: rag.LLM{API: api, Model: "gemini-3.6-flash"},
	})
	assertReplayed(t, result, "testdata/baseline.json")
}
