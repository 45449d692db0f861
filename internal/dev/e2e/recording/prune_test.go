package recording

import (
	"os"
	"path/filepath"
	"testing"
	"testing/fstest"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
)

func TestTwoTestsOfOneNameKeepTheirRecordings(t *testing.T) {
	c := newCheckout(t, testkit.Build(t, "./scenario/twins"))
	require.Equal(t, 2, c.calls())

	for _, env := range []string{"SKIP_EXTERNAL=", "SKIP_EXTERNAL=1"} {
		output := c.with("RAGTEST_MODE=prune", env).Pass("-test.v")
		assert.Regexp(t, `not pruned: \S*external_test.go and \S*internal_test.go both declare TestFerries`, output)
		assert.Len(t, c.recordings(), 2)
	}
}

func TestTwoPackagesThatMoveToOneFolderKeepTheirRecordings(t *testing.T) {
	module := newCheckout(t, testkit.Build(t, "./scenario")).with("QUESTIONS=2", "SYSTEMS=1")
	require.Equal(t, 2, module.calls())
	bot := module.with("CHDIR=..", "RAGTEST_MODE=prune", "QUESTIONS=1")
	bot.Dir = filepath.Join(module.Dir, "bot")
	require.NoError(t, os.CopyFS(module.Dir, fstest.MapFS{
		"go.mod":               {},
		"bot/bot.go":           {},
		"search/ferry_test.go": {Data: []byte("package search\n\nfunc TestFerries(t *testing.T) {}\n")},
	}))
	assert.Contains(t, bot.Pass("-test.v"), "both declare TestFerries")
	assert.Len(t, module.recordings(), 2)

	require.NoError(t, os.RemoveAll(filepath.Join(module.Dir, "search")))
	bot.Pass()
	assert.Len(t, module.recordings(), 1)
}

func TestABenchmarkKeepsItsRecordings(t *testing.T) {
	c := newCheckout(t, testkit.Build(t, "./scenario/twins"))
	require.Equal(t, 3, c.calls("-test.run=^$", "-test.bench=.", "-test.benchtime=3x"))
	c.with("RAGTEST_MODE=prune").Pass("-test.run=^$", "-test.bench=.", "-test.benchtime=1x")
	c.with("RAGTEST_MODE=replay").Pass("-test.run=^$", "-test.bench=.", "-test.benchtime=3x")
}
