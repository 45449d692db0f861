package origin_test

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/load/origin"
)

func where(id, question string) string {
	if path, line, ok := origin.Lookup(id, question); ok {
		return fmt.Sprint(path, ":", line)
	}
	return "nowhere"
}

func TestLookupTellsFilesApart(t *testing.T) {
	for _, question := range []string{"When?", "q"} { // Go shares the memory of one-byte strings where it can
		dir := t.TempDir()
		t.Chdir(dir)
		id := dir // the table outlives a test
		first := origin.In("first.csv").Record(id, question, 2, origin.Notes{})
		assert.Equal(t, filepath.Join(dir, "first.csv:2"), where(id, strings.Clone(question)))

		second := origin.In("second.csv").Record(id, question, 7, origin.Notes{})
		again := origin.In("first.csv").Record(id, question, 3, origin.Notes{})
		t.Chdir(t.TempDir())
		assert.Equal(t, []string{question, question}, []string{first, second})
		assert.Equal(t, filepath.Join(dir, "second.csv:7"), where(id, second))
		assert.Equal(t, filepath.Join(dir, "first.csv:3"), where(id, first), "the file has changed")
		assert.Equal(t, filepath.Join(dir, "first.csv:3"), where(id, again))
		assert.Equal(t, "nowhere", where(id, question), "either file could be the wrong one")
	}
}

func TestTheIDAndTheQuestionDoNotRunTogether(t *testing.T) {
	origin.In("q.csv").Record("a", "bc", 2, origin.Notes{})
	assert.Equal(t, "nowhere", where("ab", "c"))
}
