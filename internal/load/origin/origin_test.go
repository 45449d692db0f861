package origin_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/load/origin"
)

func TestLookupGivesTheLastPlaceRead(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(dir)
	origin.In("old.csv").Record("a", "bc", 2)
	origin.In("new.csv").Record("a", "bc", 7)
	t.Chdir(t.TempDir())

	path, line, ok := origin.Lookup("a", "bc")
	assert.True(t, ok)
	assert.Equal(t, filepath.Join(dir, "new.csv"), path)
	assert.Equal(t, 7, line)

	_, _, ok = origin.Lookup("ab", "c")
	assert.False(t, ok, "the ID and the question must not run together")
}
