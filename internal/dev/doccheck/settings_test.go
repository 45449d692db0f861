package doccheck

import (
	"maps"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSettingsListsTheVariablesThatAreRead(t *testing.T) {
	// In Go, a string that is just the name. In a script, an expansion.
	read := map[string]bool{}
	for path, source := range files(t, ".go") {
		if !strings.HasSuffix(path, "_test.go") {
			addMatches(read, `"(RAGTEST_[A-Z0-9_]+)"`, source)
		}
	}
	for _, script := range filesIn(t, filepath.Join(root, ".ci"), ".sh") {
		addMatches(read, `\$\{?(RAGTEST_[A-Z0-9_]+)`, script)
	}
	require.NotEmpty(t, read)

	// A mention will not do: each needs a row of its own.
	listed := map[string]bool{}
	addMatches(listed, "(?m)^\\| `(RAGTEST_[A-Z0-9_]+)` \\|", files(t, ".md")[filepath.Join(root, "docs", "settings.md")])
	assert.Equal(t, slices.Sorted(maps.Keys(read)), slices.Sorted(maps.Keys(listed)),
		"the variables that the code reads, and the rows of docs/settings.md")
}

// addMatches adds the pattern's first group, wherever it matches, to a set.
func addMatches(set map[string]bool, pattern, text string) {
	for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(text, -1) {
		set[match[1]] = true
	}
}
