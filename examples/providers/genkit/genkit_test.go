package genkit_test

import (
	"cmp"
	"context"
	"net/http"
	"os"
	"testing"

	"github.com/firebase/genkit/go/ai"
	"github.com/firebase/genkit/go/genkit"
	"github.com/firebase/genkit/go/plugins/googlegenai"
	"github.com/firebase/genkit/go/plugins/localvec"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/examples/providers/internal/harness"
	"github.com/ragtest/ragtest/examples/providers/internal/scripted"
	"github.com/ragtest/ragtest/strategies"
)

// The plugin takes no HTTP client, but keeps the default transport that it
// finds when it starts. No test may run in parallel with the swap.
func newGenkit(t *testing.T) *genkit.Genkit {
	standard := http.DefaultTransport
	http.DefaultTransport = evaltest.HTTPClient(t).Transport
	defer func() { http.DefaultTransport = standard }()
	return genkit.Init(t.Context(),
		genkit.WithPlugins(&googlegenai.GoogleAI{APIKey: cmp.Or(os.Getenv("GEMINI_API_KEY"), evaltest.PlaceholderKey)}),
		genkit.WithDefaultModel("googleai/gemini-flash-latest"),
	)
}

// genkitSystem puts any retriever under test. Each document's ID is in its metadata.
func genkitSystem(g *genkit.Genkit, retriever ai.Retriever) evaltest.QueryFunc {
	return func(ctx context.Context, q rag.Query) (answer rag.Answer, err error) {
		found, err := genkit.Retrieve(ctx, g, ai.WithRetriever(retriever), ai.WithTextDocs(q.Text))
		for _, doc := range cmp.Or(found, &ai.RetrieverResponse{}).Documents {
			answer.Contexts = append(answer.Contexts, strategies.Chunk{Doc: doc.Metadata["source"].(string), Text: doc.Content[0].Text})
		}
		return answer, err
	}
}

func TestGenkitRetriever(t *testing.T) {
	harness.Suite(t, scripted.Gemini, func(t *testing.T) *evaltest.Result {
		g := newGenkit(t)
		config := localvec.Config{Dir: t.TempDir(), Embedder: googlegenai.GoogleAIEmbedder(g, "gemini-embedding-001")}
		store, retriever, err := localvec.DefineRetriever(g, "ferries", config, nil)
		require.NoError(t, err)
		var docs []*ai.Document
		for _, doc := range harness.Docs {
			docs = append(docs, ai.DocumentFromText(doc.Text, map[string]any{"source": doc.ID}))
		}
		require.NoError(t, localvec.Index(t.Context(), docs, store))

		system := genkitSystem(g, retriever)
		result := evaltest.Suite{Pairs: harness.Questions}.Run(t, system)
		evaltest.Assert(t, result, evaltest.AtLeast(evaltest.HitRate, 1), evaltest.AtLeast(evaltest.NDCG, 0.9))
		return result
	})
}

func TestGenkitGenerate(t *testing.T) {
	answer := harness.Call(t, scripted.Gemini, newGenkit, func(ctx context.Context, g *genkit.Genkit, question string) (string, error) {
		return genkit.GenerateText(ctx, g, ai.WithPrompt(question))
	})
	assert.Equal(t, scripted.Answer, answer)
}

func TestGenkitStream(t *testing.T) {
	answer := harness.Call(t, scripted.Gemini, newGenkit, func(ctx context.Context, g *genkit.Genkit, question string) (text string, err error) {
		_, err = genkit.Generate(ctx, g, ai.WithPrompt(question), ai.WithStreaming(func(_ context.Context, piece *ai.ModelResponseChunk) error {
			text += piece.Text()
			return nil
		}))
		return text, err
	})
	assert.Equal(t, scripted.Answer, answer)
}
