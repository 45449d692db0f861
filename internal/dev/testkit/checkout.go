package testkit

import (
	"os/exec"
	"slices"
	"testing"
)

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
