// Package accept pastes the commands that failures print into a shell.
package accept

import (
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
)

var printed = regexp.MustCompile(`To accept the change: (.*)`)

func TestThePrintedCommandAcceptsTheSnapshotsToo(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell to paste into")
	}
	dir := t.TempDir()
	shell := func(command string, env ...string) (output string, passed bool) {
		cmd := exec.Command("sh", "-c", command)
		cmd.Env = slices.Concat(testkit.CleanEnv(), env, []string{"SCENARIO_DIR=" + dir})
		out, err := cmd.CombinedOutput()
		return string(out), err == nil
	}
	const all, changed = "go test -count=1 -tags scenario ./scenario", "SCENARIO_CHANGED=1"
	mustPass := func(command string, env ...string) {
		out, passed := shell(command, env...)
		require.True(t, passed, "%s\n%s", command, out)
	}
	mustPass(all, "RAGTEST_UPDATE=1")
	before := contents(t, dir)

	out, _ := shell(all, changed)
	command := printed.FindStringSubmatch(out)
	require.NotNil(t, command, out)
	mustPass(command[1], changed)
	after := contents(t, dir)
	maps.DeleteFunc(after, func(name, content string) bool { return content == before[name] })
	assert.Equal(t, []string{"after.golden", "before.golden", "quality.json"}, slices.Sorted(maps.Keys(after)))
	mustPass(all, changed)

	mustPass(all, changed, "RAGTEST_UPDATE=1")
	assert.NotEqual(t, before["steady.json"], contents(t, dir)["steady.json"], "a full update rewrites it, so it was spared")
}

func contents(t *testing.T, dir string) map[string]string {
	t.Helper()
	paths, _ := filepath.Glob(filepath.Join(dir, "[a-z]*"))
	byName := map[string]string{}
	for _, path := range paths {
		data, err := os.ReadFile(path)
		require.NoError(t, err)
		byName[filepath.Base(path)] = string(data)
	}
	return byName
}
