package providers_test

import (
	"cmp"
	"context"
	"os"
	"slices"
	"testing"

	embedding "github.com/cloudwego/eino-ext/components/embedding/openai"
	"github.com/cloudwego/eino-ext/components/model/openai"
	"github.com/cloudwego/eino/components/retriever"
	"github.com/cloudwego/eino/flow/retriever/parent"
	"github.com/cloudwego/eino/schema"
	"github.com/philippgille/chromem-go"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/examples/providers/internal/harness"
	"github.com/ragtest/ragtest/examples/providers/internal/scripted"
	"github.com/ragtest/ragtest/strategies"
)

func newEinoModel(t *testing.T) *openai.ChatModel {
	model, err := openai.NewChatModel(t.Context(), &openai.ChatModelConfig{
		HTTPClient: evaltest.HTTPClient(t),
		APIKey:     cmp.Or(os.Getenv("OPENAI_API_KEY"), evaltest.PlaceholderKey),
		BaseURL:    os.Getenv("OPENAI_BASE_URL"),
		Model:      "gpt-6-luna",
	})
	require.NoError(t, err)
	return model
}

func newEinoEmbedder(t *testing.T) *embedding.Embedder {
	embedder, err := embedding.NewEmbedder(t.Context(), &embedding.EmbeddingConfig{
		HTTPClient: evaltest.HTTPClient(t),
		APIKey:     cmp.Or(os.Getenv("OPENAI_API_KEY"), evaltest.PlaceholderKey),
		BaseURL:    os.Getenv("OPENAI_BASE_URL"),
		Model:      "text-embedding-3-small",
	})
	require.NoError(t, err)
	return embedder
}

// einoSystem puts any retriever under test.
func einoSystem(r retriever.Retriever, k int) evaltest.QueryFunc {
	return func(ctx context.Context, q rag.Query) (answer rag.Answer, err error) {
		found, err := r.Retrieve(ctx, q.Text, retriever.WithTopK(k))
		for _, doc := range found {
			answer.Contexts = append(answer.Contexts, strategies.Chunk{Doc: doc.ID, Text: doc.Content})
		}
		return answer, err
	}
}

// eino's parent retriever searches chunks, and returns their documents.
func TestEinoRetriever(t *testing.T) {
	harness.Suite(t, scripted.OpenAI, func(t *testing.T) *evaltest.Result {
		parents, err := parent.NewRetriever(t.Context(), &parent.Config{
			Retriever: newEinoStore(t, newEinoEmbedder(t)), ParentIDKey: "source", OrigDocGetter: einoDocuments,
		})
		require.NoError(t, err)

		system := einoSystem(parents, 2)
		result := evaltest.Suite{Pairs: harness.Questions}.Run(t, system)
		evaltest.Assert(t, result, evaltest.AtLeast(evaltest.HitRate, 1), evaltest.AtLeast(evaltest.NDCG, 0.9))
		return result
	})
}

func TestEinoChat(t *testing.T) {
	answer := harness.Call(t, scripted.OpenAI, newEinoModel, func(ctx context.Context, model *openai.ChatModel, question string) (string, error) {
		reply, err := model.Generate(ctx, []*schema.Message{schema.UserMessage(question)})
		if err != nil {
			return "", err
		}
		return reply.Content, nil
	})
	assert.Equal(t, scripted.Answer, answer)
}

func TestEinoChatStream(t *testing.T) {
	answer := harness.Call(t, scripted.OpenAI, newEinoModel, func(ctx context.Context, model *openai.ChatModel, question string) (string, error) {
		stream, err := model.Stream(ctx, []*schema.Message{schema.UserMessage(question)})
		if err != nil {
			return "", err
		}
		reply, err := schema.ConcatMessageStream(stream)
		if err != nil {
			return "", err
		}
		return reply.Content, nil
	})
	assert.Equal(t, scripted.Answer, answer)
}

// The rest stands in for your database, since eino has no store in memory.

type einoStore struct{ chunks *chromem.Collection }

func newEinoStore(t *testing.T, embedder *embedding.Embedder) einoStore {
	return einoStore{newChromemCollection(t, func(ctx context.Context, text string) (vector []float32, err error) {
		vectors, err := embedder.EmbedStrings(ctx, []string{text})
		for _, x := range slices.Concat(vectors...) {
			vector = append(vector, float32(x))
		}
		return vector, err
	})}
}

func (s einoStore) Retrieve(ctx context.Context, query string, opts ...retriever.Option) (chunks []*schema.Document, err error) {
	found, err := s.chunks.Query(ctx, query, *retriever.GetCommonOptions(nil, opts...).TopK, nil, nil)
	for _, c := range found {
		chunks = append(chunks, &schema.Document{ID: c.ID, Content: c.Content, MetaData: map[string]any{"source": c.Metadata["source"]}})
	}
	return chunks, err
}

func einoDocuments(_ context.Context, ids []string) (docs []*schema.Document, err error) {
	for _, id := range ids {
		i := slices.IndexFunc(harness.Docs, func(doc strategies.Document) bool { return doc.ID == id })
		docs = append(docs, &schema.Document{ID: id, Content: harness.Docs[i].Text})
	}
	return docs, nil
}
