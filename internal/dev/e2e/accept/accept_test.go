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

var printed = regexp.MustCompile(`(?:To accept the change:|If that is intended, run:)\s+(.*)`)

func TestThePrintedCommandAcceptsWhatFailed(t *testing.T) {
	if _, err := exec.LookPath("sh"); err != nil {
		t.Skip("there is no shell to paste into")
	}
	binary := testkit.Build(t, "./scenario")
	for _, tc := range []struct {
		name      string
		flags     []string
		rewritten []string
		passing   string // the tests that must pass afterwards; "" for all
	}{
		{"the whole package", nil, []string{"after.golden", "before.golden", "nested.json", "quality.json"}, ""},
		{"tests that did not run are left alone", []string{"-test.run=Quality|Snapshot|it's", "-test.skip=Before"}, []string{"after.golden", "quality.json"}, "Quality|After"},
		{"and those after a fast failure", []string{"-test.failfast"}, []string{"before.golden"}, "Before"},
		{"one question", []string{"-test.run=^TestQuality$/^.*$/^q0$"}, []string{"quality.json"}, "Quality"},
	} {
		t.Run(tc.name, func(t *testing.T) {
			c := binary.Checkout(t)
			env := []string{"SCENARIO_DIR=" + c.Dir, "SCENARIO_CHANGED=1"}
			shell := func(command string) {
				cmd := exec.Command("sh", "-c", command)
				cmd.Env = append(testkit.CleanEnv(), env...)
				out, err := cmd.CombinedOutput()
				require.NoError(t, err, "%s\n%s", command, out)
			}
			c.With(env[0], "RAGTEST_UPDATE=1").Pass()
			before := contents(t, c.Dir)

			commands := map[string]bool{}
			for _, match := range printed.FindAllStringSubmatch(c.With(env...).Fail(tc.flags...), -1) {
				commands[match[1]] = true
			}
			require.Len(t, commands, 1, "every failure prints the same")
			shell(slices.Collect(maps.Keys(commands))[0])

			after := contents(t, c.Dir)
			maps.DeleteFunc(after, func(name, content string) bool { return content == before[name] })
			assert.Equal(t, tc.rewritten, slices.Sorted(maps.Keys(after)))
			if tc.passing != "" {
				c.With(env...).Pass("-test.run=" + tc.passing)
				return
			}
			shell("go test -tags scenario ./scenario")
			c.With(env...).With("RAGTEST_UPDATE=1").Pass()
			assert.NotEqual(t, before["steady.json"], contents(t, c.Dir)["steady.json"], "a full update rewrites it, so it was spared")
		})
	}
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
