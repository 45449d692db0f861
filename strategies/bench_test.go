package strategies_test

import (
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

var sixChunkers = []string{"fixed", "recursive", "sentence", "markdown", "semantic", "token"}

// corpus returns the texts of a public data set.
func corpus(t testing.TB, set string) []string {
	files, err := filepath.Glob(testkit.Data(t, set, "corpus", "*"))
	require.NoError(t, err)
	require.NotEmpty(t, files)
	var all []string
	for _, file := range files {
		data, err := os.ReadFile(file)
		require.NoError(t, err)
		all = append(all, string(data))
	}
	return all
}

func benchmark(b *testing.B, c strategies.Chunker, texts ...string) {
	b.SetBytes(int64(len(strings.Join(texts, ""))))
	b.ReportAllocs()
	chunk(b, c, "Load the vocabulary.")
	for b.Loop() {
		for _, text := range texts {
			chunk(b, c, text)
		}
	}
}

func BenchmarkChunk(b *testing.B) {
	for _, set := range []string{"chroma", "xquad-zh"} {
		for _, name := range sixChunkers {
			b.Run(set+"/"+name, func(b *testing.B) {
				s := settings{size: 800}
				if name == "token" {
					s.size = 200
				}
				c, _ := build(name, s)
				benchmark(b, c, corpus(b, set)...)
			})
		}
	}
}

// hostile makes texts of about n bytes that are quadratic for a naive chunker or parser.
var hostile = []struct {
	name string
	make func(n int) string
}{
	{"no-separators", repeated("Qk9BVDEyMzQ1Njc4")},
	{"one-letter", repeated("a")},
	{"random-letters", func(n int) string {
		r, text := rand.New(rand.NewPCG(1, 2)), make([]byte, n)
		for i := range text {
			text[i] = 'a' + byte(r.IntN(26))
		}
		return string(text)
	}},
	{"spaces", func(n int) string { return "a" + strings.Repeat(" ", n) + "b" }},
	{"line-feeds", func(n int) string { return "- a" + strings.Repeat("\n", n) + "b" }},
	{"full-stops", repeated(".")},
	{"initials", repeated("a. ")},
	{"short-sentences", repeated("No! ")},
	{"wrapped-lines", repeated("a\n")},
	{"han", repeated("渡轮")},
	{"one-cluster", repeated("\u0301")},
	{"joiners", repeated("👩\u200d")},
	{"flags", repeated("🇳🇴")},
	{"invalid", repeated("\xe2\x82\x80\x80\xff")},
	{"nested-quotes", repeated(">")},
	{"nested-lists", func(n int) string { return repeated("- ")(n/2) + "a" + strings.Repeat("\n", n/2) + "b" }},
	{"stairs", func(n int) string {
		var b strings.Builder
		for depth := 0; b.Len() < n; depth++ {
			b.WriteString(strings.Repeat("  ", depth) + "- a\n")
		}
		return b.String()
	}},
	{"open-links", repeated("[a](<b *_`")},
	{"link-definitions", repeated("[a]: b\n")},
	{"wide-table", func(n int) string {
		return repeated("|a")(n/4) + "\n" + repeated("|-")(n/4) + "\n" + repeated("a\n")(n/2)
	}},
	{"headings", repeated("# a\n")},
	{"fences", repeated("```\n")},
}

func repeated(unit string) func(int) string {
	return func(n int) string { return strings.Repeat(unit, n/len(unit)) }
}

// BenchmarkHostile shows linear time: MB/s should be about the same at both lengths.
func BenchmarkHostile(b *testing.B) {
	for _, input := range hostile {
		for _, name := range sixChunkers {
			for _, kB := range []int{128, 1024} {
				b.Run(fmt.Sprintf("%s/%s/%dkB", input.name, name, kB), func(b *testing.B) {
					c, _ := build(name, settings{size: 200, overlap: 20})
					benchmark(b, c, input.make(kB<<10))
				})
			}
		}
	}
}

// BenchmarkHugeOverlap makes a chunk for almost every character or word.
func BenchmarkHugeOverlap(b *testing.B) {
	for _, input := range []struct{ name, unit string }{{"letters", "Qk9BVDEy"}, {"prose", "The boat sails at six. "}, {"han", "渡轮"}} {
		for _, name := range []string{"fixed", "recursive", "sentence", "markdown", "token"} {
			for _, kB := range []int{16, 128} {
				b.Run(fmt.Sprintf("%s/%s/%dkB", input.name, name, kB), func(b *testing.B) {
					c, _ := build(name, settings{size: 200, overlap: 199})
					benchmark(b, c, repeated(input.unit)(kB<<10))
				})
			}
		}
	}
}

// BenchmarkFromSplitter includes a splitter none of whose pieces can be found.
func BenchmarkFromSplitter(b *testing.B) {
	for _, prefix := range []string{"", "Rewritten: "} {
		for _, kB := range []int{1024, 8192} {
			b.Run(fmt.Sprintf("rewrites=%t/%dkB", prefix != "", kB), func(b *testing.B) {
				benchmark(b, strategies.FromSplitter(func(text string) (pieces []string, _ error) {
					for line := range strings.Lines(text) {
						pieces = append(pieces, prefix+line)
					}
					return pieces, nil
				}), repeated("The boat sails at six, and is back by nine.\n")(kB<<10))
			})
		}
	}
}
