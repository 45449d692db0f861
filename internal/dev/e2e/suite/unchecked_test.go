package suite

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
)

func filteredGates(t *testing.T, c testkit.Checkout) {
	const leftOut = "the filter left out prod"
	assert.Contains(t, c.Fail("-test.run=TestCandidate/new"), leftOut)
	assert.Contains(t, c.With("GATE=Tagged").Fail("-test.run=TestCandidate/new/^a$"), leftOut, "neither gate checks anything")
	assert.Contains(t, c.With("GATE=NoWarningSigns").Pass("-test.run=TestCandidate/new", "-test.v"), leftOut)
	c.With("RAGTEST_STRICT=1").Pass("-test.run=TestCandidate")

	assert.Contains(t, c.With("GATE=Phrases", "PHRASE=absent").Pass("-test.run=TestAlone//^a_b$", "-test.v"), "not checked, because the filter left out")

	for _, gate := range []string{"GATE=Tagged", "GATE=Recall", "GATE=TaggedRecall"} {
		c := c.With(gate, "SCENARIO=wrong")
		c.Fail("-test.run=TestAlone")
		assert.Contains(t, c.Pass("-test.run=TestAlone//^a$", "-test.v"), "not checked, because the filter left out")
	}
}

// unchecked covers the passes that check nothing: each says so everywhere, and fails under RAGTEST_STRICT.
func unchecked(t *testing.T, c testkit.Checkout) {
	c.With("GATE=NoRegression", "RAGTEST_UPDATE=1").Pass("-test.run=TestAlone")
	path, good := filepath.Join(c.Dir, "baseline.json"), testkit.Files(t, c.Dir)["baseline.json"]
	assert.Contains(t, published(t, c.With("GATE=NoRegression", "RAGTEST_STRICT=1"), "TestAlone")[".md"], "## ✅")

	const fell = "overall: 9.00 → 0.00"
	for _, run := range []struct{ env, filter, want string }{
		{"GATE=NoRegression SCENARIO=wrong RAGTEST_UPDATE=1", "TestAlone", fell},
		{"GATE=NoRegression SCENARIO=wrong RAGTEST_SHARD=1/2", "TestAlone", fell},
		{"GATE=NoRegression", "TestAlone//^a$", "on the 7 questions that the -run or -skip filter left out"},
		{"SCENARIO=wrong", "TestAlone", "no gate saw it before its test ended. Warning signs: context"},
		{"SCENARIO=wrong", "TestCompare/two", "on one: the -run or -skip filter left it out"},
		{"GATE=Itself", "TestAlone", "its gates had nothing to check"},
		{"", "TestCompare", "on two/x: no gate saw it"},
	} {
		require.NoError(t, os.WriteFile(path, []byte(good), 0o600))
		c := c.With(strings.Fields(run.env)...)
		assert.Contains(t, c.With("RAGTEST_STRICT=1").Fail("-test.run="+run.filter), "RAGTEST_STRICT is set", run)
		assert.Equal(t, good, testkit.Files(t, c.Dir)["baseline.json"], run)

		outputs := published(t, c, run.filter)
		assert.Contains(t, outputs["annotations"], "::warning title=", run)
		assert.Contains(t, outputs["summary"], "## ⚠️", run)
		for _, name := range []string{"annotations", "summary", ".md", ".html", ".json"} {
			assert.Contains(t, outputs[name], "Nothing was checked", "%v: %s", run, name)
			assert.Contains(t, outputs[name], run.want, "%v: %s", run, name)
		}
	}
	const phrase = `No gate checked "must_contain"`
	assert.Contains(t, c.With("GATE=Recall", "PHRASE=absent", "RAGTEST_STRICT=1").Fail("-test.run=TestAlone"), phrase)
	assert.Contains(t, published(t, c.With("GATE=Recall", "PHRASE=absent"), "TestAlone")["annotations"], phrase)
	assert.Regexp(t, `"limits": \[\s+"phrase_match"\s+\]`, published(t, c.With("GATE=Phrases", "PHRASE=right", "RAGTEST_STRICT=1"), "TestAlone")[".json"])
	assert.Contains(t, c.With("RAGTEST_STRICT=always").Fail("-test.run=TestAlone"), `RAGTEST_STRICT is "always"`)
}

// published returns all that a passing run writes under GitHub Actions, the reports by their extension.
func published(t *testing.T, c testkit.Checkout, filter string) map[string]string {
	t.Helper()
	dir := t.TempDir()
	c = c.With("GITHUB_ACTIONS=true", "GITHUB_STEP_SUMMARY="+filepath.Join(dir, "summary"), "RAGTEST_REPORT="+dir)
	outputs := map[string]string{"annotations": c.Pass("-test.run=" + filter)}
	for name, content := range testkit.Files(t, dir) {
		outputs[name[max(strings.LastIndex(name, "."), 0):]] += content
	}
	return outputs
}
