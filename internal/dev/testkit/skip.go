package testkit

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"testing"
)

// SkipUnderRace skips a slow test that gives the race detector nothing new to
// see, such as a simulation. Never call it in a test of concurrency.
func SkipUnderRace(t testing.TB) {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("this slow test runs only without -race")
	}
}

// Data returns a path below RAGTEST_DATA, the folder of public data sets. It
// skips the test if that is unset, and under -race.
func Data(t testing.TB, elem ...string) string {
	t.Helper()
	SkipUnderRace(t)
	dir := os.Getenv("RAGTEST_DATA")
	if dir == "" {
		t.Skip("set RAGTEST_DATA to the folder of public data sets; see docs/benchmarks.md")
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}
