package evaltest_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/eval/report"
)

func TestPublish(t *testing.T) {
	const scenarios = "../internal/dev/e2e/report/scenario"
	binary := testkit.Build(t, scenarios)
	read := func(t *testing.T, pattern string) []byte {
		t.Helper()
		files, _ := filepath.Glob(pattern)
		require.Len(t, files, 1, pattern)
		data, err := os.ReadFile(files[0])
		require.NoError(t, err)
		return data
	}
	result := func(t *testing.T, dir string) *report.Report {
		t.Helper()
		r, err := report.Parse(read(t, filepath.Join(dir, "*.result.json")))
		require.NoError(t, err)
		return r
	}

	t.Run("a failing comparison", func(t *testing.T) {
		dir := filepath.Join(t.TempDir(), "not", "yet", "there")
		out, passed := binary.Run(t, scenarios, []string{"RAGTEST_REPORT=" + dir}, "-test.run=TestHandbook")
		require.False(t, passed, out)
		assert.NotContains(t, out, "::error")

		r := result(t, dir)
		assert.Equal(t, "github.com/ragtest/ragtest/internal/dev/e2e/report/scenario", r.Package)
		assert.True(t, r.TestFailed)
		assert.Len(t, r.Questions, 21)
		require.Len(t, r.Systems, 5)
		fixed := r.Systems[4]
		require.Equal(t, "fixed", fixed.Name, "the worst comes last")
		require.Len(t, fixed.Gates, 1)
		assert.Equal(t, report.Failed, fixed.Gates[0].Status)
		worst := fixed.Answers[slices.IndexFunc(fixed.Answers, func(a report.Answer) bool { return a.ID == fixed.Gates[0].Questions[0] })]
		assert.Less(t, worst.Scores["overall"], worst.Baseline["overall"])
		assert.NotEmpty(t, worst.Verdicts[0].Reasoning)
		assert.NotEmpty(t, worst.Diagnosis.Detail)
		assert.Len(t, worst.Contexts, 5)

		data := read(t, filepath.Join(dir, "*summary.json"))
		var summaries map[string]evaltest.Summary
		require.NoError(t, json.Unmarshal(data, &summaries))
		again, err := json.Marshal(summaries)
		require.NoError(t, err)
		assert.JSONEq(t, string(again), string(data), "it holds summaries and nothing else")
		for _, s := range r.Systems {
			assert.InDelta(t, s.Scores["overall"].Mean, summaries[s.Name].Overall(), 1e-9)
		}
		assert.Contains(t, string(read(t, filepath.Join(dir, "*.md"))), "1 of 2 gates failed")
		assert.Contains(t, string(read(t, filepath.Join(dir, "*.html"))), "Your manager must countersign it.")
	})

	t.Run("names do not collide, and a rerun replaces", func(t *testing.T) {
		dir, want := t.TempDir(), 0
		for _, run := range []struct {
			shard, flag string
			reports     int
		}{
			{"", "-test.count=2", 8},
			{"", "-test.count=1", 0},
			{"1/2", "-test.count=1", 4},
			{"2/2", "-test.count=1", 4},
			{"", "-test.skip=TestPassing/././sabbatical", 4},
		} {
			out, passed := binary.Run(t, scenarios, []string{"RAGTEST_REPORT=" + dir, "RAGTEST_SHARD=" + run.shard}, "-test.run=TestPassing", run.flag)
			require.True(t, passed, out)
			files, err := os.ReadDir(dir)
			require.NoError(t, err)
			names := map[string]bool{}
			for _, f := range files {
				names[strings.ToLower(f.Name())] = true
			}
			want += 4 * run.reports
			require.Len(t, names, want, run)
		}
	})

	t.Run("a relative folder is below the module's root", func(t *testing.T) {
		root := t.TempDir()
		require.NoError(t, os.WriteFile(filepath.Join(root, "go.mod"), nil, 0o644))
		for _, pkg := range []string{"a", "b"} {
			require.NoError(t, os.Mkdir(filepath.Join(root, pkg), 0o755))
			binary.Run(t, filepath.Join(root, pkg), []string{"RAGTEST_REPORT=out"}, "-test.run=TestHostile")
		}
		pages, _ := filepath.Glob(filepath.Join(root, "out", "*.html"))
		assert.Len(t, pages, 2)
	})

	t.Run("a report that cannot be written fails the test", func(t *testing.T) {
		file := filepath.Join(t.TempDir(), "file")
		require.NoError(t, os.WriteFile(file, nil, 0o644))
		out, passed := binary.Run(t, scenarios, []string{"RAGTEST_REPORT=" + file}, "-test.run=TestPassing")
		assert.False(t, passed)
		assert.Contains(t, out, "cannot write the report to RAGTEST_REPORT")
	})

	t.Run("a failure replaces the report of a pass, however the test ends", func(t *testing.T) {
		dir := t.TempDir()
		for _, c := range []struct{ end, want string }{
			{"", "1 gate passed"},
			{"refused", "Nothing like this"},
			{"fatal", "The test failed, though no gate did"},
			{"panic", "The test failed, though no gate did"},
		} {
			out, passed := binary.Run(t, scenarios, []string{"RAGTEST_REPORT=" + dir, "SCENARIO_END=" + c.end}, "-test.run=TestEnding")
			require.Equal(t, c.end == "", passed, out)
			assert.Equal(t, !passed, result(t, dir).TestFailed, c.end)
			assert.Contains(t, string(read(t, filepath.Join(dir, "*.md"))), c.want)
			assert.Contains(t, string(read(t, filepath.Join(dir, "*.html"))), c.want)
			assert.Contains(t, string(read(t, filepath.Join(dir, "*summary.json"))), `"run1"`)
		}
	})

	t.Run("errors fail the report when no gate ran", func(t *testing.T) {
		dir := t.TempDir()
		binary.Run(t, scenarios, []string{"RAGTEST_REPORT=" + dir}, "-test.run=TestBrokenChunker")
		gates := result(t, dir).Systems[0].Gates
		require.Len(t, gates, 1)
		assert.Equal(t, report.Failed, gates[0].Status)
	})

	t.Run("contexts without offsets are located", func(t *testing.T) {
		dir := t.TempDir()
		binary.Run(t, scenarios, []string{"RAGTEST_REPORT=" + dir}, "-test.run=TestHostile")
		passages := result(t, dir).Passages
		require.Len(t, passages, 2)
		assert.Zero(t, passages[0].Place)
		assert.Equal(t, report.Place{Doc: "<i>.md", Start: 1990, End: 1990 + len(passages[1].Text)}, passages[1].Place)
	})

	t.Run("GitHub Actions", func(t *testing.T) {
		root, err := filepath.Abs("..")
		require.NoError(t, err)
		summary := filepath.Join(t.TempDir(), "summary")
		env := []string{"GITHUB_ACTIONS=true", "GITHUB_WORKSPACE=" + root, "GITHUB_STEP_SUMMARY=" + summary}
		out, _ := binary.Run(t, scenarios, env, "-test.run=TestHandbook|TestPassing|TestHostile")

		marks := regexp.MustCompile(`(?m)^\s*::error file=(.*?),line=(\d+),title=.*?::Question (\S+):`).FindAllStringSubmatch(out, -1)
		require.NotEmpty(t, marks, out)
		for _, mark := range marks {
			require.Equal(t, "examples/quickstart/testdata/questions.yaml", mark[1])
			line, _ := strconv.Atoi(mark[2])
			assert.Equal(t, "- id: "+mark[3], strings.Split(string(read(t, "../"+mark[1])), "\n")[line-1])
		}
		assert.Regexp(t, `(?m)^\s*::error title=NoWarningSigns failed on <u>my system</u>::Question key`, out, "a pair from no file")
		assert.NotRegexp(t, `(?m)^\s*::error::|##\[|\x1b`, out)
		assert.Equal(t, 7, strings.Count(string(read(t, summary)), "\n## "), "six runs, and the update of a baseline")
	})

	t.Run("attributes", func(t *testing.T) {
		for mode, want := range map[string]string{
			"test2json": `ragtest.<u>my_system<_u>.failed_questions 1\n`,
			"true":      `ragtest.<u>my_system<_u> answer_similarity=[\d.]+ .* total_questions=1 wrong_refusal_rate=0\n`,
		} {
			out, _ := binary.Run(t, scenarios, nil, "-test.run=TestHostile", "-test.v="+mode)
			assert.Regexp(t, `=== ATTR +TestHostile `+want, out)
		}
		out, _ := binary.Run(t, scenarios, nil, "-test.run=TestTwice", "-test.v=test2json", "-test.count=2")
		assert.Equal(t, 2, strings.Count(out, " ragtest.mine.total_questions 2\n"), out)
		assert.Equal(t, 2, strings.Count(out, " ragtest.mine-2.total_questions 3\n"), out)
	})
}
