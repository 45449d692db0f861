package benchmarks

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/golden"
)

func publicFolder(t testing.TB, name string) string {
	t.Helper()
	dir := os.Getenv("RAGTEST_DATA")
	if dir == "" {
		t.Skip("set RAGTEST_DATA to the folder of public data sets; see docs/benchmarks.md")
	}
	return filepath.Join(dir, name)
}

// publicSet returns a suite with no judge, so it measures evidence alone.
func publicSet(t testing.TB, name string) evaltest.Suite {
	t.Helper()
	dir := publicFolder(t, name)
	return evaltest.Suite{
		Pairs: golden.Pairs(t, filepath.Join(dir, "questions.jsonl")),
		Docs:  golden.Docs(t, filepath.Join(dir, "corpus")),
	}
}

func percent(t testing.TB, result *evaltest.Result, metric evaltest.Metric) float64 {
	t.Helper()
	score, ok := result.Score(metric)
	if !ok {
		t.Fatalf("%s was not measured", metric)
	}
	return 100 * score
}
