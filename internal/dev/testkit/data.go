package testkit

import (
	"os"
	"path/filepath"
	"testing"
)

// Data returns a path below RAGTEST_DATA, the folder of public data sets, and
// skips the test if that is unset.
func Data(t testing.TB, elem ...string) string {
	t.Helper()
	dir := os.Getenv("RAGTEST_DATA")
	if dir == "" {
		t.Skip("set RAGTEST_DATA to the folder of public data sets; see docs/benchmarks.md")
	}
	return filepath.Join(append([]string{dir}, elem...)...)
}
