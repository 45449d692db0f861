package citation_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/score/citation"
	"github.com/ragtest/ragtest/strategies"
)

func FuzzCheck(f *testing.F) {
	docs := load[strategies.Document](f, "corpus.yaml")
	for _, row := range load[labelled](f, "answers.yaml") {
		f.Add(row.Answer, strings.Join(row.Texts, "\n"))
	}
	checker := citation.NewChecker(docs)
	f.Fuzz(func(t *testing.T, text, context string) {
		got := checker.Check(text, []strategies.Chunk{{Text: context}}, nil)
		require.LessOrEqual(t, len(got.Wrong), got.Total)
		nothing := checker.Check(text, nil, nil)
		require.Len(t, nothing.Wrong, nothing.Total, "nothing was retrieved, so none is right")
	})
}

const plainAnswer = "Refunds are paid within 14 days of the return, to the card that you paid with. A fee of 3 euros applies (in most cases).\nParcels arrive in 2 to 4 working days."

func someContexts() []strategies.Chunk {
	contexts := make([]strategies.Chunk, 5)
	for i := range contexts {
		contexts[i] = strategies.Chunk{Doc: fmt.Sprintf("docs/%d.md", i), End: 1, Text: strings.Repeat(plainAnswer, 5)}
	}
	return contexts
}

func BenchmarkCheck(b *testing.B) {
	checker, contexts := citation.NewChecker(nil), someContexts()
	for _, end := range []string{"", " [1][2]", " [1.md]"} {
		b.Run(fmt.Sprintf("%q", end), func(b *testing.B) {
			b.ReportAllocs()
			for b.Loop() {
				checker.Check(plainAnswer+end, contexts, nil)
			}
		})
	}
}

// BenchmarkScale checks long answers at two sizes. The second should take at most ten times as long.
func BenchmarkScale(b *testing.B) {
	checker, contexts := citation.NewChecker(nil), someContexts()
	for _, unit := range []string{"It is so [N]. ", "[fN.md] ", "[", "(a ", "`", "a.md ", "Source: ", "Source: Title N. ", "Source: a;", "Sources:\n- Title N\n", "passage N ", "http://", "<cite>", "¹ ", "1,", "文档N"} {
		for _, size := range []int{20_000, 200_000} {
			var text strings.Builder
			for n := 0; text.Len() < size; n++ {
				text.WriteString(strings.ReplaceAll(unit, "N", fmt.Sprint(n%1000)))
			}
			b.Run(fmt.Sprintf("%q/%d", unit, size), func(b *testing.B) {
				for b.Loop() {
					checker.Check(text.String(), contexts, nil)
				}
			})
		}
	}
}
