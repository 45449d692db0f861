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
// overlap, on one goroutine, and fails unless ragtest is ten times as fast.
//
// The two take turns, and each is credited with its best time on each document.
// A busy machine only ever adds time, and a long call is the likelier to be
// interrupted, so load cannot make it fail.
func BenchmarkRecursive(b *testing.B) {
	docs := corpus(b, "chroma")
	recursive := strategies.Recursive{Size: 800}
	peer := textsplitter.NewRecursiveCharacter(textsplitter.WithChunkSize(800), textsplitter.WithChunkOverlap(0))

	ours, theirs := bestTimes{}, bestTimes{}
	for b.Loop() {
		for range 20 {
			ours.turn(b, docs, func(doc strategies.Document) error {
				_, err := recursive.Chunk(b.Context(), doc)
				return err
			})
			theirs.turn(b, docs, func(doc strategies.Document) error {
				_, err := peer.SplitText(doc.Text)
				return err
			})
		}
	}
	times := ours.megabytesPerSecond(docs) / theirs.megabytesPerSecond(docs)
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(ours.megabytesPerSecond(docs), "ragtest-MB/s")
	b.ReportMetric(theirs.megabytesPerSecond(docs), "langchaingo-MB/s")
	b.ReportMetric(times, "times-faster")
	if times < 10 {
		b.Errorf("Recursive is %.1f times as fast as langchaingo; want 10", times)
	}
}

// bestTimes is the shortest time taken on each document, by ID.
type bestTimes map[string]time.Duration

// turn splits all of docs, again and again, for a twentieth of a second.
func (best bestTimes) turn(b *testing.B, docs []strategies.Document, split func(strategies.Document) error) {
	for began := time.Now(); time.Since(began) < 50*time.Millisecond; {
		for _, doc := range docs {
			start := time.Now()
			err := split(doc)
			took := time.Since(start)
			require.NoError(b, err)
			if before, ok := best[doc.ID]; !ok || took < before {
				best[doc.ID] = took
			}
		}
	}
}

func (best bestTimes) megabytesPerSecond(docs []strategies.Document) float64 {
	var megabytes, seconds float64
	for _, doc := range docs {
		megabytes += float64(len(doc.Text)) / 1e6
		seconds += best[doc.ID].Seconds()
	}
	return megabytes / seconds
}
