package benchmarks

import (
	"context"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// MTRAG-UN has follow-up questions, unanswerable ones, and sources among whole passages.
func TestConversations(t *testing.T) {
	dir := publicFolder(t, "conversations")
	suite := evaltest.Suite{
		Pairs: golden.Pairs(t, filepath.Join(dir, "questions.jsonl")),
		Docs:  golden.Docs(t, filepath.Join(dir, "corpus.jsonl")),
		Judge: judge.Offline{},
	}
	wholePassages := strategies.FromSplitter(func(text string) ([]string, error) { return []string{text}, nil })
	pipeline := &rag.Pipeline{Docs: suite.Docs, Chunker: wholePassages, TopK: 10}
	results := suite.Compare(t, map[string]evaltest.System{
		"history": pipeline,
		"question-alone": evaltest.QueryFunc(func(ctx context.Context, q rag.Query) (rag.Answer, error) {
			return pipeline.Answer(ctx, rag.Query{Text: q.Text})
		}),
	})
	evaltest.Assert(t, results["history"], evaltest.AtLeast(evaltest.NDCG, 0.88), evaltest.AtLeast(evaltest.Faithfulness, 9))
	assert.ErrorContains(t, results["question-alone"].Check(t.Context(), evaltest.NoWorseThan(results["history"])), "drift: ndcg")
}
