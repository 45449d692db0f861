package neural_test

import (
	"cmp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/neural"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/dev/fakehub"
	"github.com/ragtest/ragtest/internal/infer/hub"
	"github.com/ragtest/ragtest/internal/infer/model"
)

const tinyReranker = "../../internal/infer/testdata/tiny-bert-reranker"

func TestRerankerOrdersByTheLogitOfQueryThenText(t *testing.T) {
	t.Setenv("RAGTEST_CACHE", "off")
	const question = "How long do refunds take?"
	reranker := neural.Reranker{Model: tinyReranker}
	scores, err := reranker.Score(t.Context(), question, passages)
	require.NoError(t, err)
	logit := map[string]float64{}
	for i, text := range passages {
		logits, err := model.Open(tinyReranker).Classify(t.Context(), []model.Pair{{First: question, Second: text}})
		require.NoError(t, err)
		logit[text] = float64(logits[0][0])
		assert.Equal(t, logit[text], scores[i])
	}

	vector := rag.Vector{Embedder: neural.Embedder{Model: tinyEmbedder}}
	want := slices.SortedFunc(slices.Values(passages), func(a, b string) int { return cmp.Compare(logit[b], logit[a]) })
	assert.NotEqual(t, want, retrieve(t, vector, question))
	assert.Equal(t, want, retrieve(t, rag.Rerank{Retriever: vector, Scorer: reranker}, question))
}

func TestRerankerAndEmbedderRefuseEachOthersModels(t *testing.T) {
	t.Setenv("RAGTEST_CACHE", "off")
	_, err := neural.Reranker{Model: tinyEmbedder}.Score(t.Context(), "q", passages)
	assert.ErrorIs(t, err, model.ErrWrongKind)
	_, err = neural.Embedder{Model: tinyReranker}.Embed(t.Context(), passages)
	assert.ErrorIs(t, err, model.ErrWrongKind)
}

func TestRerankersDefault(t *testing.T) {
	fakehub.Start(t)
	t.Setenv("HF_HUB_OFFLINE", "1")
	scores, err := neural.Reranker{}.Score(t.Context(), "q", nil)
	assert.NoError(t, err, "nothing to score needs no model")
	assert.Empty(t, scores)
	_, err = neural.Reranker{}.Score(t.Context(), "q", passages)
	assert.ErrorIs(t, err, hub.ErrOffline)
	assert.ErrorContains(t, err, "cross-encoder/ms-marco-MiniLM-L6-v2")
}
