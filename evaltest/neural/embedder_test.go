package neural_test

import (
	"context"
	"os/exec"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/neural"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/dev/fakehub"
	"github.com/ragtest/ragtest/internal/infer/hub"
	"github.com/ragtest/ragtest/strategies"
)

const tinyEmbedder = "../../internal/infer/testdata/tiny-bert-embedder"

var passages = []string{
	"Refunds take five days.", "The office is closed on Sunday.", "Parcels are sent by road.", "Passwords expire each year.", "Refunds go to the card.",
}

func passageChunks() (chunks []strategies.Chunk) {
	for _, text := range passages {
		chunks = append(chunks, strategies.Chunk{Doc: text, Text: text, End: len(text)})
	}
	return chunks
}

func retrieve(t *testing.T, retriever rag.Retriever, question string) (texts []string) {
	t.Helper()
	index, err := retriever.Index(t.Context(), passageChunks())
	require.NoError(t, err)
	found, err := index.Search(t.Context(), rag.Query{Text: question}, len(passages))
	require.NoError(t, err)
	for _, c := range found {
		texts = append(texts, c.Text)
	}
	return texts
}

// The weights are random, so all that is sure is that a text is nearest to itself.
func TestEmbedderRetrieves(t *testing.T) {
	t.Setenv("RAGTEST_CACHE", "off")
	vector := rag.Vector{Embedder: neural.Embedder{Model: tinyEmbedder}}
	for _, text := range passages {
		assert.Equal(t, text, retrieve(t, vector, text)[0])
		fused := retrieve(t, rag.Hybrid{Retrievers: []rag.Retriever{rag.BM25{}, vector}}, text)
		assert.Equal(t, text, fused[0])
		assert.ElementsMatch(t, passages, fused, "BM25 alone finds only those that share a word")
	}
}

func TestEmbedderCutsWhereTheTopicChanges(t *testing.T) {
	t.Setenv("RAGTEST_CACHE", "off")
	first, second := strings.Repeat(passages[0]+" ", 8), strings.Repeat(passages[1]+" ", 5)
	chunker := strategies.Semantic{Size: len(first) + 2*len(passages[1]) + 5, Embedder: neural.Embedder{Model: tinyEmbedder}}
	chunks, err := chunker.Chunk(t.Context(), strategies.Document{ID: "d", Text: first + second})
	require.NoError(t, err)
	require.Len(t, chunks, 2)
	assert.Equal(t, strings.TrimSpace(first), strings.TrimSpace(chunks[0].Text))
}

func TestEmbedderIgnoresWhatIsPastItsLimit(t *testing.T) {
	t.Setenv("RAGTEST_CACHE", "off")
	long := strings.Repeat("the word ", 1000)
	vectors, err := neural.Embedder{Model: tinyEmbedder}.Embed(t.Context(), []string{long + "one", long + "two", "one " + long, ""})
	require.NoError(t, err)
	assert.Equal(t, vectors[0], vectors[1])
	assert.NotEqual(t, vectors[0], vectors[2])
	assert.Len(t, vectors[3], len(vectors[0]))
}

type fallbackSystem struct{ neural.Embedder }

func (s fallbackSystem) Answer(ctx context.Context, q rag.Query) (rag.Answer, error) {
	_, _ = s.Embed(ctx, []string{q.Text})
	return rag.Answer{Text: passages[0], Contexts: passageChunks()}, nil
}

func TestAnEmbedderThatCannotBeHadStopsTheRunThoughTheSystemHidesIt(t *testing.T) {
	fakehub.Start(t)
	t.Setenv("HF_HUB_OFFLINE", "1")
	suite := evaltest.Suite{Pairs: []golden.Pair{{ID: "a", Question: "How long do refunds take?", ExpectedAnswer: passages[0]}}, Judge: judge.Offline{}}
	_, err := suite.Evaluate(t.Context(), fallbackSystem{})
	assert.ErrorIs(t, err, hub.ErrOffline)
	assert.ErrorContains(t, err, "sentence-transformers/all-MiniLM-L6-v2")
}

func TestNoOtherPublicPackageLinksTheModels(t *testing.T) {
	gotest.Uncache() // Go's test cache cannot see what go list reads
	const module = "github.com/ragtest/ragtest/"
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Deps " "}}`, module+"...").Output()
	require.NoError(t, err)
	var linking []string
	for line := range strings.Lines(string(out)) {
		pkg, deps, _ := strings.Cut(strings.TrimPrefix(line, module), " ")
		public := !strings.Contains("/"+pkg, "/internal/") && !strings.HasPrefix(pkg, "examples")
		if public && strings.Contains(deps, module+"internal/infer/") {
			linking = append(linking, pkg)
		}
	}
	assert.Equal(t, []string{"evaltest/neural"}, linking)
}
