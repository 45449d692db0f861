package evidence_test

import (
	"fmt"
	"math/rand/v2"
	"runtime"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// BenchmarkLargeCorpus resolves 10,000 quotes in 100 MB, then measures and
// diagnoses five passages for each, as one system's run does.
func BenchmarkLargeCorpus(b *testing.B) {
	random := rand.New(rand.NewPCG(1, 1))
	words := make([]string, 30_000)
	for i := range words {
		for range 2 + random.IntN(7) {
			words[i] += string("eeeettaaooiinnsshrdlcumwfgypb"[random.IntN(29)])
		}
	}
	frequency := rand.NewZipf(random, 1.1, 2, uint64(len(words)-1))
	docs := make([]strategies.Document, 1000)
	for i := range docs {
		var text strings.Builder
		for text.Len() < 100_000 {
			text.WriteString(words[frequency.Uint64()] + " ")
		}
		docs[i] = strategies.Document{ID: fmt.Sprint(i), Text: text.String()}
	}

	offsets := func(p strategies.Chunk) strategies.Chunk { return p }
	plain := func(p strategies.Chunk) strategies.Chunk { return strategies.Chunk{Text: p.Text} }
	headed := func(p strategies.Chunk) strategies.Chunk {
		return strategies.Chunk{Text: "Handbook > Part 1\n\n" + p.Text}
	}
	foreign := func(p strategies.Chunk) strategies.Chunk {
		return strategies.Chunk{Text: strings.ReplaceAll(p.Text, "e", "u")}
	}
	for _, bc := range []struct {
		name     string
		docs     []strategies.Document
		quoteLen int
		anchored bool
		form     func(strategies.Chunk) strategies.Chunk
	}{
		{"all offsets given", docs, 120, true, offsets},
		{"bare quotes", docs, 120, false, offsets},
		{"bare quotes and strings", docs, 120, false, plain},
		{"bare quotes and headings", docs, 120, false, headed},
		{"bare words and headings", docs, 4, false, headed},
		{"strings from elsewhere", docs, 120, false, foreign},
		{"no documents", nil, 120, false, headed},
	} {
		b.Run(bc.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(2, 2))
			quotes, retrieved := make([]golden.Evidence, 10_000), make([][]strategies.Chunk, 10_000)
			for i := range quotes {
				doc, at := docs[random.IntN(len(docs))], 1000+random.IntN(90_000)
				p := stretch(doc, at, bc.quoteLen, true)
				if quotes[i].Text = p.Text; bc.anchored {
					quotes[i].Doc, quotes[i].Start = p.Doc, &p.Start
				}
				for range 5 {
					retrieved[i] = append(retrieved[i], bc.form(stretch(doc, at-random.IntN(800), 800, true)))
					doc = docs[random.IntN(len(docs))]
				}
			}
			before := liveHeap()
			var corpus *evidence.Corpus
			for b.Loop() {
				corpus = evidence.NewCorpus(bc.docs)
				for i := range quotes {
					target, err := corpus.Resolve(quotes[i : i+1])
					require.NoError(b, err)
					corpus.Measure(target, retrieved[i])
					corpus.Diagnose(target, retrieved[i], nil, nil)
				}
			}
			b.ReportMetric(max(liveHeap()-before, 0)/1e6, "MB-kept")
			runtime.KeepAlive([]any{corpus, quotes, retrieved})
		})
	}
}

func liveHeap() float64 {
	runtime.GC()
	var m runtime.MemStats
	runtime.ReadMemStats(&m)
	return float64(m.HeapAlloc)
}

// BenchmarkManyDocuments ties ten contexts to documents that all have the same file name.
func BenchmarkManyDocuments(b *testing.B) {
	for _, size := range []int{5000, 50_000} {
		random := rand.New(rand.NewPCG(3, 3))
		docs := make([]strategies.Document, size)
		for i := range docs {
			docs[i] = strategies.Document{ID: fmt.Sprintf("site/%d/index.md", i), Text: prose(random, 500) + footer}
		}
		corpus := evidence.NewCorpus(docs)
		for _, bc := range []struct {
			name    string
			context func(strategies.Document) strategies.Chunk
		}{
			{"IDs", func(d strategies.Document) strategies.Chunk { return strategies.Chunk{Doc: d.ID} }},
			{"longer paths", func(d strategies.Document) strategies.Chunk { return strategies.Chunk{Doc: "/srv/" + d.ID} }},
			{"file names", func(d strategies.Document) strategies.Chunk { return strategies.Chunk{Doc: "index.md", Text: d.Text} }},
			{"strings", func(d strategies.Document) strategies.Chunk { return strategies.Chunk{Text: d.Text} }},
			{"headings", func(d strategies.Document) strategies.Chunk { return strategies.Chunk{Text: "Help\n" + d.Text} }},
			{"footers", func(strategies.Document) strategies.Chunk { return strategies.Chunk{Text: footer} }},
		} {
			b.Run(fmt.Sprint(size, " ", bc.name), func(b *testing.B) {
				var contexts []strategies.Chunk
				for _, doc := range docs[:10] {
					contexts = append(contexts, bc.context(doc))
				}
				sources := map[string]int{docs[3].ID: 1}
				_, err := corpus.Documents(contexts, sources) // builds the indexes
				for b.Loop() {
					_, err = corpus.Documents(contexts, sources)
				}
				require.NoError(b, err)
			})
		}
		b.Run(fmt.Sprint(size, " wrong sources"), func(b *testing.B) {
			for b.Loop() {
				require.Error(b, corpus.CheckSources(map[string]int{"gone": 1, "lost": 2}))
			}
		})
	}
}
