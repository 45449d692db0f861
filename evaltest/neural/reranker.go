package neural

import (
	"cmp"
	"context"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/infer/model"
)

// Reranker is a [rag.Scorer] that runs a cross-encoder in this process, with no
// key. It is safe for concurrent use.
//
// The default model is for English. It reads 512 tokens of the query and a text
// together, which is about 380 words. Past that, the longer of the two loses its
// end, which then has no effect on the score. Another model's limit is the
// max_position_embeddings of its config.json.
type Reranker struct {
	// Model is a name on the Hugging Face hub, name@revision, or a folder such
	// as ./models/mine. Empty means cross-encoder/ms-marco-MiniLM-L6-v2, a
	// download of 92 MB that is pinned to a commit. It was trained on MS MARCO,
	// whose terms are non-commercial. Any other name without a revision follows
	// its main branch.
	//
	// The model must be a BERT or DeBERTa-v3 with model.safetensors and
	// tokenizer.json, whose head gives one score. Any other is an error.
	Model string

	_ [0]func()
}

var _ rag.Scorer = Reranker{}

// Score returns the model's logit for each text, in order: higher is more
// relevant, and it may be negative. The first call downloads the model if need
// be. Scores are kept on disk, so a query and a text are computed once.
func (r Reranker) Score(ctx context.Context, query string, texts []string) ([]float64, error) {
	pairs := make([]model.Pair, len(texts))
	for i, text := range texts {
		pairs[i] = model.Pair{First: query, Second: text}
	}
	return model.Open(cmp.Or(r.Model, model.Reranking)).Score(ctx, pairs)
}
