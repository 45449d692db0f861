//go:build realserver

package realserver_test

import (
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/golden/draft"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

// TestDraft drafts questions on every fourth article of XQuAD, and scores three
// chunkers on them and on XQuAD's own questions. It reports whatever comes out.
func TestDraft(t *testing.T) {
	var docs []strategies.Document
	for four := range slices.Chunk(golden.Docs(t, testkit.Data(t, "xquad-en", "corpus")), 4) {
		docs = append(docs, four[0])
	}
	own := slices.DeleteFunc(golden.Pairs(t, testkit.Data(t, "xquad-en", "questions.jsonl")), func(p golden.Pair) bool {
		return !slices.ContainsFunc(docs, func(d strategies.Document) bool { return d.ID == p.Evidence[0].Doc })
	})
	set := draft.Set{API: evaltest.OpenAI(t), Model: *chatModel, Questions: 40, Unanswerable: 4}
	drafted := slices.DeleteFunc(set.Pairs(t, "drafted.yaml", docs), func(p golden.Pair) bool { return p.Unanswerable })

	for _, pairs := range [][]golden.Pair{drafted, own} {
		suite := evaltest.Suite{Pairs: pairs, Docs: docs, Judge: judge.Offline{}}
		for _, chunker := range []strategies.Chunker{strategies.Recursive{Size: 800}, strategies.Fixed{Size: 150}, strategies.Fixed{Size: 40}} {
			result, err := suite.Evaluate(t.Context(), suite.Pipeline(chunker))
			require.NoError(t, err)
			recall, _ := result.Score(evaltest.EvidenceRecall)
			similarity, _ := result.Score(evaltest.AnswerSimilarity)
			fmt.Fprintf(t.Output(), "%d questions, %T%v: evidence recall %.3f, answer similarity %.2f\n", len(pairs), chunker, chunker, recall, similarity)
		}
	}
}
