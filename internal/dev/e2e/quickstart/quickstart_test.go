// Package quickstart holds the output of examples/quickstart to what a newcomer
// is promised: one screen, a comparison that differs, and a way on.
package quickstart

import (
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
)

const root = "../../../.."

func TestFirstRun(t *testing.T) {
	const example = root + "/examples/quickstart"
	out, passed := testkit.Build(t, example).Run(t, example, []string{"RAGTEST_STRICT=1"}, "-test.v")
	require.True(t, passed, out)
	t.Log(out)

	assert.LessOrEqual(t, strings.Count(out, "\n")+1, 60, "lines, with the one that go test adds")

	rows := table(t, out)
	var chunkers []string
	for _, r := range rows {
		chunkers = append(chunkers, r.chunker())
	}
	assert.ElementsMatch(t, []string{"fixed", "recursive", "sentence", "markdown", "semantic"}, chunkers)
	for _, metric := range []string{"relevance", "similarity", "faithfulness", "hallucination"} {
		assert.NotEqual(t, rows[0].score(t, metric), rows[len(rows)-1].score(t, metric), metric)
	}

	assert.Contains(t, out, "Best: "+rows[0].chunker())
	for _, rival := range rows[1:] {
		assert.Equal(t, "worse", rival["standing"], rival["candidate"])
		assert.Greater(t, rows[0].score(t, "recall"), rival.score(t, "recall")+0.1, "the lead comes from retrieval")
	}
	assert.Contains(t, out, "Why not "+rows[1].chunker())
	assert.Contains(t, out, "headings:", "the example shows the reason that doc.go gives")

	_, next, found := strings.Cut(out, "Where to go next")
	require.True(t, found)
	paths := regexp.MustCompile(`(examples|docs)/\S+`).FindAllString(next, -1)
	require.NotEmpty(t, paths)
	for _, path := range paths {
		_, err := os.Stat(filepath.Join(root, path))
		assert.NoError(t, err)
	}
}

// row is a candidate's cells, by the title of their column.
type row map[string]string

func (r row) score(t *testing.T, column string) float64 {
	t.Helper()
	score, err := strconv.ParseFloat(r[column], 64)
	require.NoError(t, err, column)
	return score
}

func (r row) chunker() string {
	name, _, _ := strings.Cut(r["candidate"], ",")
	return name
}

func table(t *testing.T, out string) (rows []row) {
	t.Helper()
	lines := regexp.MustCompile(`(?m)^ *(#|\d+)  .*`).FindAllString(out, -1)
	require.Len(t, lines, 6, "a header and five rows")
	cells := func(line string) []string { return regexp.MustCompile(`  +`).Split(strings.TrimSpace(line), -1) }
	titles := cells(lines[0])
	for _, line := range lines[1:] {
		require.Len(t, cells(line), len(titles))
		r := row{}
		for i, cell := range cells(line) {
			r[titles[i]] = cell
		}
		rows = append(rows, r)
	}
	return rows
}
