package folder

import (
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/golden/draft"
	_ "github.com/ragtest/ragtest/golden/pdf"
	"github.com/ragtest/ragtest/strategies"
)

func TestDocs(t *testing.T) {
	docs := golden.Corpus{Site: true}.Docs(t, "testdata/docs")
	set := draft.Set{API: evaltest.OpenAI(t), Model: "smollm2-1.7b-instruct", Questions: 12}
	pairs := set.Pairs(t, "testdata/questions.yaml", docs)
	suite := evaltest.Suite{Pairs: pairs, Docs: docs, Judge: judge.Offline{}}
	result := suite.Run(t, suite.Pipeline(strategies.Markdown{}))
	evaltest.Assert(t, result, evaltest.NoRegression("testdata/baseline.json"))
}
