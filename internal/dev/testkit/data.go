package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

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
