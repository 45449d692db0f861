package evaltest_test

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

// editedSuite has n questions. The passages of the first few were edited.
func editedSuite(n, edited int) evaltest.Suite {
	suite := evaltest.Suite{Pairs: numberedPairs(n), Judge: always(verdictOf(9, 9, 9, false)), AllowFailed: n}
	for i := range suite.Pairs {
		text := fmt.Sprintf("Ferry %d leaves at ten.", i)
		suite.Pairs[i].Evidence, suite.Pairs[i].Tags = []golden.Evidence{{Text: text}}, []string{fmt.Sprint("tag", i)}
		if i < edited {
			text = strings.Replace(text, "ten", "nine", 1)
		}
		suite.Docs = append(suite.Docs, strategies.Document{ID: fmt.Sprint(i, ".md"), Text: text})
	}
	return suite
}

func counting(asked *atomic.Int64) evaltest.SystemFunc {
	return func(ctx context.Context, question string) (string, []string, error) {
		asked.Add(1)
		return saying("answer")(ctx, question)
	}
}

const replacement = `{"doc": "0.md", "text": "Ferry 0 leaves at nine."}`

func TestAStaleQuoteFailsEveryGateAndTheRestRun(t *testing.T) {
	var asked atomic.Int64
	r, err := editedSuite(6, 1).Evaluate(t.Context(), counting(&asked))
	assert.ErrorContains(t, err, replacement)
	assert.EqualValues(t, 5, asked.Load())
	assert.Equal(t, 5, r.Summary().TotalQuestions)
	assert.ErrorContains(t, r.Questions[0].Err, replacement)

	lenient := evaltest.GateFunc(func(context.Context, *evaltest.Result) evaltest.Outcome { return evaltest.Outcome{} })
	sound := mustEvaluate(t, editedSuite(6, 0), saying("answer"))
	require.NoError(t, sound.Check(t.Context(), evaltest.MeetsTargets()))
	assert.ErrorContains(t, sound.Check(t.Context(), evaltest.NoWorseThan(r)), replacement)
	trimmed := *r
	trimmed.Questions = r.Questions[1:]
	for _, r := range []*evaltest.Result{r, &trimmed} {
		assert.ErrorContains(t, r.Check(t.Context(), lenient), replacement)
		for _, g := range []evaltest.Gate{evaltest.MeetsTargets(), evaltest.Tagged("tag3", lenient), evaltest.EachQuestion(lenient), evaltest.NoWorseThan(sound)} {
			assert.ErrorContains(t, g.Check(t.Context(), r).Err, replacement)
		}
	}
}

func TestAStaleQuoteHidesNoOtherError(t *testing.T) {
	suite, down := editedSuite(6, 1), errors.New("the service is down")
	suite.AllowFailed = 0
	r, _ := suite.Evaluate(t.Context(), failingOn(2, down))
	err := r.Check(t.Context(), evaltest.MeetsTargets())
	assert.ErrorIs(t, err, down)
	assert.ErrorContains(t, err, replacement)
}

func TestAStaleQuoteWritesNoBaseline(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("RAGTEST_UPDATE", "1")
	require.NoError(t, mustEvaluate(t, editedSuite(5, 0), saying("answer")).Check(t.Context(), evaltest.NoRegression(filepath.Join(dir, "old.json"))))
	before := testkit.Files(t, dir)
	for _, mode := range []string{"1", "new"} {
		t.Setenv("RAGTEST_UPDATE", mode)
		r, _ := editedSuite(6, 1).Evaluate(t.Context(), saying("answer"))
		for _, file := range []string{"old.json", "new.json"} {
			assert.ErrorContains(t, r.Check(t.Context(), evaltest.NoRegression(filepath.Join(dir, file))), replacement)
		}
	}
	assert.Equal(t, before, testkit.Files(t, dir))
}

func TestAStaleQuoteFailsEveryShard(t *testing.T) {
	for _, shard := range []string{"1/2", "2/2"} {
		t.Setenv("RAGTEST_SHARD", shard)
		r, err := editedSuite(6, 1).Evaluate(t.Context(), saying("answer"))
		assert.ErrorContains(t, err, replacement)
		assert.ErrorContains(t, r.Check(t.Context(), evaltest.MeetsTargets()), replacement)
	}
}

func TestMostlyStaleQuotesAskNothing(t *testing.T) {
	var asked atomic.Int64
	r, err := editedSuite(200, 101).Evaluate(t.Context(), counting(&asked))
	assert.Nil(t, r)
	assert.Zero(t, asked.Load())
	require.ErrorContains(t, err, "101 of 200 questions")
	assert.Less(t, strings.Count(err.Error(), "\n"), 10)
}

func TestAStaleQuoteNamesItsFileAndLine(t *testing.T) {
	path := filepath.Join(t.TempDir(), "questions.yaml")
	write := func(entry string) evaltest.Suite {
		require.NoError(t, os.WriteFile(path, []byte("- question: a\n- question: b\n  evidence:\n    - "+entry+"\n"), 0o644))
		return evaltest.Suite{Pairs: golden.Pairs(t, path), Docs: editedSuite(2, 1).Docs}
	}
	_, err := write("Ferry 0 leaves at ten.").Evaluate(t.Context(), saying("answer"))
	require.ErrorContains(t, err, "questions.yaml:2)")
	lines := strings.Split(err.Error(), "\n")
	mustEvaluate(t, write(lines[len(lines)-1]), saying("answer"))
}

func TestChromasIndexesPickTheOccurrence(t *testing.T) {
	// The second "Yes." starts at the character whose number is the first one's byte offset.
	doc := strategies.Document{ID: "faq/pool.md", Text: "ééééé Yes. Yes."}
	run := func(corpusID string, index int, retrieved strategies.Chunk) *evaltest.Result {
		path := filepath.Join(t.TempDir(), "questions.jsonl")
		row := fmt.Sprintf(`{"question": "Open?", "references": [{"content": "Yes.", "start_index": %d}], "corpus_id": %q}`, index, corpusID)
		require.NoError(t, os.WriteFile(path, []byte(row), 0o644))
		suite := evaltest.Suite{Pairs: golden.Pairs(t, path), Docs: []strategies.Document{{ID: "other.md", Text: doc.Text}, doc}}
		return mustEvaluate(t, suite, retrieving{retrieved})
	}
	first, second := strategies.Chunk{Doc: doc.ID, Start: 11, End: 15, Text: "Yes."}, strategies.Chunk{Doc: doc.ID, Start: 16, End: 20, Text: "Yes."}
	for _, corpusID := range []string{"pool", "faq/pool.md", "./corpora/faq/pool.md"} {
		assert.Equal(t, 1.0, run(corpusID, 11, second).Questions[0].Scores[evaltest.EvidenceRecall], corpusID)
		assert.Zero(t, run(corpusID, 11, first).Questions[0].Scores[evaltest.EvidenceRecall], corpusID)
	}
	shifted := run("pool", 2, first)
	assert.Equal(t, 1.0, shifted.Questions[0].Scores[evaltest.EvidenceRecall])
	assert.Contains(t, evaltest.Results{"a": shifted}.String(), "not at its start_index 2")
}
