package benchmarks

import (
	"flag"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/evaltest/tune"
	"github.com/ragtest/ragtest/strategies"
)

const (
	kilobyte = 1000
	megabyte = 1000 * kilobyte
)

var corpus = flag.String("corpus", "", "run TestScale on 100 MB of articles, books, notes or repeated")

// TestScale is a test only because Compare needs a *testing.T. It prints its
// time and memory and never fails on them. Without -corpus it runs in miniature.
func TestScale(t *testing.T) {
	const size, questions = 100 * megabyte, 10_000
	var suite evaltest.Suite
	floor := evaltest.AtLeast(evaltest.EvidenceRecall, 0.7)
	switch *corpus {
	case "":
		suite = generated(100*kilobyte, 20*kilobyte, 20)
	case "articles":
		suite = generated(size, 50*kilobyte, questions)
	case "books":
		suite = generated(size, 50*megabyte, questions)
	case "notes":
		suite = generated(size, 400, questions)
	case "repeated":
		suite, floor = repeated(t, size, questions), evaltest.AtLeast(evaltest.EvidenceRecall, 0.01)
	default:
		t.Fatalf("-corpus is %q; want articles, books, notes or repeated", *corpus)
	}

	start := time.Now()
	results := suite.Compare(t, map[string]evaltest.System{
		"fixed":     suite.Pipeline(strategies.Fixed{}),
		"recursive": suite.Pipeline(strategies.Recursive{}),
		"sentence":  suite.Pipeline(strategies.Sentence{}),
		"markdown":  suite.Pipeline(strategies.Markdown{}),
		"semantic":  suite.Pipeline(strategies.Semantic{}),
	})
	fmt.Printf("%d documents, %d questions: %.1f s, peak memory %s\n", len(suite.Docs), len(suite.Pairs), time.Since(start).Seconds(), peakMemory())
	for _, name := range slices.Sorted(maps.Keys(results)) {
		fmt.Printf("%-10s recall %.1f\n", name, percent(t, results[name], evaltest.EvidenceRecall))
		evaltest.Assert(t, results[name], floor)
	}
}

// peakMemory is the most that the process has had resident. Only Linux tells.
func peakMemory() string {
	status, _ := os.ReadFile("/proc/self/status")
	_, line, _ := strings.Cut(string(status), "VmHWM:")
	var kibibytes int
	if _, err := fmt.Sscan(line, &kibibytes); err != nil {
		return "unknown"
	}
	return fmt.Sprint(kibibytes/1024, " MiB")
}

// BenchmarkIndex chunks and indexes. Linear time shows as a steady MB/s.
func BenchmarkIndex(b *testing.B) {
	for _, size := range []int{10, 30, 100} {
		b.Run(fmt.Sprint(size, "MB"), func(b *testing.B) {
			suite := generated(size*megabyte, 50*kilobyte, 0)
			b.SetBytes(int64(size * megabyte))
			for b.Loop() {
				if _, err := suite.Pipeline(strategies.Recursive{}).Chunks(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}

// BenchmarkSearch tunes on 1 MB with 200 questions, and on ten times both.
func BenchmarkSearch(b *testing.B) {
	for _, times := range []int{1, 10} {
		b.Run(fmt.Sprint(times, "MB"), func(b *testing.B) {
			search := tune.Search{Suite: generated(times*megabyte, 50*kilobyte, times*200), MaxContextTokens: 1000}
			for b.Loop() {
				if _, err := search.Evaluate(b.Context()); err != nil {
					b.Fatal(err)
				}
			}
			b.Log("peak memory ", peakMemory())
		})
	}
}

// BenchmarkAnswer retrieves from 100 MB and quotes an answer.
func BenchmarkAnswer(b *testing.B) {
	suite := generated(100*megabyte, 50*kilobyte, 1000)
	p := suite.Pipeline(strategies.Recursive{})
	if _, err := p.Chunks(b.Context()); err != nil {
		b.Fatal(err)
	}
	for i := 0; b.Loop(); i++ {
		if _, err := p.Answer(b.Context(), rag.Query{Text: suite.Pairs[i%len(suite.Pairs)].Question}); err != nil {
			b.Fatal(err)
		}
	}
}
