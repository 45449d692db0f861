package judge_test

import (
	"context"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

// toneJudge gives a polite answer 9 for tone, and any other curtScore.
func toneJudge(model string, curtScore int) judge.LLM {
	server := &fakeapi.Provider{Script: func(w http.ResponseWriter, r fakeapi.Call) {
		tone := curtScore
		if strings.Contains(r.Text, "Enjoy the trip") {
			tone = 9
		}
		fakeapi.Send(w, http.StatusOK, fakeapi.Completion(fmt.Sprintf(`{"tone": %d, `, tone)+goodReply[1:], "stop", ""))
	}}
	return judge.LLM{API: server.API(), Model: model, Criteria: map[string]string{"tone": "The answer is warm."}}
}

func TestAPanelsCriterionReachesGatesBaselinesAndReports(t *testing.T) {
	reports, baseline := t.TempDir(), filepath.Join(t.TempDir(), "baseline.json")
	t.Setenv("RAGTEST_REPORT", reports)
	t.Setenv("RAGTEST_SHARD", "")
	saying := func(answer string) evaltest.System {
		return evaltest.SystemFunc(func(context.Context, string) (string, []string, error) { return answer, ferry.Contexts, nil })
	}
	suite := evaltest.Suite{
		Pairs: []golden.Pair{{ID: "last", Question: ferry.Question, ExpectedAnswer: ferry.Expected}},
		Judge: judge.Panel{Judges: []judge.Judge{toneJudge("a", 1), toneJudge("b", 8), toneJudge("c", 2)}},
	}
	const dispute = "The judges disagree on tone (1, 8, 2)."

	var results evaltest.Results
	require.True(t, t.Run("reports are written as this ends", func(t *testing.T) {
		results = suite.Compare(t, map[string]evaltest.System{"warm": saying("At 22:15. Enjoy the trip!"), "curt": saying("22:15.")})
	}))
	t.Setenv("RAGTEST_UPDATE", "1")
	require.NoError(t, results["warm"].Check(t.Context(), evaltest.NoRegression(baseline)))
	t.Setenv("RAGTEST_UPDATE", "")

	for _, gate := range []evaltest.Gate{evaltest.AtLeast("tone", 3), evaltest.NoRegression(baseline), evaltest.NoWorseThan(results["warm"])} {
		assert.NoError(t, results["warm"].Check(t.Context(), gate))
		assert.ErrorContains(t, results["curt"].Check(t.Context(), gate), dispute)
	}
	tone, _ := results["curt"].Score("tone")
	assert.InDelta(t, 2, tone, 0, "the median")

	for _, pattern := range []string{"*.html", "*.result.json"} {
		files, err := filepath.Glob(filepath.Join(reports, pattern))
		require.NoError(t, err)
		require.Len(t, files, 1, pattern)
		report, err := os.ReadFile(files[0])
		require.NoError(t, err)
		assert.Contains(t, string(report), dispute, pattern)
	}
}
