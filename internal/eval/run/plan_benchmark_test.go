package run_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/strategies"
)

// BenchmarkStaleEvidence refuses 500 and 5,000 quotes, with 1 KB of documents
// for each. The second should take ten times as long.
func BenchmarkStaleEvidence(b *testing.B) {
	for _, bc := range []struct {
		name     string
		docSize  int
		repeated bool
		stale    func(doc string, words []string) golden.Evidence
	}{
		{"reworded", 10_000, false, func(_ string, words []string) golden.Evidence {
			return golden.Evidence{Text: strings.Join(words[:6], " ") + " 17 " + strings.Join(words[7:], " ")}
		}},
		{"repeated text", 10_000, true, func(_ string, words []string) golden.Evidence {
			return golden.Evidence{Text: strings.Join(words, " ") + " 17"}
		}},
		{"short", 10_000, false, func(_ string, words []string) golden.Evidence {
			return golden.Evidence{Text: words[0] + " 17 " + words[2]}
		}},
		{"removed", 10_000, false, func(_ string, words []string) golden.Evidence {
			return golden.Evidence{Text: strings.Join(words, " 1 ")}
		}},
		{"one document", 1 << 30, false, func(doc string, words []string) golden.Evidence {
			return golden.Evidence{Doc: doc, Text: strings.Join(words, " ") + " 17", Start: new(40)}
		}},
		{"moved", 1 << 30, false, func(doc string, words []string) golden.Evidence {
			return golden.Evidence{Doc: doc, Text: strings.Join(words, " "), Start: new(1)}
		}},
		{"renamed document", 10_000, false, func(doc string, words []string) golden.Evidence {
			return golden.Evidence{Doc: "old/" + doc, Text: strings.Join(words, " ")}
		}},
	} {
		for _, scale := range []int{1, 10} {
			b.Run(fmt.Sprintf("%s/%dx", bc.name, scale), func(b *testing.B) {
				suite := staleSuite(500*scale, bc.docSize, bc.repeated, bc.stale)
				for b.Loop() {
					_, err := suite.Plan()
					require.ErrorContains(b, err, fmt.Sprintf("and %d more", len(suite.Pairs)-3))
				}
			})
		}
	}
}

// staleSuite writes a paragraph for each question, and has stale make a quote from its last words.
func staleSuite(questions, docSize int, repeated bool, stale func(doc string, words []string) golden.Evidence) run.Suite {
	source := rand.NewPCG(1, 1)
	random := rand.New(source)
	vocabulary := make([]string, 5000)
	for i := range vocabulary {
		for range 2 + random.IntN(7) {
			vocabulary[i] += string("eeeettaaooiinnsshrdlcumwfgypb"[random.IntN(29)])
		}
	}
	frequency := rand.NewZipf(random, 1.1, 2, uint64(len(vocabulary)-1))
	var suite run.Suite
	var text strings.Builder
	for i := range questions {
		if repeated {
			source.Seed(2, 2)
		}
		var words []string
		for end := text.Len() + 1000; text.Len() < end; {
			words = append(words, vocabulary[frequency.Uint64()])
			text.WriteString(words[len(words)-1] + " ")
		}
		text.WriteString("\n\n")
		doc := fmt.Sprintf("guides/%d.md", len(suite.Docs))
		suite.Pairs = append(suite.Pairs, golden.Pair{
			Question: fmt.Sprintf("What does part %d say?", i),
			Evidence: []golden.Evidence{stale(doc, words[len(words)-14:])},
		})
		if text.Len() >= docSize || i == questions-1 {
			suite.Docs = append(suite.Docs, strategies.Document{ID: doc, Text: text.String()})
			text.Reset()
		}
	}
	return suite
}

// BenchmarkSomeStaleEvidence words the error of every stale question, as a report does, when 40% of them are.
func BenchmarkSomeStaleEvidence(b *testing.B) {
	for _, scale := range []int{1, 10} {
		b.Run(fmt.Sprintf("%dx", scale), func(b *testing.B) {
			n := 0
			suite := staleSuite(500*scale, 10_000, false, func(_ string, words []string) golden.Evidence {
				if n++; n%5 < 2 {
					words[6] = "17"
				}
				return golden.Evidence{Text: strings.Join(words, " ")}
			})
			for b.Loop() {
				r, err := suite.Evaluate(b.Context(), &rag.Pipeline{Docs: suite.Docs[:1], Chunker: strategies.Recursive{}})
				require.Error(b, err)
				for _, q := range r.Errored() {
					require.NotEmpty(b, q.Err.Error())
				}
			}
		})
	}
}
