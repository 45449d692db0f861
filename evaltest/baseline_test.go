package evaltest_test

import (
	"context"
	"errors"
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

// update runs NoRegression with RAGTEST_UPDATE=1.
func update(t testing.TB, r *evaltest.Result, path string) evaltest.Outcome {
	t.Helper()
	return checkUpdating(t, "1", r, evaltest.NoRegression(path))
}

func checkUpdating(t testing.TB, mode string, r *evaltest.Result, gate evaltest.Gate) evaltest.Outcome {
	t.Helper()
	t.Setenv("RAGTEST_UPDATE", mode)
	defer t.Setenv("RAGTEST_UPDATE", "")
	return gate.Check(t.Context(), r)
}

func saved(t testing.TB, r *evaltest.Result) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "new", "baseline.json")
	require.NoError(t, update(t, r, path).Err)
	return path
}

func contentOf(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	return string(data)
}

type renamedJudge struct{ judgeFunc }

func (renamedJudge) ID() string { return "other" }

func TestBaselineThatDoesNotApply(t *testing.T) {
	good := always(goodVerdict)
	path := saved(t, judged(t, 8, good, "old"))
	err := judged(t, 8, renamedJudge{good}, "old").Check(t.Context(), evaltest.NoRegression(path))
	assert.ErrorContains(t, err, "another judge: fake there, other here")
	assert.ErrorContains(t, err, "RAGTEST_UPDATE=1 go test")

	r := judged(t, 8, good, "old")
	missing := filepath.Join(t.TempDir(), "baseline.json")
	assert.ErrorContains(t, r.Check(t.Context(), evaltest.NoRegression(missing)), "RAGTEST_UPDATE=1 go test")
	assert.NoFileExists(t, missing)

	sound := contentOf(t, path)
	for _, c := range []struct {
		content, want string
		overwritten   bool
	}{
		{strings.Replace(sound, `"version": 3`, `"version": 4`, 1), "upgrade ragtest", false},
		{`[{"question": "a golden set"}]`, "not a ragtest baseline", false},
		{`{"name": "ragtest-baseline"}`, "not a ragtest baseline", false},
		{`{"format": "ragtest-baseline", "version": 1, "judge": "fake", "questions": [{"id": "q0"}]}`, `no scores for the question "q0"`, true},
		{"<<<<<<< HEAD\n" + sound, "damaged", true},
		{"", "damaged", true},
		{sound[:strings.LastIndex(sound, "{")], "damaged", true},
		{strings.Replace(sound, `"q1"`, `"q0"`, 1), "twice", true},
		{strings.Replace(sound, `"faithfulness":9,`, ``, 1), "has no faithfulness for question q", true},
		{strings.Replace(sound, `"faithfulness":9,`, `"faithfulness":0,`, 1), "off its scale", true},
	} {
		require.NoError(t, os.WriteFile(path, []byte(c.content), 0o600))
		assert.ErrorContains(t, r.Check(t.Context(), evaltest.NoRegression(path)), c.want)
		assert.Equal(t, c.overwritten, update(t, r, path).Err == nil, c.want)
		assert.Equal(t, c.overwritten, contentOf(t, path) == sound, c.want)
	}
}

func TestUpdate(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(8), Judge: always(goodVerdict), AllowFailed: 1}
	path := saved(t, mustEvaluate(t, suite, saying("old")))
	before := contentOf(t, path)

	slices.Reverse(suite.Pairs)
	assert.Contains(t, update(t, mustEvaluate(t, suite, saying("old")), path).Notes[0], "no score moved")
	assert.ErrorContains(t, update(t, mustEvaluate(t, suite, failingOn(1, errors.New("down"))), path).Err, "not updated")
	assert.ErrorContains(t, update(t, judged(t, 8, nil, "new"), path).Err, "nothing was measured")
	assert.Equal(t, before, contentOf(t, path))

	worse := judged(t, 8, allBut(1, verdictOf(9, 1, 9, false)), "new")
	outcome := update(t, worse, path)
	require.NoError(t, outcome.Err)
	assert.Contains(t, outcome.Notes[0], "answer_similarity: 9.00 → 8.00")
	assert.Contains(t, outcome.Notes[0], "[q0] relevance 9, similarity 9 → 1")
	assert.NoError(t, worse.Check(t.Context(), evaltest.NoRegression(path)))
}

