//go:build !race

// The race detector would make these measurements many times slower.

package benchmarks

import (
	"fmt"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/strategies"
)

func evaluate(t testing.TB, suite evaltest.Suite, chunker strategies.Chunker) *evaltest.Result {
	t.Helper()
	result, err := suite.Evaluate(t.Context(), suite.Pipeline(chunker))
	if err != nil {
		t.Fatal(err)
	}
	if failed := result.Summary().FailedQuestions; failed > 0 {
		t.Fatalf("%d questions failed", failed)
	}
	return result
}

// The floors are what Chroma reports for its recursive chunker with
// text-embedding-3-large.
func TestChroma(t *testing.T) {
	result := evaluate(t, publicSet(t, "chroma"), strategies.Recursive{})
	t.Logf("recall %.1f, IoU %.2f", percent(t, result, evaltest.EvidenceRecall), percent(t, result, evaltest.EvidenceIoU))
	evaltest.Assert(t, result, evaltest.AtLeast(evaltest.EvidenceRecall, 0.881), evaltest.AtLeast(evaltest.EvidenceIoU, 0.069))

	// Returning less would raise IoU for nothing.
	for _, q := range result.Questions {
		if n := len(q.Answer.Contexts); n != 5 {
			t.Errorf("%s retrieved %d chunks, want 5", q.Pair.ID, n)
		}
	}
}

func TestXQuAD(t *testing.T) {
	for _, language := range []string{"en", "de", "zh"} {
		t.Run(language, func(t *testing.T) {
			result := evaluate(t, publicSet(t, "xquad-"+language), strategies.Recursive{Size: 500})
			quoted := 0
			for _, q := range result.Questions {
				if strings.Contains(q.Answer.Text, q.Pair.ExpectedAnswer) {
					quoted++
				}
			}
			share := 100 * float64(quoted) / float64(len(result.Questions))
			t.Logf("recall %.1f; %.1f%% of extractive answers hold the expected one", percent(t, result, evaltest.EvidenceRecall), share)
			evaltest.Assert(t, result, evaltest.AtLeast(evaltest.EvidenceRecall, 0.9))
			if share < 75 {
				t.Error("want at least 75% of them to")
			}
		})
	}
}

// BenchmarkChunkers prints the table in docs/retrieval.md. Run it with -benchtime 1x.
func BenchmarkChunkers(b *testing.B) {
	chroma := publicSet(b, "chroma")
	xquad := []evaltest.Suite{publicSet(b, "xquad-en"), publicSet(b, "xquad-de"), publicSet(b, "xquad-zh")}
	table := "| chunker | Chroma recall | precision | IoU | XQuAD English | German | Chinese |\n|---|---|---|---|---|---|---|\n"
	for _, c := range []struct {
		name        string
		zero, small strategies.Chunker
	}{
		{"Fixed", strategies.Fixed{}, strategies.Fixed{Size: 500}},
		{"Recursive", strategies.Recursive{}, strategies.Recursive{Size: 500}},
		{"Sentence", strategies.Sentence{}, strategies.Sentence{Size: 500}},
		{"Markdown", strategies.Markdown{}, strategies.Markdown{Size: 500}},
		{"Token", strategies.Token{}, strategies.Token{Size: 125}},
		{"Semantic", strategies.Semantic{}, strategies.Semantic{Size: 500}},
	} {
		result := evaluate(b, chroma, c.zero)
		table += fmt.Sprintf("| `%s` | %.1f | %.1f | %.1f |", c.name, percent(b, result, evaltest.EvidenceRecall),
			percent(b, result, evaltest.EvidencePrecision), percent(b, result, evaltest.EvidenceIoU))
		for _, suite := range xquad {
			result := evaluate(b, suite, c.small)
			table += fmt.Sprintf(" %.1f |", percent(b, result, evaltest.EvidenceRecall))
		}
		table += "\n"
	}
	fmt.Print(table)
}
