package golden_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
)

func readJSON[T any](t *testing.T, path string) (v T) {
	t.Helper()
	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.NoError(t, json.Unmarshal(data, &v))
	return v
}

func quotes(p golden.Pair) []string {
	texts := []string{}
	for _, e := range p.Evidence {
		texts = append(texts, e.Text)
	}
	return texts
}

func TestCasesFromBugReports(t *testing.T) {
	type row struct {
		Question string
		Answer   string `json:"expected_answer"`
		Contexts []string
	}
	cases := readJSON[map[string]json.RawMessage](t, "testdata/cases/expected.json")
	require.Len(t, cases, 12)
	for name, raw := range cases {
		t.Run(name, func(t *testing.T) {
			pairs, err := golden.Load(filepath.Join("testdata/cases", name))
			var failure struct{ Error string }
			if json.Unmarshal(raw, &failure) == nil {
				require.ErrorContains(t, err, failure.Error)
				return
			}
			require.NoError(t, err)
			var want, got []row
			require.NoError(t, json.Unmarshal(raw, &want))
			for _, p := range pairs {
				got = append(got, row{p.Question, p.ExpectedAnswer, quotes(p)})
			}
			assert.Equal(t, want, got)
		})
	}
}

func TestFilesThatRealToolsWrote(t *testing.T) {
	source := readJSON[[]struct {
		Question, Expected string
		Evidence           []string
	}](t, "testdata/tools/pairs.json")
	paths, err := filepath.Glob("testdata/tools/*-*")
	require.NoError(t, err)
	require.Len(t, paths, 24)
	for _, path := range append(paths, "testdata/tools/libreoffice.csv") {
		t.Run(filepath.Base(path), func(t *testing.T) {
			pairs := golden.Pairs(t, path)
			require.Len(t, pairs, len(source))
			for i, want := range source {
				if strings.Contains(path, "squad") {
					want.Evidence = want.Evidence[:1] // SQuAD has one paragraph to a question
				}
				if strings.Contains(path, "retrieval") {
					want.Expected = ""
				}
				assert.Equal(t, want.Question, pairs[i].Question)
				assert.Equal(t, want.Expected, pairs[i].ExpectedAnswer)
				assert.Equal(t, want.Evidence, quotes(pairs[i]))
			}
		})
	}
}

func TestOneSetIsEqualInEveryExport(t *testing.T) {
	for first, others := range map[string][]string{
		"deepeval-goldens.json": {"deepeval-goldens.jsonl", "deepeval-goldens.csv"},
		"ragas-testset.jsonl":   {"ragas-testset.csv", "ragas-testset-pandas.csv", "ragas-testset-pandas-columns.json", "ragas-testset-pandas-index.json"},
	} {
		want := golden.Pairs(t, "testdata/tools/"+first)
		require.NotEmpty(t, want[0].Meta)
		for _, name := range others {
			assert.Equal(t, want, golden.Pairs(t, "testdata/tools/"+name), name)
		}
	}
}

func TestVersion1StillOpens(t *testing.T) {
	assert.Equal(t, []golden.Pair{{
		ID:             "late-fine",
		Question:       "What is the fine for a late book?",
		ExpectedAnswer: "20 cents a day.",
		Evidence:       []golden.Evidence{{Doc: "loans.md", Text: "A late book costs 20 cents a day.", Start: new(9)}},
		Tags:           []string{"loans", "fees"},
		Meta:           map[string]string{"owner": "front desk"},
	}}, golden.Pairs(t, "testdata/version1.yaml"))
}

func TestLayoutsOfPublicSets(t *testing.T) {
	cases := readJSON[[]struct {
		File     string
		Pairs    int
		Question string `json:"first_question"`
		Answer   string `json:"first_answer"`
	}](t, "testdata/layouts/expected.json")
	require.Len(t, cases, 4)
	for _, c := range cases {
		pairs := golden.Pairs(t, filepath.Join("testdata/layouts", c.File))
		require.Len(t, pairs, c.Pairs, c.File)
		assert.Equal(t, c.Question, pairs[0].Question, c.File)
		assert.Equal(t, c.Answer, pairs[0].ExpectedAnswer, c.File)
	}
}