// The fixtures are never rewritten: they stand for what users have stored.
func TestStoredBaselinesStillOpen(t *testing.T) {
	for _, path := range []string{"testdata/baseline-v1.json", "testdata/baseline-v2.json", "testdata/baseline-v3.json"} {
		gate := evaltest.NoRegression(path)
		assert.NoError(t, judged(t, 8, always(verdictOf(1, 1, 1, true)), "old").Check(t.Context(), gate), "its hashes say that nothing changed")
		assert.ErrorContains(t, judged(t, 8, always(verdictOf(9, 8, 9, false)), "new").Check(t.Context(), gate), "from 9.00 to 8.00")
	}
}

func TestBaselineOfATrimmedResultExcusesNoQuestion(t *testing.T) {
	trimmed := judged(t, 8, always(goodVerdict), "old")
	trimmed.Questions = trimmed.Questions[1:]
	path := saved(t, trimmed)
	assert.NoError(t, trimmed.Check(t.Context(), evaltest.NoRegression(path)))
	worse := judged(t, 8, allBut(1, verdictOf(1, 1, 1, true)), "new")
	assert.ErrorContains(t, worse.Check(t.Context(), evaltest.NoRegression(path)), "1 added (q0)")
}

func TestEachQuestionHandlesItsBaselineOnce(t *testing.T) {
	old, path := judged(t, 8, always(goodVerdict), "old"), filepath.Join(t.TempDir(), "baseline.json")
	t.Setenv("RAGTEST_UPDATE", "1")
	assert.Len(t, evaltest.EachQuestion(evaltest.NoRegression(path)).Check(t.Context(), old).Notes, 1, "a second write would add a note")
	t.Setenv("RAGTEST_UPDATE", "")

	remove := evaltest.GateFunc(func(context.Context, *evaltest.Result) evaltest.Outcome {
		return evaltest.Outcome{Err: os.RemoveAll(path)}
	})
	gate := evaltest.EachQuestion(evaltest.NoRegression(path), remove)
	err := judged(t, 8, allBut(1, verdictOf(9, 1, 9, false)), "new").Check(t.Context(), gate)
	assert.ErrorContains(t, err, "1 of 8 questions failed")
	assert.ErrorContains(t, err, "similarity 9 → 1")
	assert.ErrorContains(t, old.Check(t.Context(), gate), "is missing", "the next check reads it anew")
}

func TestBaselineThatLacksAMetric(t *testing.T) {
	pairs := numberedPairs(8)
	for i := range pairs {
		pairs[i].Evidence = []golden.Evidence{{Text: "context of " + pairs[i].Question}}
	}
	scoredBy := func(j judge.Judge, answer string) *evaltest.Result {
		return mustEvaluate(t, evaltest.Suite{Pairs: pairs, Judge: j}, saying(answer))
	}
	same, worse := scoredBy(always(goodVerdict), "old"), scoredBy(allBut(1, verdictOf(9, 1, 9, false)), "new")
	without := func(m evaltest.Metric) evaltest.Gate {
		path := saved(t, same)
		trimmed := strings.ReplaceAll(contentOf(t, path), `"`+string(m)+`":1,`, "")
		require.NoError(t, os.WriteFile(path, []byte(trimmed), 0o600))
		return evaltest.NoRegression(path)
	}

	// Like any metric that a later release adds, IoU is optional in a baseline.
	gate := without(evaltest.EvidenceIoU)
	outcome := gate.Check(t.Context(), same)
	require.NoError(t, outcome.Err)
	assert.Regexp(t, "(?s)^evidence_iou was not compared on 8 questions.*RAGTEST_UPDATE=1 go test", strings.Join(outcome.Notes, "\n"))
	assert.ErrorContains(t, gate.Check(t.Context(), worse).Err, "collapse", "the other metrics still gate")
	assert.ErrorContains(t, without(evaltest.EvidenceRecall).Check(t.Context(), same).Err, "has no evidence_recall for question q0")
}

