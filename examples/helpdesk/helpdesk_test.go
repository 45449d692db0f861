package helpdesk

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
)

const fitsChatWindow evaltest.Metric = "fits_chat_window"

func newSuite(t *testing.T) evaltest.Suite {
	return evaltest.Suite{
		Pairs: golden.Pairs(t, "testdata/questions.yaml"),
		Docs:  golden.Docs(t, "testdata/manual"),
		Judge: judge.Offline{},
		Scorers: map[evaltest.Metric]func(golden.Pair, rag.Answer) float64{
			fitsChatWindow: func(_ golden.Pair, a rag.Answer) float64 { return min(1, 300/float64(len(a.Text))) },
		},
	}
}

var gates = []evaltest.Gate{
	evaltest.NoWarningSigns(),
	evaltest.AtMost(evaltest.MissedRefusalRate, 0),
	evaltest.AtMost(evaltest.WrongRefusalRate, 0.1),
	evaltest.AtLeast(evaltest.HitRate, 1),
	evaltest.AtLeast(evaltest.NDCG, 0.9),
	evaltest.AtMost(evaltest.ContextTokens, 150),
	evaltest.AtLeast(evaltest.CitationAccuracy, 1),
	evaltest.AtLeast(evaltest.PhraseMatch, 1),
	evaltest.AtLeast(fitsChatWindow, 1),
	evaltest.LatencyAtMost(0.95, 5*time.Second),
}

func TestHelpdesk(t *testing.T) {
	suite := newSuite(t)
	result := suite.Run(t, newBot(suite.Docs, 3))
	evaltest.Assert(t, result, append(gates, evaltest.NoRegression("testdata/baseline.json"))...)
}

// The table shows what a larger top-k gains, and how many tokens that costs.
func TestTopK(t *testing.T) {
	suite := newSuite(t)
	results := suite.Compare(t, map[string]evaltest.System{"top1": newBot(suite.Docs, 1), "top3": newBot(suite.Docs, 3)})
	evaltest.Assert(t, results["top3"], evaltest.NoWorseThan(results["top1"]))
}

// Each gate catches the fault that it is there for.
func TestFaults(t *testing.T) {
	suite := newSuite(t)
	for _, c := range []struct{ right, wrong, caughtBy string }{
		{"Sorry, the manual does not say anything about that.", "Yes, of course.", "missed_refusal_rate"},
		{"Backups are stored in a data centre in Mumbai.", "I don't know.", "wrong_refusal_rate"},
		{"[1]", "[7]", "citation_accuracy"},
		{"[1]", "(source: pricing.md)", "citation_accuracy"},
		{"config.toml", "config.yaml", "phrase_match"},
		{"--path FILE", "--path FILE --force", "phrase_match"},
		{"$15 a month.", "$15 a month." + strings.Repeat(" Thank you!", 30), "fits_chat_window"},
	} {
		t.Run(c.caughtBy, func(t *testing.T) {
			bot := newBot(suite.Docs, 3)
			result, err := suite.Evaluate(t.Context(), evaltest.QueryFunc(func(ctx context.Context, q rag.Query) (rag.Answer, error) {
				answer, err := bot.Answer(ctx, q)
				answer.Text = strings.Replace(answer.Text, c.right, c.wrong, 1)
				return answer, err
			}))
			require.NoError(t, err)
			assert.ErrorContains(t, result.Check(t.Context(), gates...), c.caughtBy+" is ")
		})
	}
}
