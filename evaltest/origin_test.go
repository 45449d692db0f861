package evaltest_test

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/eval/report"
)

func TestReportsPointAtTheFileThatAPairCameFrom(t *testing.T) {
	root := t.TempDir()
	t.Setenv("GITHUB_WORKSPACE", root)
	load := func(name, content string) []golden.Pair {
		path := filepath.Join(root, name)
		require.NoError(t, os.WriteFile(path, []byte(content), 0o600))
		return golden.Pairs(t, path)
	}
	full := load("full.csv", "question,answer\nWhere?,Here.\nWhen?,Now.\n")
	smoke := load("smoke.csv", "question,answer\nWhen?,Now.\nWhere?,Here.\n")

	for name, c := range map[string]struct {
		pairs []golden.Pair
		want  []string
	}{
		"read first": {full, []string{"full.csv:2", "full.csv:3"}},
		"read last":  {smoke, []string{"smoke.csv:2", "smoke.csv:3"}},
		"filtered":   {full[1:], []string{"full.csv:3"}},
		"mixed":      {[]golden.Pair{full[1], smoke[1]}, []string{"full.csv:3", "smoke.csv:3"}},
		"typed":      {[]golden.Pair{{Question: "When?", ExpectedAnswer: "Now."}}, []string{":0"}},
	} {
		dir := t.TempDir()
		t.Setenv("RAGTEST_REPORT", dir)
		t.Run(name, func(t *testing.T) {
			evaltest.Suite{Pairs: c.pairs, Judge: always(goodVerdict)}.Run(t, evaltest.SystemFunc(
				func(context.Context, string) (string, []string, error) { return "Now.", []string{"Now."}, nil }))
		})
		files, _ := filepath.Glob(filepath.Join(dir, "*.result.json"))
		require.Len(t, files, 1, name)
		data, err := os.ReadFile(files[0])
		require.NoError(t, err)
		r, err := report.Parse(data)
		require.NoError(t, err)
		var got []string
		for _, q := range r.Questions {
			got = append(got, fmt.Sprintf("%s:%d", q.File, q.Line))
		}
		assert.Equal(t, c.want, got, name)
	}
}
