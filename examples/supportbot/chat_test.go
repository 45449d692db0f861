//go:build models

// These tests download the judge's models, so they run only with -tags models.

package supportbot

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/neural"
	"github.com/ragtest/ragtest/golden"
)

func TestChatBot(t *testing.T) {
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, "testdata/questions.yaml"),
		Judge: neural.Judge{},
	}
	result := suite.Run(t, evaltest.SystemFunc(askChatBot))
	evaltest.Assert(t, result, evaltest.NoWarningSigns())
}

func TestOneWrongFactFailsTheChatBot(t *testing.T) {
	suite := evaltest.Suite{Pairs: golden.Pairs(t, "testdata/questions.yaml"), Judge: neural.Judge{}}
	for right, wrong := range map[string]string{
		"30 days":          "60 days",
		"won't charge":     "will charge",
		"Monday to Friday": "on weekends",
		"more than":        "less than",
		"Happy shopping!":  "Enjoy the free gift wrapping!",
	} {
		t.Run(wrong, func(t *testing.T) {
			result, err := suite.Evaluate(t.Context(), evaltest.SystemFunc(func(ctx context.Context, question string) (string, []string, error) {
				answer, contexts, err := askChatBot(ctx, question)
				return strings.Replace(answer, right, wrong, 1), contexts, err
			}))
			require.NoError(t, err)
			assert.ErrorContains(t, result.Check(t.Context(), evaltest.NoWarningSigns()), wrong)
		})
	}
}
