package peers_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/textsplitter"

	"github.com/ragtest/ragtest/strategies"
)

// corpus reads the documents of a public data set.
func corpus(t testing.TB, set string) []strategies.Document {
	dir := os.Getenv("RAGTEST_DATA")
	if dir == "" {
		t.Skip("set RAGTEST_DATA to the folder of public data sets")
	}
	files, err := filepath.Glob(filepath.Join(dir, set, "corpus", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	var docs []strategies.Document
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		docs = append(docs, strategies.Document{ID: filepath.Base(file), Text: string(data)})
	}
	return docs
}

// BenchmarkRecursive splits the Chroma corpora at 800 code points with no
// overlap, on one goroutine. The two take turns, so that they meet the same
// machine, and each figure is from the median pass.
func BenchmarkRecursive(b *testing.B) {
	docs := corpus(b, "chroma")
	ours := strategies.Recursive{Size: 800}
	theirs := textsplitter.NewRecursiveCharacter(textsplitter.WithChunkSize(800), textsplitter.WithChunkOverlap(0))

	pass := func(split func(strategies.Document) error) time.Duration {
		start := time.Now()
		for _, doc := range docs {
			if err := split(doc); err != nil {
				b.Fatal(err)
			}
		}
		return time.Since(start)
	}
	var ourTimes, theirTimes []time.Duration
	for b.Loop() {
		ourTimes = append(ourTimes, pass(func(doc strategies.Document) error {
			_, err := ours.Chunk(b.Context(), doc)
			return err
		}))
		theirTimes = append(theirTimes, pass(func(doc strategies.Document) error {
			_, err := theirs.SplitText(doc.Text)
			return err
		}))
	}

	megabytes := 0.0
	for _, doc := range docs {
		megabytes += float64(len(doc.Text)) / 1e6
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(megabytes/median(ourTimes), "ragtest-MB/s")
	b.ReportMetric(megabytes/median(theirTimes), "langchaingo-MB/s")
	b.ReportMetric(median(theirTimes)/median(ourTimes), "times-faster")
}

func median(times []time.Duration) (seconds float64) {
	slices.Sort(times)
	return times[len(times)/2].Seconds()
}
