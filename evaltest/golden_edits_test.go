package evaltest_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// updateNew runs a gate with RAGTEST_UPDATE=new.
func updateNew(t *testing.T, r *evaltest.Result, gate evaltest.Gate) evaltest.Outcome {
	t.Helper()
	return checkUpdating(t, "new", r, gate)
}

// editedPairs is the first 8 with q8 added, q3 edited and q7 removed.
func editedPairs() []golden.Pair {
	pairs := slices.Delete(numberedPairs(9), 7, 8)
	pairs[3].ExpectedAnswer = "something else"
	return pairs
}

const edits = "1 added (q8), 1 edited (q3), 1 removed (q7)"

func TestEditsDoNotHideARegression(t *testing.T) {
	old := judged(t, 8, always(goodVerdict), "old")
	worse := mustEvaluate(t, evaltest.Suite{Pairs: editedPairs(), Judge: allBut(4, verdictOf(9, 1, 9, false))}, saying("new"))
	stored := evaltest.NoRegression(saved(t, old))
	for _, gate := range []evaltest.Gate{stored, evaltest.NoWorseThan(old)} {
		assert.Regexp(t, `(?s)collapsed on 3 questions.*`+regexp.QuoteMeta(edits), worse.Check(t.Context(), gate))
		err := worse.Check(t.Context(), evaltest.EachQuestion(gate))
		assert.ErrorContains(t, err, "3 of 8 questions failed")
		assert.Equal(t, 1, strings.Count(fmt.Sprint(err), edits))
	}

	same := mustEvaluate(t, evaltest.Suite{Pairs: editedPairs(), Judge: always(goodVerdict)}, saying("old"))
	for _, r := range []*evaltest.Result{same, worse} {
		for _, gate := range []evaltest.Gate{stored, evaltest.EachQuestion(stored)} {
			err := r.Check(t.Context(), gate)
			assert.ErrorContains(t, err, "RAGTEST_UPDATE=new go test")
			assert.NotContains(t, fmt.Sprint(err), "RAGTEST_UPDATE=1")
		}
	}
}

func TestUpdateNew(t *testing.T) {
	path := saved(t, judged(t, 8, always(goodVerdict), "old"))
	gate, before := evaltest.NoRegression(path), contentOf(t, path)
	suite := evaltest.Suite{Pairs: editedPairs(), Judge: allBut(4, verdictOf(9, 1, 9, false)), AllowFailed: 4}
	worse := mustEvaluate(t, suite, saying("new"))

	assert.ErrorContains(t, updateNew(t, mustEvaluate(t, suite, failingOn(4, errors.New("down"))), gate).Err, "not updated")
	t.Setenv("RAGTEST_STRICT", "1")
	assert.ErrorContains(t, updateNew(t, worse, gate).Err, "RAGTEST_STRICT is set")
	t.Setenv("RAGTEST_STRICT", "")
	assert.ErrorContains(t, updateNew(t, judged(t, 9, renamedJudge{always(goodVerdict)}, "old"), gate).Err, "another judge")
	assert.Equal(t, before, contentOf(t, path))

	outcome := updateNew(t, worse, gate)
	assert.ErrorContains(t, outcome.Err, "collapsed on 3 questions")
	assert.Contains(t, outcome.Notes[0], edits+"\n  [q3] relevance 9, similarity 9 → 1")
	err := worse.Check(t.Context(), gate)
	assert.ErrorContains(t, err, "collapsed on 3 questions", "the regression was not written in")
	assert.NotContains(t, fmt.Sprint(err), "other questions")
	suite.Judge = always(goodVerdict)
	assert.NoError(t, mustEvaluate(t, suite, saying("old")).Check(t.Context(), gate))

	fresh := evaltest.NoRegression(filepath.Join(t.TempDir(), "baseline.json"))
	assert.NoError(t, updateNew(t, worse, fresh).Err, "every question is new")
	assert.NoError(t, worse.Check(t.Context(), fresh))
}

// mergeBranches has two branches add a question each to base, and merges them with git.
func mergeBranches(t *testing.T, base, ours, theirs string, flags ...string) (path string, both *evaltest.Result, clean bool) {
	t.Helper()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("this test needs git")
	}
	adding := func(ids ...string) *evaltest.Result {
		suite := evaltest.Suite{Pairs: numberedPairs(8), Judge: always(goodVerdict)}
		for _, id := range ids {
			suite.Pairs = append(suite.Pairs, golden.Pair{ID: id, Question: id})
		}
		return mustEvaluate(t, suite, saying("old"))
	}
	branch := func(id string) string {
		path := filepath.Join(t.TempDir(), "baseline.json")
		require.NoError(t, os.WriteFile(path, []byte(contentOf(t, base)), 0o600))
		require.NoError(t, updateNew(t, adding(id), evaltest.NoRegression(path)).Err)
		return path
	}
	path = branch(ours)
	err := exec.Command("git", slices.Concat([]string{"merge-file"}, flags, []string{path, base, branch(theirs)})...).Run()
	return path, adding(ours, theirs), err == nil
}

