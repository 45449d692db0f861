// Package compare ranks five systems on the same questions, with a subtest for
// each answer, and gates them all. Any evaltest.System can stand in the map.
//
//	RAGTEST_REPORT=reports go test ./examples/compare
package compare

import (
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

func TestChunkers(t *testing.T) {
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, "../quickstart/testdata/questions.yaml"),
		Docs:  golden.Docs(t, "../quickstart/testdata/handbook"),
		Judge: judge.Offline{},
	}
	results := suite.Compare(t, map[string]evaltest.System{
		"fixed":     suite.Pipeline(strategies.Fixed{Size: 300}),
		"recursive": suite.Pipeline(strategies.Recursive{Size: 300}),
		"sentence":  suite.Pipeline(strategies.Sentence{Size: 300}),
		"markdown":  suite.Pipeline(strategies.Markdown{Size: 300}),
		"semantic":  suite.Pipeline(strategies.Semantic{Size: 300}),
	})

	// To see a failure, change a chunker's Size to 20.
	for _, result := range results {
		evaltest.Assert(t, result, evaltest.NoWarningSigns())
	}
}
