package client

import (
	"context"

	"github.com/sashabaranov/go-openai"

	"github.com/ragtest/ragtest/internal/provider/api"
)

// Embed sends one request, and returns at least one embedding or an error.
func Embed(ctx context.Context, config openai.ClientConfig, r openai.EmbeddingRequest) ([]openai.Embedding, error) {
	x := exchange{config: config, op: api.Embeddings}
	resp, err := call(ctx, &x, (*openai.Client).CreateEmbeddings, openai.EmbeddingRequestConverter(r))
	if err == nil && len(resp.Data) == 0 {
		err = x.unusable("the reply has no embeddings")
	}
	return resp.Data, err
}
