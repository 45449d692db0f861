package evaltest_test

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/strategies"
)

func answersFile(t *testing.T, name, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), name)
	require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
	return path
}

func TestAnswersThatRealToolsSaved(t *testing.T) {
	const dir = "../golden/testdata/tools/"
	data, err := os.ReadFile(dir + "pairs.json")
	require.NoError(t, err)
	var source []struct {
		Question, Generated string
		Retrieved           []string
	}
	require.NoError(t, json.Unmarshal(data, &source))
	paths, err := filepath.Glob(dir + "*-run*")
	require.NoError(t, err)
	require.Len(t, paths, 7)
	for _, path := range paths {
		system := evaltest.Answers(t, path)
		for _, row := range source {
			want := rag.Answer{Text: row.Generated}
			for _, text := range row.Retrieved {
				want.Contexts = append(want.Contexts, strategies.Chunk{Text: text})
			}
			got, err := system.Answer(t.Context(), rag.Query{ID: "derived", Text: row.Question})
			require.NoError(t, err, path)
			assert.Equal(t, want, got, path)
		}
	}
}

func TestAnswersInOtherLayouts(t *testing.T) {
	x := []strategies.Chunk{{Text: "x"}}
	for name, c := range map[string]struct {
		content string
		want    []strategies.Chunk
	}{
		"sheet.csv":        {"ID;Answer;Context\n7;1.10;x\n", x},
		"go-eval.json":     {`{"cases":[{"input":"q","expected":"no","output":"1.10","context":["x"]}]}`, x},
		"promptfoo.csv":    {"query,context,__providerOutput,__expected\nq,x,1.10,no\n", x},
		"promptfoo.json":   {`{"results":{"results":[{"testCase":{"vars":{"query":"q","context":"x"}},"response":{"output":"1.10"}}]}}`, x},
		"columns.json":     {`{"question":["q"],"answer":[1.10],"contexts":[["x"]],"ground_truth":["no"]}`, x},
		"keyed.yaml":       {"7: {answer: 1.10, contexts: [x]}\n", x},
		"steps.jsonl":      {`{"id":7,"answer":"1.10","steps":[{"id":7,"output":"draft"}]}`, nil},
		"predictions.json": {`{"7":"1.10","8":"no"}`, nil},
		"objects.jsonl":    {`{"id":7,"answer":"1.10","contexts":[{"doc":"a.md","text":"x","score":0.3}]}`, []strategies.Chunk{{Doc: "a.md", Text: "x"}}},
		// deepeval's context is the evidence: counting it as retrieved would pass any retriever.
		"deepeval.json": {`[{"input":"q","actual_output":"1.10","context":["x"]}]`, nil},
	} {
		got, err := evaltest.Answers(t, answersFile(t, name, c.content)).Answer(t.Context(), rag.Query{ID: "7", Text: "q"})
		require.NoError(t, err, name)
		assert.Equal(t, rag.Answer{Text: "1.10", Contexts: c.want}, got, name)
	}
}

func TestAnswersAreMatchedByIDOrElseByQuestion(t *testing.T) {
	system := evaltest.Answers(t, answersFile(t, "a.jsonl", `{"id": "a", "question": "first", "answer": "one"}
{"id": "b", "question": "What’s  second?", "answer": "two"}
{"id": "null", "answer": null}
{"id": "failed", "answer": "", "error": "timed out"}
{"id": "silent", "answer": ""}
{"question": "twice", "answer": "x"}
{"question": "twice", "answer": "y"}
{"question": "alike", "answer": "z"}
{"question": "alike", "answer": "z"}
`))
	for _, c := range []struct{ id, question, want, err, warning string }{
		{id: "a", question: "first", want: "one"},
		{id: "other", question: "What's second?", want: "two"},
		{id: "a", question: "What's second?", want: "one", warning: `line 1: the answer with the ID "a" was saved for another question`},
		{id: "silent", question: "q"},
		{question: "alike", want: "z"},
		{id: "gone", question: "q", err: `no answer with the ID "gone" or to the question "q"`},
		{id: "null", question: "q", err: "line 3: the row has no answer"},
		{id: "failed", question: "q", err: `line 4: the program saved the error "timed out"`},
		{question: "twice", err: "line 7: another answer to this question is on line 6"},
	} {
		ctx, meter := modelcall.WithMeter(t.Context())
		got, err := system.Answer(ctx, rag.Query{ID: c.id, Text: c.question})
		if c.err != "" {
			assert.ErrorContains(t, err, c.err)
			continue
		}
		require.NoError(t, err)
		assert.Equal(t, c.want, got.Text)
		if warnings := meter.Read().Warnings; c.warning == "" {
			assert.Empty(t, warnings)
		} else {
			assert.Contains(t, fmt.Sprint(warnings), c.warning)
		}
	}
}

type answersT struct {
	testing.TB
	fatal string
}

func (t *answersT) Fatalf(format string, args ...any) { t.fatal = fmt.Sprintf(format, args...) }

func TestAnswersThatCannotBeReadEndTheTest(t *testing.T) {
	for content, want := range map[string]string{
		"question,expected_answer\nq,a\n": "cannot tell which column holds the generated answer",
		"answer,contexts\na,x\n":          "cannot tell which column holds the ID or the question",
		"id,answer\n1,a\n1,b\n":           `line 3: duplicate ID "1"`,
		"id,answer\n1,a\n,b\n":            "line 3: the row has neither an ID nor a question",
		"id,output,response\n1,a,b\n":     `both "output" and "response" could hold the generated answer`,
		"id,answer\n":                     "holds no answers",
	} {
		fake := &answersT{TB: t}
		evaltest.Answers(fake, answersFile(t, "a.csv", content))
		assert.Contains(t, fake.fatal, want)
	}
}

func TestSavedAnswersMayWordTheAssistantsTurnsAnew(t *testing.T) {
	path := filepath.Join(t.TempDir(), "answers.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(`{"question": "And on Sundays?", "answer": "At 9.", "contexts": ["c"], `+
		`"history": [{"role": "user", "content": "When do you open?"}, {"role": "assistant", "content": "We open at 8."}]}`), 0o600))
	for earlier, found := range map[string]bool{"When do you open?": true, "When do you close?": false} {
		history := []golden.Turn{{Role: "user", Content: earlier}, {Role: "assistant", Content: "At 8."}}
		r := mustEvaluate(t, evaltest.Suite{Pairs: []golden.Pair{{Question: "And on Sundays?", History: history}}}, evaltest.Answers(t, path))
		assert.Equal(t, found, r.Questions[0].Err == nil, earlier)
	}
}
