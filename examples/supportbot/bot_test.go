package supportbot

import (
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

func TestSupportBot(t *testing.T) {
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, "testdata/questions.yaml"),
		Judge: judge.Offline{}, // or judge.LLM{API: evaltest.OpenAI(t)}
	}
	result := suite.Run(t, evaltest.SystemFunc(askBot))
	evaltest.Assert(t, result, evaltest.NoWarningSigns())
}
