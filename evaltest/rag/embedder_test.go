package rag_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/dev/fakeapi"
)

func TestEmbedderBatches(t *testing.T) {
	for name, c := range map[string]struct {
		texts, length, batchSize int
		want                     []int
	}{
		"nothing":       {0, 1, 0, nil},
		"by count":      {4100, 1, 0, []int{4, 2048, 2048}},
		"by size":       {25, 29_000, 0, []int{5, 10, 10}},
		"one too large": {2, 400_000, 0, []int{1, 1}},
		"by BatchSize":  {5, 1, 2, []int{1, 2, 2}},
	} {
		texts := make([]string, c.texts)
		for i := range texts {
			texts[i] = strings.Repeat("x", c.length+i%7)
		}
		server := &fakeapi.Provider{}
		vectors, err := rag.Embedder{API: server.API(), BatchSize: c.batchSize}.Embed(t.Context(), texts)
		require.NoError(t, err, name)
		require.Len(t, vectors, len(texts))
		for i, text := range texts {
			require.Equal(t, []float32{float32(len(text)), 0.1}, vectors[i])
		}
		var sizes []int
		for _, r := range server.Calls() {
			sizes = append(sizes, len(r.Inputs()))
			assert.Equal(t, `"text-embedding-3-small"`, string(r.Fields()["model"]))
		}
		assert.ElementsMatch(t, c.want, sizes, name)
	}
}

// taking returns a server that refuses more than most texts in a request.
func taking(most, status int) *fakeapi.Provider {
	return &fakeapi.Provider{Script: func(w http.ResponseWriter, c fakeapi.Call) {
		if len(c.Inputs()) > most {
			fakeapi.Send(w, status, `{"error": {"message": "No."}}`)
		}
	}}
}

// growing returns n texts, which the scripted server tells apart by their length.
func growing(n int) (texts []string, vectors [][]float32) {
	for i := range n {
		texts, vectors = append(texts, strings.Repeat("x", i+1)), append(vectors, []float32{float32(i + 1), 0.1})
	}
	return texts, vectors
}

func TestEmbedderKnowsAProvidersBatchSize(t *testing.T) {
	const gateway = "https://gateway.test/v1"
	for _, c := range []struct {
		url, model string
		most       int
	}{
		{"https://generativelanguage.googleapis.com/v1beta/openai", "text-embedding-004", 100},
		{gateway, "google/gemini-embedding-001", 100},
		{"https://api.cohere.ai/compatibility/v1", "tuned", 96},
		{gateway, "embed-v4.0", 96},
		{gateway, "bedrock/cohere.embed-english-v3", 96},
		{gateway, "nomic-embed-text", 2048},
	} {
		server := taking(c.most, http.StatusBadRequest)
		embedder := rag.Embedder{API: server.API(), Model: c.model, NoPrefix: true}
		embedder.API.BaseURL = c.url // the server is in memory
		texts, want := growing(291)
		vectors, err := embedder.Embed(t.Context(), texts)
		require.NoError(t, err, c.model)
		assert.Equal(t, want, vectors, c.model)
		assert.Len(t, server.Calls(), (len(texts)+c.most-1)/c.most, c.model)
	}
}

func TestEmbedderHalvesARefusedBatch(t *testing.T) {
	texts, want := growing(75)
	for _, status := range []int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity} {
		server := taking(10, status)
		vectors, err := rag.Embedder{API: server.API()}.Embed(t.Context(), texts)
		require.NoError(t, err)
		assert.Equal(t, want, vectors)
		assert.Len(t, server.Calls(), 3+8, "75, 38 and 19 are refused, and then 10 is kept to")
		assert.Equal(t, 8, server.Kept())
	}

	server := taking(0, http.StatusBadRequest)
	_, err := rag.Embedder{API: server.API()}.Embed(t.Context(), texts)
	require.EqualError(t, err, "the server answered 400: No.", "size is not the cause")
	assert.Len(t, server.Calls(), 8)

	server = taking(10, http.StatusInternalServerError)
	_, err = rag.Embedder{API: server.API()}.Embed(t.Context(), texts)
	require.ErrorContains(t, err, "BatchSize")
	assert.Len(t, server.Calls(), 1)
}

func TestEmbedderRecordsTheHalvesOfABatch(t *testing.T) {
	server := httptest.NewServer(taking(10, http.StatusBadRequest))
	defer server.Close()
	t.Setenv("OPENAI_BASE_URL", server.URL+"/v1")
	t.Chdir(t.TempDir())
	texts, want := growing(25)
	for _, mode := range []string{"auto", "replay"} {
		t.Run(mode, func(t *testing.T) {
			t.Setenv("RAGTEST_MODE", mode)
			vectors, err := rag.Embedder{API: evaltest.OpenAI(t)}.Embed(t.Context(), texts)
			require.NoError(t, err)
			assert.Equal(t, want, vectors)
		})
	}
}

func TestEmbedderPrefixes(t *testing.T) {
	for _, c := range []struct {
		embedder       rag.Embedder
		query, passage string
	}{
		{rag.Embedder{}, "q", "p"},
		{rag.Embedder{Model: "intfloat/multilingual-E5-large"}, "query: q", "passage: p"},
		{rag.Embedder{Model: "nomic-embed-text:v1.5"}, "search_query: q", "search_document: p"},
		{rag.Embedder{Model: "multilingual-e5-large-instruct"}, "q", "p"},
		{rag.Embedder{Model: "gte5"}, "q", "p"},
		{rag.Embedder{Model: "e5-small-v2", QueryPrefix: "Find: "}, "Find: q", "p"},
		{rag.Embedder{Model: "e5-small-v2", NoPrefix: true}, "q", "p"},
	} {
		server := &fakeapi.Provider{}
		c.embedder.API = server.API()
		_, err := c.embedder.EmbedQuery(t.Context(), "q")
		require.NoError(t, err)
		_, err = c.embedder.Embed(t.Context(), []string{"p"})
		require.NoError(t, err)
		assert.Equal(t, []string{c.query}, server.Calls()[0].Inputs())
		assert.Equal(t, []string{c.passage}, server.Calls()[1].Inputs())
	}
}

func TestEmbedderChecksTheReply(t *testing.T) {
	for data, want := range map[string]string{
		``:                                       "no embeddings",
		`{"embedding": [1]}`:                     "1 embeddings for 2 texts",
		`{"embedding": [1]}, {"embedding": [2]}`: "index 0, which is repeated",
		`{"embedding": [1]}, {"index": 2, "embedding": [2]}`:    "index 2",
		`{"embedding": [1]}, {"index": 1, "embedding": [2, 3]}`: "2 dimensions where 1",
		`{"embedding": [1]}, {"index": 1}`:                      "empty embedding",
	} {
		server := fakeapi.Always(http.StatusOK, `{"data": [`+data+`]}`)
		_, err := rag.Embedder{API: server.API()}.Embed(t.Context(), []string{"a", "b"})
		require.ErrorContains(t, err, want)
		assert.Zero(t, server.Kept())
	}

	api := new(fakeapi.Provider).API()
	_, err := rag.Embedder{API: api, Dimensions: 64}.EmbedQuery(t.Context(), "a")
	require.ErrorContains(t, err, "2 dimensions where 64")
	_, err = rag.Embedder{API: api}.Embed(t.Context(), []string{"a", " \n"})
	require.ErrorContains(t, err, "text 2 of 2 is blank")
	_, err = rag.Embedder{API: api, BatchSize: -1}.EmbedQuery(t.Context(), "a")
	require.ErrorContains(t, err, "BatchSize is -1")
}
