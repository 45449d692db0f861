package citation_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/internal/score/citation"
	"github.com/ragtest/ragtest/strategies"
)

// TestSplicedAnswers cuts the labelled answers at any byte and joins the pieces.
func TestSplicedAnswers(t *testing.T) {
	checker, rows := citation.NewChecker(load[strategies.Document](t, "corpus.yaml")), load[labelled](t, "answers.yaml")
	r := rand.New(rand.NewPCG(1, 2))
	splice := func() (text string) {
		for range 1 + r.IntN(5) {
			piece := rows[r.IntN(len(rows))].Answer
			piece = piece[r.IntN(len(piece)):]
			text += piece[:min(len(piece), 1+r.IntN(40))]
		}
		return text
	}
	for range 3000 {
		text := splice()
		for _, c := range answer.Citations(text) {
			require.Contains(t, text, c.Text)
			require.True(t, c.Address != "" || len(c.Names) > 0 || c.Number >= 0, "%q cites nothing in %q", c.Text, text)
		}
		checker.Check(text, []strategies.Chunk{{Text: splice()}}, nil)
		got := checker.Check(text, nil, nil)
		require.Len(t, got.Wrong, got.Total, "nothing was retrieved, so nothing in %q is right", text)
	}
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
