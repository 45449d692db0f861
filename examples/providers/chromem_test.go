package providers_test

import (
	"context"
	"net/http"
	"os"
	"testing"

	"github.com/philippgille/chromem-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/examples/providers/internal/harness"
	"github.com/ragtest/ragtest/examples/providers/internal/scripted"
	"github.com/ragtest/ragtest/strategies"
)

// chromem-go's embedding functions take no HTTP client. For any endpoint with
// OpenAI's API, ragtest's embedder has a method of the same type.
func newChromemEmbedder(t *testing.T) chromem.EmbeddingFunc {
	return rag.Embedder{API: evaltest.OpenAI(t), Model: "all-minilm"}.EmbedQuery
}

// To keep one of chromem-go's own, replace the default transport. That holds
// for the whole process, so no test may run in parallel with this one.
func newChromemOllama(t *testing.T) chromem.EmbeddingFunc {
	standard := http.DefaultTransport
	http.DefaultTransport = evaltest.HTTPClient(t).Transport
	t.Cleanup(func() { http.DefaultTransport = standard })
	return chromem.NewEmbeddingFuncOllama("all-minilm", os.Getenv("OLLAMA_HOST")+"/api")
}

// chromemSystem puts a collection under test. Each document's ID is in its metadata.
func chromemSystem(collection *chromem.Collection, k int) evaltest.QueryFunc {
	return func(ctx context.Context, q rag.Query) (answer rag.Answer, err error) {
		found, err := collection.Query(ctx, q.Text, k, nil, nil)
		for _, doc := range found {
			answer.Contexts = append(answer.Contexts, strategies.Chunk{Doc: doc.Metadata["source"], Text: doc.Content})
		}
		return answer, err
	}
}

func newChromemCollection(t *testing.T, embed chromem.EmbeddingFunc) *chromem.Collection {
	collection, err := chromem.NewDB().CreateCollection("ferries", nil, embed)
	require.NoError(t, err)
	for _, doc := range harness.Docs {
		chunk := chromem.Document{ID: doc.ID + "#1", Content: doc.Text, Metadata: map[string]string{"source": doc.ID}}
		require.NoError(t, collection.AddDocument(t.Context(), chunk))
	}
	return collection
}

func TestChromemRetriever(t *testing.T) {
	harness.Suite(t, scripted.Ollama, func(t *testing.T) *evaltest.Result {
		system := chromemSystem(newChromemCollection(t, newChromemEmbedder(t)), 2)
		result := evaltest.Suite{Pairs: harness.Questions}.Run(t, system)
		evaltest.Assert(t, result, evaltest.AtLeast(evaltest.HitRate, 1), evaltest.AtLeast(evaltest.NDCG, 0.9))
		return result
	})
}

func embedChromem(ctx context.Context, embed chromem.EmbeddingFunc, text string) ([]float32, error) {
	return embed(ctx, text)
}

func TestChromemEmbedding(t *testing.T) {
	assert.Equal(t, scripted.Vector(harness.Question), harness.Call(t, scripted.Ollama, newChromemEmbedder, embedChromem))
}

func TestChromemOwnEmbedding(t *testing.T) {
	assert.Equal(t, scripted.Vector(harness.Question), harness.Call(t, scripted.Ollama, newChromemOllama, embedChromem))
}
