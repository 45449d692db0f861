package compat_test

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
)

// With no key and no base URL, a request that has no recording fails.
func TestMain(m *testing.M) { testkit.Main(m) }

// inCopyOf runs t in a copy of a release's folder, which -update then cannot
// rewrite, and fails t if any file of the copy changes.
func inCopyOf(t *testing.T, release string) {
	t.Helper()
	dir := t.TempDir()
	require.NoError(t, os.CopyFS(dir, os.DirFS(filepath.Join("testdata", release))))
	before := testkit.Files(t, dir)
	t.Chdir(dir)
	t.Cleanup(func() { assert.Equal(t, before, testkit.Files(t, dir), "the run changed its files") })
}
