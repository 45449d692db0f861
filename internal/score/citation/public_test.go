package citation_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/score/citation"
	"github.com/ragtest/ragtest/strategies"
)

func TestAnswersOfRealModels(t *testing.T) {
	testkit.SkipUnderRace(t)
	checker := citation.NewChecker(nil)
	var wrong []string
	answers, total := 0, 0
	for _, set := range []string{"ragtruth_qa", "mtrag", "memerag_en", "memerag_de", "memerag_es"} {
		data, err := os.ReadFile(testkit.Data(t, "labelled", set+".jsonl"))
		require.NoError(t, err)
		for line := range strings.Lines(string(data)) {
			var row struct {
				Contexts []string `json:"contexts"`
				Answer   string   `json:"generated_answer"`
			}
			require.NoError(t, json.Unmarshal([]byte(line), &row))
			var contexts []strategies.Chunk
			for _, text := range row.Contexts {
				contexts = append(contexts, strategies.Chunk{Text: text})
			}
			f := checker.Check(row.Answer, contexts, nil)
			answers, total, wrong = answers+1, total+f.Total, append(wrong, f.Wrong...)
		}
	}
	t.Logf("%d citations in %d answers", total, answers)
	assert.Greater(t, total, 240)
	assert.Len(t, wrong, 1, "only one answer cites a fifth passage of three")
}

// The papers in chroma are full of marks such as [23], which an extractive answer copies.
func TestExtractiveAnswersCiteNothing(t *testing.T) {
	testkit.SkipUnderRace(t)
	for _, set := range []string{"xquad-en", "chroma"} {
		docs := golden.Docs(t, testkit.Data(t, set, "corpus"))
		pipeline, checker := &rag.Pipeline{Docs: docs}, citation.NewChecker(docs)
		for _, pair := range golden.Pairs(t, testkit.Data(t, set, "questions.jsonl")) {
			a, err := pipeline.Answer(t.Context(), rag.Query{Text: pair.Question})
			require.NoError(t, err)
			assert.Zero(t, checker.Check(a.Text, a.Contexts, nil), a.Text)
		}
	}
}
