package testkit

import (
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
