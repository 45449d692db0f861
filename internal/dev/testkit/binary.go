// Package testkit holds what the project's own tests share.
package testkit

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/internal/base/gotest"
)

// Binary is a compiled test binary, for checks on exit status, flags and
// whole processes.
type Binary string

// Build compiles the tests of pkg with the scenario build tag. Linking takes
// seconds, so share the result among subtests. It skips the test under -race,
// since the detector does not look into the binary.
func Build(t testing.TB, pkg string) Binary {
	t.Helper()
	SkipUnderRace(t)
	gotest.Uncache() // Go's test cache cannot see that the built code has changed
	path := filepath.Join(t.TempDir(), "scenario.test.exe")
	cmd := exec.Command("go", "test", "-c", "-vet=off", "-ldflags=-s -w", "-tags=scenario", "-o", path, pkg)
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("building %s: %v\n%s", pkg, err, out)
	}
	return Binary(path)
}

// Command prepares a run in dir, with env as its only ragtest settings.
func (b Binary) Command(dir string, env []string, args ...string) *exec.Cmd {
	cmd := exec.Command(string(b), args...)
	cmd.Dir = dir
	cmd.Env = append(CleanEnv(), env...)
	return cmd
}

// Run runs the binary, and returns its output and whether it exited with 0.
func (b Binary) Run(t testing.TB, dir string, env []string, args ...string) (output string, passed bool) {
	t.Helper()
	out, err := b.Command(dir, env, args...).CombinedOutput()
	if exit := new(exec.ExitError); err != nil && !errors.As(err, &exit) {
		t.Fatal(err)
	}
	return string(out), err == nil
}

// CleanEnv returns the environment without the variables that steer ragtest.
func CleanEnv() []string { return slices.DeleteFunc(os.Environ(), steers) }

// Main runs a package's tests without the variables that steer ragtest, so
// that a developer's own key or RAGTEST_UPDATE=1 cannot change what they check.
func Main(m *testing.M) {
	for _, entry := range os.Environ() {
		if name, _, _ := strings.Cut(entry, "="); steers(entry) {
			_ = os.Unsetenv(name)
		}
	}
	m.Run()
}

func steers(entry string) bool {
	return !strings.HasPrefix(entry, "RAGTEST_DATA=") && slices.ContainsFunc(
		[]string{"RAGTEST_", "OPENAI_", "AZURE_OPENAI_", "GITHUB_"},
		func(prefix string) bool { return strings.HasPrefix(entry, prefix) })
}

// Checkout is a user's package: a folder, in no module and no repository, where
// a [Binary] runs and keeps its recordings and baselines.
type Checkout struct {
	T      testing.TB
	Dir    string
	binary Binary
	env    []string
}

// Checkout returns an empty folder for b.
func (b Binary) Checkout(t testing.TB) Checkout { return Checkout{T: t, Dir: t.TempDir(), binary: b} }

// With returns the same folder with more variables set for its runs.
func (c Checkout) With(env ...string) Checkout {
	c.env = slices.Concat(c.env, env)
	return c
}

// Command prepares a run, for a test that must kill or measure the process.
func (c Checkout) Command(args ...string) *exec.Cmd { return c.binary.Command(c.Dir, c.env, args...) }

// Run returns the output of a run, and whether it exited with 0.
func (c Checkout) Run(args ...string) (output string, passed bool) {
	c.T.Helper()
	return c.binary.Run(c.T, c.Dir, c.env, args...)
}

// Pass returns the output of a run that must exit with 0.
func (c Checkout) Pass(args ...string) string {
	c.T.Helper()
	output, passed := c.Run(args...)
	if !passed {
		c.T.Fatalf("the run failed:\n%s", output)
	}
	return output
}

// Fail returns the output of a run that must not exit with 0.
func (c Checkout) Fail(args ...string) string {
	c.T.Helper()
	output, passed := c.Run(args...)
	if passed {
		c.T.Fatalf("the run passed, and should have failed:\n%s", output)
	}
	return output
}
