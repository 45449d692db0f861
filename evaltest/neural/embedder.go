package neural

import (
	"cmp"
	"context"

	"github.com/ragtest/ragtest/internal/infer/model"
	"github.com/ragtest/ragtest/strategies"
)

// Embedder is a [strategies.Embedder] that runs a sentence-transformers model
// in this process, with no key. It is safe for concurrent use.
//
// The default model is for English. It reads the first 256 tokens of a text,
// which is about 190 words, and the rest has no effect on the vector: keep
// chunks below that, or the ends of long ones cannot be found. Another model's
// limit is the max_seq_length of its sentence_bert_config.json, and usually at
// most 512.
type Embedder struct {
	// Model is a name on the Hugging Face hub, name@revision, or a folder such
	// as ./models/mine. Empty means sentence-transformers/all-MiniLM-L6-v2, a
	// download of 91 MB. For about 50 languages there is
	// sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2, which is
	// 480 MB and reads 128 tokens. Both are pinned to a commit. Any other name
	// without a revision follows its main branch.
	//
	// The model must be a BERT or DeBERTa-v3 with model.safetensors and
	// tokenizer.json, pooled by the mean or the first token. Any other is an
	// error. No prefix is added to a text, such as the "query: " that e5 expects.
	Model string

	_ [0]func()
}

var _ strategies.Embedder = Embedder{}

// Embed returns one vector of unit length per text, in order. The first call
// downloads the model if need be. Vectors are kept on disk, so a text is
// computed once.
func (e Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return model.Open(cmp.Or(e.Model, model.Embedding)).Embed(ctx, texts)
}
