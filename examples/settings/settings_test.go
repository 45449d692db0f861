// Package settings searches for a chunker, size and top-k for the quickstart's
// handbook, with no model:
//
//	go test -v ./examples/settings
package settings

import (
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/evaltest/tune"
	"github.com/ragtest/ragtest/golden"
)

func TestSettings(t *testing.T) {
	const dir = "../quickstart/testdata/company/"
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, dir+"questions.yaml"),
		Docs:  golden.Docs(t, dir+"handbook"),
	}
	report := tune.Search{Suite: suite, MaxContextTokens: 500}.Run(t)

	choice := report.Cheapest
	result, err := suite.Evaluate(t.Context(), &rag.Pipeline{Docs: suite.Docs, Chunker: choice.Chunker, TopK: choice.TopK})
	if err != nil {
		t.Fatal(err)
	}
	evaltest.Assert(t, result, evaltest.AtLeast(evaltest.EvidenceRecall, 0.9))
}
