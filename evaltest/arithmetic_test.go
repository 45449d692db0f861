package evaltest_test

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

// touchingChunks answers each question, by ID, with exactly the chunks that touch its evidence.
type touchingChunks map[string][]strategies.Chunk

func (s touchingChunks) Answer(_ context.Context, q rag.Query) (rag.Answer, error) {
	return rag.Answer{Contexts: s[q.ID]}, nil
}

// With a perfect retriever, precision depends on the arithmetic and the windows
// alone. Chroma's report gives 12.5 and 21.0 for all its questions, of which these are half.
func TestEvidenceArithmeticOnChroma(t *testing.T) {
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, testkit.Data(t, "chroma", "questions.jsonl")),
		Docs:  golden.Docs(t, testkit.Data(t, "chroma", "corpus")),
	}
	texts := map[string]string{}
	for _, doc := range suite.Docs {
		texts[doc.ID] = doc.Text
	}
	for tokens, want := range map[int]float64{400: 13.0, 200: 21.3} {
		chunks, err := suite.Pipeline(strategies.Token{Size: tokens}).Chunks(t.Context())
		require.NoError(t, err)
		withOffsets, textOnly := touchingChunks{}, touchingChunks{}
		for _, pair := range suite.Pairs {
			var evidence []strategies.Chunk
			for _, e := range pair.Evidence {
				start := strings.Index(texts[e.Doc], e.Text)
				if e.Start != nil {
					start = *e.Start
				}
				evidence = append(evidence, strategies.Chunk{Doc: e.Doc, Start: start, End: start + len(e.Text)})
			}
			for _, c := range chunks {
				if slices.ContainsFunc(evidence, func(e strategies.Chunk) bool { return e.Doc == c.Doc && c.Start < e.End && e.Start < c.End }) {
					withOffsets[pair.ID] = append(withOffsets[pair.ID], c)
					textOnly[pair.ID] = append(textOnly[pair.ID], strategies.Chunk{Text: c.Text})
				}
			}
		}
		for name, system := range map[string]touchingChunks{"offsets": withOffsets, "text": textOnly} {
			t.Run(fmt.Sprint(tokens, "/", name), func(t *testing.T) {
				result, err := suite.Evaluate(t.Context(), system)
				require.NoError(t, err)
				recall, _ := result.Score(evaltest.EvidenceRecall)
				precision, _ := result.Score(evaltest.EvidencePrecision)
				iou, _ := result.Score(evaltest.EvidenceIoU)
				t.Logf("precision %.2f%%", 100*precision)
				assert.InDelta(t, want, 100*precision, 0.5)
				assert.Equal(t, 1.0, recall)
				assert.InDelta(t, precision, iou, 1e-9, "they are the same when all the evidence is retrieved")
			})
		}
	}
}
