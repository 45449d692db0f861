package report

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/eval/report"
)

func TestComparisonsAndPiecesReachTheReports(t *testing.T) {
	binary := testkit.Build(t, "./scenario")
	run := func(t *testing.T, test string) (s report.System, markdown, log string) {
		t.Helper()
		r, markdown, log := runScenario(t, binary, test)
		return r.Systems[0], markdown, log
	}
	comparisons := func(s report.System) (all []string) {
		for _, c := range s.Comparisons {
			all = append(all, fmt.Sprint(c.Name, " | ", c.Baseline, " | ", c.Status, " | ", len(c.Before), c.Questions))
		}
		return all
	}
	headings := regexp.MustCompile(`(?m)^### Changes.*`)

	t.Run("side by side", func(t *testing.T) {
		s, markdown, log := run(t, "TestSeveralBaselines")
		assert.Equal(t, []string{
			"NoRegression | the baseline baseline.json | failed | 4 [a]",
			"NoWorseThan | strong | failed | 4 [c]",
			"NoWorseThan | weak | passed | 4 []",
			"NoWorseThan (2) | weak | passed | 4 []",
		}, comparisons(s))
		assert.Equal(t, "the baseline baseline.json and strong", s.Baseline)
		for i, want := range []struct{ comparison, similarity int }{{0, 9}, {0, 9}, {1, 10}, {0, 9}} {
			assert.Equal(t, want.comparison, *s.Answers[i].Comparison)
			assert.EqualValues(t, want.similarity, s.Answers[i].Baseline["answer_similarity"])
		}
		for i, want := range []int{2, 0, 1, 3} {
			assert.Equal(t, []int{want}, s.Gates[i].Comparisons)
		}
		assert.Equal(t, []string{
			"### Changes in run1 against the baseline baseline.json · ❌ NoRegression failed",
			"### Changes in run1 against strong · ❌ NoWorseThan failed",
			"### Changes in run1 against weak · ✅ NoWorseThan passed",
			"### Changes in run1 against weak · ✅ NoWorseThan (2) passed",
		}, headings.FindAllString(markdown, -1))
		assert.Regexp(t, `(?s)\[a\] a\s+scores: +relevance 9, similarity 9 → 2.*\[c\] c\s+scores: +relevance 9, similarity 10 → 2`, log)
	})

	t.Run("inside other gates", func(t *testing.T) {
		s, markdown, _ := run(t, "TestNestedBaselines")
		assert.Equal(t, []string{
			`Tagged("early"): NoRegression | the baseline baseline.json | failed | 2 [a]`,
			`EachQuestion: NoRegression | the baseline baseline.json | failed | 4 [a]`,
			`mine: Tagged("early"): NoRegression | the baseline baseline.json | failed | 2 [a]`,
			`Tagged("late"): NoRegression | the baseline baseline.json | passed | 2 []`,
			`EachQuestion: NoWorseThan | the other result | passed | 4 []`,
			`EachQuestion: NoWorseThan (2) | the other result | passed | 4 []`,
		}, comparisons(s))
		assert.EqualValues(t, 4, s.Comparisons[5].Before["d"]["answer_similarity"])
		assert.Equal(t, "the baseline baseline.json", s.Baseline)
		assert.Contains(t, markdown, `baseline.json, on 2 of 4 questions · ❌ Tagged("early"): NoRegression failed`)
		assert.Contains(t, markdown, "| Answer similarity | 9.00 | 5.50 | −3.50 | 1 | 0 |")
	})

	t.Run("evidence in pieces", func(t *testing.T) {
		s, markdown, log := run(t, "TestPieces")
		for i, a := range s.Answers {
			assert.Equal(t, report.Retrieved, a.Diagnosis.Stage)
			assert.Equal(t, i > 0, a.Diagnosis.InPieces, a.ID)
			assert.Equal(t, i < 2, a.Bad, a.ID)
		}
		assert.Contains(t, markdown, "Failing in run1: 1 × evidence arrived in pieces; 1 × evidence retrieved but answered badly")
		assert.Contains(t, markdown, "**Diagnosis:** evidence arrived in pieces")
		assert.Contains(t, log, "2 bad questions; evidence: 1 arrived in pieces, 1 retrieved but answered badly")
	})
}

// runScenario returns the result file, the Markdown and the log of a test with one run.
func runScenario(t *testing.T, binary testkit.Binary, test string) (r *report.Report, markdown, log string) {
	t.Helper()
	dir := t.TempDir()
	log, _ = binary.Run(t, "./scenario", []string{"RAGTEST_REPORT=" + dir, "GITHUB_ACTIONS=true"}, "-test.run=^"+test+"$")
	read := func(pattern string) []byte {
		files, _ := filepath.Glob(filepath.Join(dir, pattern))
		require.Len(t, files, 1, log)
		data, err := os.ReadFile(files[0])
		require.NoError(t, err)
		return data
	}
	r, err := report.Parse(read("*.result.json"))
	require.NoError(t, err)
	return r, string(read("*.md")), log
}
