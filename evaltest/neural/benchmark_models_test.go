//go:build models

package neural_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/neural"
	"github.com/ragtest/ragtest/internal/score/labelled"
)

// BenchmarkJudge judges one right answer to each question of reworded.txt, eight at a time.
func BenchmarkJudge(b *testing.B) {
	items, err := labelled.Read(scoreDir + "entail/testdata/reworded.txt")
	require.NoError(b, err)
	var samples []judge.Sample
	for i, item := range items {
		if i == 0 || item.Question != items[i-1].Question {
			samples = append(samples, judge.Sample{Question: item.Question, Contexts: item.Contexts, Expected: item.Expected, Generated: item.Generated})
		}
	}
	for _, j := range []neural.Judge{{}, {Multilingual: true}} {
		b.Setenv("RAGTEST_CACHE", "off")
		judgeAll(b, j, samples[:1]) // loads the models
		for _, run := range []string{"first", "again"} {
			b.Run(fmt.Sprintf("multilingual=%t/%s", j.Multilingual, run), func(b *testing.B) {
				b.Setenv("RAGTEST_CACHE", b.TempDir())
				if run == "again" {
					judgeAll(b, j, samples)
				}
				for b.Loop() {
					if run == "first" {
						b.Setenv("RAGTEST_CACHE", b.TempDir())
					}
					judgeAll(b, j, samples)
				}
				b.ReportMetric(b.Elapsed().Seconds()*1000/float64(b.N*len(samples)), "ms/verdict")
			})
		}
	}
}

// BenchmarkJudgeScale grows the context and the answer together.
func BenchmarkJudgeScale(b *testing.B) {
	b.Setenv("RAGTEST_CACHE", "off")
	judgeAll(b, neural.Judge{}, []judge.Sample{{Question: "Is it open?", Contexts: passages, Generated: "It is open."}})
	for _, n := range []int{4, 40, 400} {
		var context, answer strings.Builder
		for i := range n {
			fmt.Fprintf(&context, "Depot %d opens at seven. It stores %d crates. Depot %d has no parking. Its manager has %d staff.\n\n", i, 7*i, i, i+2)
			fmt.Fprintf(&answer, "You will find %d crates at depot %d. ", 7*i, i)
		}
		s := judge.Sample{Question: "How many crates are stored?", Contexts: []string{context.String()}, Generated: answer.String()}
		b.Run(fmt.Sprintf("claims=%d", n), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				b.Setenv("RAGTEST_CACHE", b.TempDir())
				judgeAll(b, neural.Judge{}, []judge.Sample{s})
			}
		})
	}
}

func judgeAll(b *testing.B, j neural.Judge, samples []judge.Sample) {
	var group errgroup.Group
	group.SetLimit(8)
	for _, s := range samples {
		group.Go(func() error {
			_, err := j.Judge(b.Context(), s)
			return err
		})
	}
	require.NoError(b, group.Wait())
}
