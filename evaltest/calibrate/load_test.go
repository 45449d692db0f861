package calibrate_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

func load(t *testing.T, text string) ([]calibrate.Sample, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), "set.jsonl")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o600))
	return calibrate.Load(path)
}

func TestLoad(t *testing.T) {
	samples, err := load(t, "\ufeff"+
		`{"id": 7, "question": "q", "contexts": ["a", "b"], "expected_answer": 1.10, "generated_answer": "g", "by": "x", `+
		`"labels": {"answer_similarity": 5.5, "tone": "9", "faithfulness": null, "hallucination": false}}`+"\r\n\r\n"+
		`{"contexts": null, "generated_answer": "", "labels": {"hallucination": "TRUE"}}`)
	require.NoError(t, err)
	assert.Equal(t, []calibrate.Sample{
		{
			ID: "7", Sample: judge.Sample{Question: "q", Contexts: []string{"a", "b"}, Expected: "1.10", Generated: "g"},
			Scores: map[string]float64{"answer_similarity": 5.5, "tone": 9}, Hallucination: new(false),
		},
		{ID: "line 3", Hallucination: new(true)},
	}, samples)
}

// logRecorder stands in for a test.
type logRecorder struct {
	testing.TB
	logs string
}

func (r *logRecorder) Logf(format string, args ...any) { r.logs += fmt.Sprintf(format, args...) }

func TestTheLogNamesAGuessedEncoding(t *testing.T) {
	path := filepath.Join(t.TempDir(), "set.jsonl")
	line := `{"generated_answer": "` + "Caf\xe9 soup is \x803." + `", "labels": {"tone": 9}}`
	require.NoError(t, os.WriteFile(path, []byte(line), 0o600))
	r := &logRecorder{TB: t}
	assert.Equal(t, "Café soup is €3.", calibrate.Samples(r, path)[0].Generated)
	assert.Regexp(t, `set.jsonl: is not Unicode and was read as Windows-\d+`, r.logs)
}

func TestLoadNamesEveryBadLine(t *testing.T) {
	const fields = `"contexts": [], "generated_answer": "g"`
	lines := [][2]string{
		{`{"id": "a", ` + fields + `, "labels": {"tone": 9}}`, ""},
		{`{"id": "a", ` + fields + `, "labels": {"tone": 9}}`, `:2: has the id "a", as line 1 does`},
		{`{"id": "cut short`, ":3: is not JSON"},
		{`"text"`, ":4: must be a JSON object"},
		{`{` + fields + `}`, ":5: has no labels"},
		{`{` + fields + `, "labels": {"tone": 0}}`, `:6: has 0 for "tone"; scores run from 1 to 10`},
		{`{` + fields + `, "labels": {"tone": true}}`, `:7: has true for "tone"; write a number`},
		{`{` + fields + `, "labels": {"hallucination": 1}}`, ":8: has 1 for hallucination; write true or false"},
		{`{` + fields + `, "labels": {"tone": 1, "tone": 9}}`, `:9: labels has "tone" twice`},
		{`{"context": ["c"], "generated_answer": "g", "labels": {"faithfulness": 9}}`, `:10: is labelled for "faithfulness" but has no contexts field`},
		{`{"contexts": "c", "generated_answer": "g", "labels": {"faithfulness": 9}}`, ":11: contexts must be a list"},
		{`{` + fields + `, "question": ["q"], "labels": {"tone": 9}}`, ":12: question must be text"},
		{`{` + fields + `, "labels": {"answer_similarity": 9}}`, ":13: is labelled for answer_similarity but has no expected answer"},
		{`{` + fields + `, "labels": {"tone": "NaN"}}`, `:14: has NaN for "tone"`},
	}
	var text strings.Builder
	for _, line := range lines {
		text.WriteString(line[0] + "\n")
	}
	_, err := load(t, text.String())
	for _, line := range lines[1:] {
		assert.ErrorContains(t, err, "set.jsonl"+line[1])
	}
	assert.NotContains(t, err.Error(), "set.jsonl:1:")

	for text, want := range map[string]string{"\n": "holds no samples", "[{}]": "not JSON Lines", "{\n}": "not JSON Lines", strings.Repeat("{}\n", 50): "and 30 more"} {
		_, err := load(t, text)
		assert.ErrorContains(t, err, want)
	}
	_, err = calibrate.Load("testdata/absent.jsonl")
	assert.ErrorIs(t, err, os.ErrNotExist)
}

func TestLoadPublicSets(t *testing.T) {
	for name, want := range map[string]int{"ragtruth_qa": 414, "mtrag": 216, "evouna_nq": 745, "nq301": 433, "clapnq": 286, "noveleval": 220} {
		assert.Len(t, calibrate.Samples(t, testkit.Data(t, "labelled", name+".jsonl")), want, name)
	}
}

func TestLoadNamesAMergeConflict(t *testing.T) {
	const sample = `{"generated_answer": "<<<<<<< HEAD\na\n=======\nb\n>>>>>>> topic", "labels": {"tone": 9}}` + "\r\n"
	samples, err := load(t, sample)
	require.NoError(t, err)
	assert.Len(t, samples, 1)

	_, err = load(t, sample+"<<<<<<< HEAD\r\n"+sample+"||||||| base\r\n=======\r\n"+sample+">>>>>>> topic\r\n")
	assert.ErrorContains(t, err, "set.jsonl:2: has a git merge conflict")
	assert.NotContains(t, err.Error(), "is not JSON")
}
