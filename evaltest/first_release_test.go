package evaltest_test

import (
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// Commit 626a874 wrote the baselines and recordings in testdata/626a874, with
// a scripted judge, for files that are now read otherwise. They are never regenerated.
func TestFilesOfTheFirstRelease(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/626a874")))
	t.Chdir(dir)
	recorded := judge.LLM{API: evaltest.OpenAI(t), Model: "judge"}
	check := func(file string, columns golden.Columns, j judge.Judge) error {
		suite := evaltest.Suite{Pairs: columns.Pairs(t, "testdata/"+file), Docs: golden.Docs(t, "testdata/docs"), Judge: j}
		return mustEvaluate(t, suite, suite.Pipeline(strategies.Sentence{Size: 60})).Check(t.Context(), evaltest.NoRegression("testdata/"+file+".baseline.json"))
	}
	withAKey := namedJudge{always(verdictOf(9, 8, 9, false)), recorded.ID()}

	for file, name := range map[string]string{"truth.jsonl": "-", "promptfoo.csv": "__expected"} {
		line := `load with golden.Columns{ExpectedAnswer: "` + name + `"}`
		err := check(file, golden.Columns{}, recorded)
		assert.ErrorIs(t, err, evaltest.ErrNoRecording)
		assert.ErrorContains(t, err, line)

		err = check(file, golden.Columns{}, withAKey)
		assert.ErrorContains(t, err, "2 edited")
		assert.ErrorContains(t, err, line)

		assert.NoError(t, check(file, golden.Columns{ExpectedAnswer: name}, recorded))
	}

	assert.NoError(t, check("chroma.csv", golden.Columns{}, recorded))
	assert.NoError(t, check("chroma.csv", golden.Columns{Evidence: "-"}, recorded))
	// The baseline still gates those questions.
	suite := evaltest.Suite{Pairs: golden.Pairs(t, "testdata/chroma.csv"), Judge: namedJudge{always(verdictOf(1, 1, 1, true)), recorded.ID()}}
	assert.ErrorContains(t, mustEvaluate(t, suite, saying("No.")).Check(t.Context(), evaltest.NoRegression("testdata/chroma.csv.baseline.json")), "collapse")
}

type namedJudge struct {
	judgeFunc
	id string
}

func (j namedJudge) ID() string { return j.id }