func TestBranchesThatEachAddAQuestionMerge(t *testing.T) {
	merges := func(base, ours, theirs string) {
		path, both, clean := mergeBranches(t, base, ours, theirs)
		assert.True(t, clean && json.Valid([]byte(contentOf(t, path))), "%s and %s", ours, theirs)
		assert.NoError(t, both.Check(t.Context(), evaltest.NoRegression(path)))
	}
	for i := range 20 {
		merges("testdata/baseline-v2.json", fmt.Sprintf("new-%d-a", i), fmt.Sprintf("new-%d-b", i))
	}
	merges("testdata/baseline-v1.json", "a", "z")
}

func TestUpdateNewResolvesAConflict(t *testing.T) {
	// Version 1 is in order of ID, so these two meet at its end.
	const base = "testdata/baseline-v1.json"
	for _, c := range []struct {
		style   []string
		lineEnd string
	}{{nil, "\n"}, {[]string{"--diff3"}, "\n"}, {[]string{"--diff3"}, "\r\n"}} {
		path, both, clean := mergeBranches(t, base, "y", "z", c.style...)
		require.False(t, clean)
		require.NoError(t, os.WriteFile(path, []byte(strings.ReplaceAll(contentOf(t, path), "\n", c.lineEnd)), 0o600))
		gate := evaltest.NoRegression(path)
		assert.Regexp(t, "(?s)merge conflict markers.*RAGTEST_UPDATE=new", both.Check(t.Context(), gate))
		assert.NoError(t, updateNew(t, both, gate).Err)
		assert.NoError(t, both.Check(t.Context(), gate))
	}
	path, both, _ := mergeBranches(t, base, "y", "z", "--union")
	assert.NoError(t, both.Check(t.Context(), evaltest.NoRegression(path)), "it lacks a comma")
}

func TestAQuestionThatBothBranchesChanged(t *testing.T) {
	r := judged(t, 8, always(goodVerdict), "old")
	path := saved(t, r)
	require.NoError(t, os.WriteFile(path, []byte(strings.Replace(contentOf(t, path), `"q1"`, `"q0"`, 1)), 0o600))
	err := r.Check(t.Context(), evaltest.NoRegression(path))
	assert.ErrorContains(t, err, `"q0" twice: delete the line`)
	assert.NotContains(t, fmt.Sprint(err), "RAGTEST_UPDATE=1", "that would write in whatever this run scored")
}

// retrieving answers every question with the same chunks.
type retrieving []strategies.Chunk

func (r retrieving) Answer(context.Context, rag.Query) (rag.Answer, error) {
	return rag.Answer{Contexts: r}, nil
}

func TestMovedEvidenceIsAnEdit(t *testing.T) {
	const quote = "The gate shuts at nine."
	docs := []strategies.Document{{ID: "a", Text: quote + " " + quote}, {ID: "b", Text: quote}}
	citing := func(doc string, start int) *evaltest.Result {
		pairs := []golden.Pair{{ID: "gate", Question: "When?", Evidence: []golden.Evidence{{Doc: doc, Text: quote, Start: &start}}}}
		return mustEvaluate(t, evaltest.Suite{Pairs: pairs, Docs: docs}, retrieving{{Doc: "a", Text: quote, End: len(quote)}})
	}
	path := saved(t, citing("a", 0))
	gate := evaltest.NoRegression(path)
	assert.NoError(t, citing("a", 0).Check(t.Context(), gate))
	for _, moved := range []*evaltest.Result{citing("b", 0), citing("a", len(quote)+1)} {
		err := moved.Check(t.Context(), gate)
		assert.ErrorContains(t, err, "1 edited (gate)")
		assert.NotContains(t, fmt.Sprint(err), "fell")
	}

	// Without places, as in version 1, an edit cannot be told from a retriever that went astray.
	require.NoError(t, os.WriteFile(path, []byte(regexp.MustCompile(`"places":"\w+",`).ReplaceAllString(contentOf(t, path), "")), 0o600))
	assert.NoError(t, citing("a", 0).Check(t.Context(), gate))
	assert.ErrorContains(t, updateNew(t, citing("b", 0), gate).Err, "evidence_recall fell")
}
