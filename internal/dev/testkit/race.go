package testkit

import (
	"runtime/debug"
	"slices"
	"testing"
)

// SkipUnderRace skips a simulation or a measurement when the race detector is
// on, which makes it many times slower. Never call it in a test of concurrency.
func SkipUnderRace(t testing.TB) {
	t.Helper()
	if info, ok := debug.ReadBuildInfo(); ok && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"}) {
		t.Skip("a simulation or a measurement, which runs without -race")
	}
}
