package peers_test

import (
	"os"
	"path/filepath"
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
// overlap, on one goroutine. The two take turns of equal length, so that a busy
// machine slows both alike.
func BenchmarkRecursive(b *testing.B) {
	docs := corpus(b, "chroma")
	recursive := strategies.Recursive{Size: 800}
	peer := textsplitter.NewRecursiveCharacter(textsplitter.WithChunkSize(800), textsplitter.WithChunkOverlap(0))

	var ours, theirs speed
	for b.Loop() {
		ours.turn(b, docs, func(doc strategies.Document) error {
			_, err := recursive.Chunk(b.Context(), doc)
			return err
		})
		theirs.turn(b, docs, func(doc strategies.Document) error {
			_, err := peer.SplitText(doc.Text)
			return err
		})
	}
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.megabytesPerSecond(), "ragtest-MB/s")
	b.ReportMetric(theirs.megabytesPerSecond(), "langchaingo-MB/s")
	b.ReportMetric(ours.megabytesPerSecond()/theirs.megabytesPerSecond(), "times-faster")
}

type speed struct {
	bytes int
	time  time.Duration
}

// turn splits all of docs, again and again, for a tenth of a second.
func (s *speed) turn(b *testing.B, docs []strategies.Document, split func(strategies.Document) error) {
	start := time.Now()
	for time.Since(start) < 100*time.Millisecond {
		for _, doc := range docs {
			if err := split(doc); err != nil {
				b.Fatal(err)
			}
			s.bytes += len(doc.Text)
		}
	}
	s.time += time.Since(start)
}

func (s *speed) megabytesPerSecond() float64 { return float64(s.bytes) / 1e6 / s.time.Seconds() }
