//go:build live

package quickstart

import (
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// The first run makes up to 210 model calls, an answer and a verdict for each
// question and chunker. RAGTEST_BUDGET caps what they may cost.
func TestChunkersLive(t *testing.T) {
	api := evaltest.OpenAI(t)
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, "testdata/questions.yaml"),
		Docs:  golden.Docs(t, "testdata/handbook"),
		Judge: judge.LLM{API: api},
	}
	pipeline := func(c strategies.Chunker) *rag.Pipeline {
		p := suite.Pipeline(c)
		p.Answerer = rag.LLM{API: api}
		return p
	}
	results := suite.Compare(t, map[string]evaltest.System{
		"fixed":     pipeline(strategies.Fixed{Size: 300}),
		"recursive": pipeline(strategies.Recursive{Size: 300}),
		"sentence":  pipeline(strategies.Sentence{Size: 300}),
		"markdown":  pipeline(strategies.Markdown{Size: 300}),
		"semantic":  pipeline(strategies.Semantic{Size: 300}),
	})
	for _, result := range results {
		evaltest.Assert(t, result, evaltest.NoWarningSigns())
	}
}
