package regression

import (
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/golden/snapshot"
	"github.com/ragtest/ragtest/strategies"
)

func TestQuality(t *testing.T) {
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, "../quickstart/testdata/questions.yaml"),
		Docs:  golden.Docs(t, "../quickstart/testdata/handbook"),
		Judge: judge.Offline{},
	}
	result := suite.Run(t, suite.Pipeline(strategies.FromSplitter(Split)))
	evaltest.Assert(t, result, evaltest.NoRegression("testdata/baseline.json"))
}

func TestChunks(t *testing.T) {
	docs := golden.Docs(t, "../quickstart/testdata/handbook")
	snapshot.Chunks(t, strategies.FromSplitter(Split), docs, "chunks.golden")
}