func TestAWrappedGateStillReadsItsBaselineOnce(t *testing.T) {
	r := judged(t, 8, always(goodVerdict), "old")
	path := saved(t, r)
	inner := evaltest.NoRegression(path)
	wrapped := evaltest.GateFunc(func(ctx context.Context, part *evaltest.Result) evaltest.Outcome {
		defer os.Remove(path)
		return inner.Check(ctx, part)
	})
	assert.NoError(t, r.Check(t.Context(), evaltest.EachQuestion(wrapped)))
}

func TestAKeptPartReadsItsBaselineAnew(t *testing.T) {
	r := judged(t, 2, always(goodVerdict), "old")
	path := saved(t, r)
	gate := evaltest.NoRegression(path)
	var kept *evaltest.Result
	keep := evaltest.GateFunc(func(_ context.Context, part *evaltest.Result) evaltest.Outcome {
		kept = part
		return evaltest.Outcome{}
	})
	require.NoError(t, r.Check(t.Context(), evaltest.EachQuestion(gate, keep)))
	require.NoError(t, kept.Check(t.Context(), gate))
	require.NoError(t, os.Remove(path))
	assert.ErrorContains(t, kept.Check(t.Context(), gate), "is missing")
}

func TestBaselinesOfOneNameInTwoFoldersDoNotClash(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(2), Judge: always(goodVerdict)}
	for _, r := range suite.Compare(t, map[string]evaltest.System{"a": saying("a"), "b": saying("b")}) {
		t.Chdir(t.TempDir())
		assert.Len(t, update(t, r, "baseline.json").Notes, 1)
	}
}

func TestASecondRunDoesNotOverwriteABaseline(t *testing.T) {
	t.Setenv("RAGTEST_UPDATE", "1")
	t.Chdir(t.TempDir())
	good := evaltest.Suite{Pairs: numberedPairs(2), Judge: always(goodVerdict)}
	bad := evaltest.Suite{Pairs: numberedPairs(2), Judge: always(verdictOf(1, 1, 1, true))}
	first := good.Run(t, saying("right"))
	require.NoError(t, first.Check(t.Context(), evaltest.NoRegression("baseline.json")))
	written := contentOf(t, "baseline.json")

	path, err := filepath.Abs("baseline.json")
	require.NoError(t, err)
	evaluated := mustEvaluate(t, bad, saying("wrong"))
	for _, second := range []*evaltest.Result{bad.Run(t, saying("wrong")), evaluated, {Questions: evaluated.Questions}} {
		assert.ErrorContains(t, second.Check(t.Context(), evaltest.NoRegression(path)), t.Name()+"/run1 has just written other results")
	}
	assert.NoError(t, good.Run(t, saying("right")).Check(t.Context(), evaltest.NoRegression(path)), "the same results, as under -count")
	assert.Equal(t, written, contentOf(t, path))
}

func TestARepeatedTestMayUpdateAgain(t *testing.T) {
	t.Setenv("RAGTEST_UPDATE", "1")
	gate := evaltest.NoRegression(filepath.Join(t.TempDir(), "baseline.json"))
	updating := func(answer string) error {
		suite := evaltest.Suite{Pairs: numberedPairs(2), Judge: always(goodVerdict)}
		return suite.Compare(t, map[string]evaltest.System{"bot": saying(answer)})["bot"].Check(t.Context(), gate)
	}
	setFlag(t, "test.count", "1")
	require.NoError(t, updating("one wording"))
	assert.Error(t, updating("another"))
	setFlag(t, "test.count", "2")
	assert.NoError(t, updating("another"))
}
