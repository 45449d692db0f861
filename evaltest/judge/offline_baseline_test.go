package judge_test

import (
	"context"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

// kettleFacts are a question's ID, its text, the sentence that answers it, and a bot's words for that.
var kettleFacts = [][4]string{
	{"warranty", "How long is the warranty?", "The warranty lasts 24 months.", "The warranty lasts 24 months [1, 3]."},
	{"link", "How fast is the link?", "The link runs at 100 Mb/s.", "The link runs at 100 MB/s."},
	{"plugin", "Which version is needed?", "The plugin needs version 3.10.", "The plugin needs version 3.1."},
	{"volume", "How much does the kettle hold?", "The kettle holds 2 litres.", "The kettle holds 2 litres."},
	{"cord", "How long is the cord?", "The cord is 75 cm long.", "The cord is 75 cm long."},
}

// steadyJudge is the other member of a panel.
type steadyJudge string

func (j steadyJudge) ID() string { return string(j) }

func (steadyJudge) Judge(context.Context, judge.Sample) (judge.Verdict, error) {
	return judge.Verdict{ContextRelevance: 9, AnswerSimilarity: 9, Faithfulness: 9}, nil
}

func offlinePanel(other steadyJudge) judge.Judge {
	return judge.Panel{Judges: []judge.Judge{judge.Offline{}, other}}
}

// runKettleBot asks about facts. edit may change a question's answer and context.
func runKettleBot(t *testing.T, j judge.Judge, facts [][4]string, edit func(id string, answer, passage *string)) *evaltest.Result {
	t.Helper()
	suite := evaltest.Suite{Judge: j}
	for _, f := range facts {
		suite.Pairs = append(suite.Pairs, golden.Pair{ID: f[0], Question: f[1], ExpectedAnswer: f[2], Evidence: []golden.Evidence{{Text: f[2]}}})
	}
	result, err := suite.Evaluate(t.Context(), evaltest.SystemFunc(func(_ context.Context, question string) (string, []string, error) {
		f := facts[slices.IndexFunc(facts, func(f [4]string) bool { return f[1] == question })]
		if edit != nil {
			edit(f[0], &f[3], &f[2])
		}
		return f[3], []string{f[2]}, nil
	}))
	require.NoError(t, err)
	return result
}

// earlierBaseline is a copy of a file of testdata/offline-v2. Those were written by offline/v2-cea64a,
// which flagged the citation and passed the wrong unit and version. Never regenerate them.
type earlierBaseline struct {
	judge      judge.Judge
	path, text string
}

func (b earlierBaseline) check(t *testing.T, result *evaltest.Result) evaltest.Outcome {
	t.Helper()
	return evaltest.NoRegression(b.path).Check(t.Context(), result)
}

func (b earlierBaseline) stored(t *testing.T) string {
	t.Helper()
	data, err := os.ReadFile(b.path)
	require.NoError(t, err)
	return string(data)
}

func withEarlierBaselines(t *testing.T, test func(*testing.T, earlierBaseline)) {
	t.Helper()
	for _, name := range []string{"alone-format1", "alone-format2", "panel-format1", "panel-format2"} {
		t.Run(name, func(t *testing.T) {
			for _, setting := range []string{"RAGTEST_UPDATE", "RAGTEST_STRICT", "RAGTEST_SHARD"} {
				t.Setenv(setting, "")
			}
			data, err := os.ReadFile(filepath.Join("testdata", "offline-v2", name+".json"))
			require.NoError(t, err)
			b := earlierBaseline{judge.Offline{}, filepath.Join(t.TempDir(), "baseline.json"), string(data)}
			if strings.HasPrefix(name, "panel") {
				b.judge = offlinePanel("steady")
			}
			require.NoError(t, os.WriteFile(b.path, data, 0o600))
			test(t, b)
		})
	}
}

func TestAnEarlierVersionsBaselinePassesWhereNothingChanged(t *testing.T) {
	withEarlierBaselines(t, func(t *testing.T, b earlierBaseline) {
		result := runKettleBot(t, b.judge, kettleFacts, nil)
		require.True(t, result.Questions[1].Verdicts[0].Hallucination && result.Questions[2].Verdicts[0].Hallucination, "two new flags would fail")
		for _, setting := range [][2]string{{"RAGTEST_STRICT", "1"}, {"RAGTEST_UPDATE", "new"}} {
			t.Setenv(setting[0], setting[1])
			outcome := b.check(t, result)
			require.NoError(t, outcome.Err, setting)
			assert.Regexp(t, "earlier version of the judge .*offline/v2-cea64a.*RAGTEST_UPDATE=1", strings.Join(outcome.Notes, "\n"))
			assert.Equal(t, b.text, b.stored(t))
			t.Setenv(setting[0], "")
		}

		t.Setenv("RAGTEST_UPDATE", "1")
		require.NoError(t, b.check(t, result).Err)
		t.Setenv("RAGTEST_UPDATE", "")
		assert.Contains(t, b.stored(t), b.judge.ID())
		assert.NotContains(t, strings.Join(b.check(t, result).Notes, "\n"), "earlier version")
	})
}

func TestAnEarlierVersionsBaselineStillGates(t *testing.T) {
	withEarlierBaselines(t, func(t *testing.T, b earlierBaseline) {
		check := func(edit func(answer, passage *string), ids ...string) evaltest.Outcome {
			return b.check(t, runKettleBot(t, b.judge, kettleFacts, func(id string, answer, passage *string) {
				if slices.Contains(ids, id) {
					edit(answer, passage)
				}
			}))
		}
		polite := check(func(answer, _ *string) { *answer = "Happy to help! " + *answer }, "cord")
		require.NoError(t, polite.Err)
		assert.Contains(t, strings.Join(polite.Notes, "\n"), "changed (cord)")

		assert.ErrorContains(t, check(func(answer, _ *string) { *answer += " It was made in 1987." }, "volume", "cord").Err, "new hallucinations on 2 questions")
		assert.ErrorContains(t, check(func(_, passage *string) { *passage = "Toasters have slots." }, "cord").Err, "evidence_recall fell")
		assert.ErrorContains(t, check(func(answer, _ *string) { *answer = "I don't know." }, "cord").Err, "answer_similarity collapsed")
	})
}

func TestNewQuestionsAreNotMixedIntoAnEarlierVersionsBaseline(t *testing.T) {
	withEarlierBaselines(t, func(t *testing.T, b earlierBaseline) {
		result := runKettleBot(t, b.judge, append(slices.Clone(kettleFacts), [4]string{"lid", "What is the lid made of?", "The lid is steel.", "Steel."}), nil)
		for _, mode := range []string{"", "new"} {
			t.Setenv("RAGTEST_UPDATE", mode)
			err := b.check(t, result).Err
			assert.ErrorContains(t, err, "1 added (lid)")
			assert.ErrorContains(t, err, "RAGTEST_UPDATE=1 go test")
			assert.Equal(t, b.text, b.stored(t))
		}
	})
}

func TestAnotherJudgeIsNoLaterVersion(t *testing.T) {
	withEarlierBaselines(t, func(t *testing.T, b earlierBaseline) {
		for _, other := range []judge.Judge{offlinePanel("other"), steadyJudge("neural/v3-abcdef"), steadyJudge("offline/v1-abcdef")} {
			assert.ErrorContains(t, b.check(t, runKettleBot(t, other, kettleFacts, nil)).Err, "has another judge", other.ID())
		}
	})
}
