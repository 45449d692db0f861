package providers_test

import (
	"cmp"
	"context"
	"os"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tmc/langchaingo/embeddings"
	"github.com/tmc/langchaingo/llms"
	"github.com/tmc/langchaingo/llms/ollama"
	"github.com/tmc/langchaingo/llms/openai"
	"github.com/tmc/langchaingo/schema"
	"github.com/tmc/langchaingo/vectorstores"
	"github.com/tmc/langchaingo/vectorstores/qdrant"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/examples/providers/internal/harness"
	"github.com/ragtest/ragtest/examples/providers/internal/scripted"
	"github.com/ragtest/ragtest/strategies"
)

func newLangchainOpenAI(t *testing.T) *openai.LLM {
	llm, err := openai.New(
		openai.WithHTTPClient(evaltest.HTTPClient(t)),
		openai.WithToken(cmp.Or(os.Getenv("OPENAI_API_KEY"), evaltest.PlaceholderKey)),
		openai.WithModel("gpt-6-luna"),
		openai.WithEmbeddingModel("text-embedding-3-small"),
	)
	require.NoError(t, err)
	return llm
}

func newLangchainOllama(t *testing.T) *ollama.LLM {
	llm, err := ollama.New(ollama.WithHTTPClient(evaltest.HTTPClient(t)), ollama.WithModel("llama3.2"))
	require.NoError(t, err)
	return llm
}

// langchainSystem puts any retriever under test. Each document's ID is in its metadata.
func langchainSystem(retriever schema.Retriever) evaltest.QueryFunc {
	return func(ctx context.Context, q rag.Query) (answer rag.Answer, err error) {
		found, err := retriever.GetRelevantDocuments(ctx, q.Text)
		for _, doc := range found {
			answer.Contexts = append(answer.Contexts, strategies.Chunk{Doc: doc.Metadata["source"].(string), Text: doc.PageContent})
		}
		return answer, err
	}
}

func TestLangchainRetriever(t *testing.T) {
	harness.Suite(t, scripted.OpenAI, func(t *testing.T) *evaltest.Result {
		embedder, err := embeddings.NewEmbedder(newLangchainOpenAI(t))
		require.NoError(t, err)
		store, err := qdrant.New(qdrant.WithURL(scripted.Qdrant(t)), qdrant.WithCollectionName("ferries"), qdrant.WithEmbedder(embedder))
		require.NoError(t, err)
		var docs []schema.Document
		for _, doc := range harness.Docs {
			docs = append(docs, schema.Document{PageContent: doc.Text, Metadata: map[string]any{"source": doc.ID}})
		}
		_, err = store.AddDocuments(t.Context(), docs)
		require.NoError(t, err)

		system := langchainSystem(vectorstores.ToRetriever(store, 2))
		result := evaltest.Suite{Pairs: harness.Questions}.Run(t, system)
		evaltest.Assert(t, result, evaltest.AtLeast(evaltest.HitRate, 1), evaltest.AtLeast(evaltest.NDCG, 0.9))
		return result
	})
}

func askLangchain[LLM llms.Model](ctx context.Context, llm LLM, question string) (string, error) {
	return llms.GenerateFromSinglePrompt(ctx, llm, question)
}

func TestLangchainOpenAIChat(t *testing.T) {
	assert.Equal(t, scripted.Answer, harness.Call(t, scripted.OpenAI, newLangchainOpenAI, askLangchain))
}

func TestLangchainOllamaChat(t *testing.T) {
	assert.Equal(t, scripted.Answer, harness.Call(t, scripted.Ollama, newLangchainOllama, askLangchain))
}

func TestLangchainOllamaEmbedding(t *testing.T) {
	vectors := harness.Call(t, scripted.Ollama, newLangchainOllama, func(ctx context.Context, llm *ollama.LLM, text string) ([][]float32, error) {
		return llm.CreateEmbedding(ctx, []string{text})
	})
	assert.Equal(t, [][]float32{scripted.Vector(harness.Question)}, vectors)
}
