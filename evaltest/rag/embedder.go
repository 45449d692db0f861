package rag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
	"golang.org/x/sync/errgroup"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/client"
)

const (
	maxEmbedInputs = 2048
	// maxEmbedBytes is OpenAI's limit on tokens in a request. No token is
	// shorter than a byte, so it holds in any language without a tokenizer.
	maxEmbedBytes = 300_000
	embedsAtOnce  = 4
)

// Embedder is a [strategies.Embedder] that calls an embeddings endpoint.
type Embedder struct {
	// API is the endpoint. evaltest.OpenAI gives one that records each text
	// by itself, so that one changed chunk costs one embedding.
	API openai.ClientConfig

	// Model is the embedding model. Empty means text-embedding-3-small.
	Model string

	// QueryPrefix and PassagePrefix go in front of each text. If both are
	// empty, they are the ones that an e5 or nomic model needs, going by its
	// name, and none for any other.
	QueryPrefix, PassagePrefix string

	// NoPrefix sends texts as they are, for a server that adds the prefixes.
	NoPrefix bool

	// Dimensions asks for shorter vectors. Zero means the model's own length.
	Dimensions int

	// BatchSize is the most texts in one request. Zero means 2,048. Requests
	// are also kept under 300,000 tokens.
	BatchSize int
}

// Embed returns one vector per passage, in order. A blank text is an error.
func (e Embedder) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	_, prefix := e.prefixes()
	return e.embed(ctx, prefix, texts)
}

// EmbedQuery returns the vector of a question.
func (e Embedder) EmbedQuery(ctx context.Context, text string) ([]float32, error) {
	prefix, _ := e.prefixes()
	vectors, err := e.embed(ctx, prefix, []string{text})
	if err != nil {
		return nil, err
	}
	return vectors[0], nil
}

func (e Embedder) prefixes() (query, passage string) {
	if e.NoPrefix {
		return "", ""
	}
	if e.QueryPrefix != "" || e.PassagePrefix != "" {
		return e.QueryPrefix, e.PassagePrefix
	}
	words := strings.FieldsFunc(strings.ToLower(e.Model), func(r rune) bool { return strings.ContainsRune("/-_:. ", r) })
	has := func(word string) bool { return slices.Contains(words, word) }
	switch {
	case has("e5") && !has("instruct") && !has("mistral"): // those take a task description instead
		return "query: ", "passage: "
	case has("nomic") && has("text"):
		return "search_query: ", "search_document: "
	}
	return "", ""
}

func (e Embedder) embed(ctx context.Context, prefix string, texts []string) ([][]float32, error) {
	if e.BatchSize < 0 || e.Dimensions < 0 {
		return nil, fmt.Errorf("%w: rag.Embedder: BatchSize is %d and Dimensions is %d: neither may be negative", modelcall.ErrFatal, e.BatchSize, e.Dimensions)
	}
	inputs := make([]string, len(texts))
	for i, text := range texts {
		if strings.TrimSpace(text) == "" {
			return nil, fmt.Errorf("text %d of %d is blank, and has no embedding", i+1, len(texts))
		}
		inputs[i] = prefix + text
	}

	vectors := make([][]float32, len(inputs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(embedsAtOnce)
	for start := 0; start < len(inputs); {
		end := start + e.batchLen(inputs[start:])
		batch, into := inputs[start:end], vectors[start:end]
		group.Go(func() error {
			if err := ctx.Err(); err != nil {
				return err
			}
			ctx, hold := modelcall.WithHold(ctx)
			err := e.request(ctx, batch, into)
			return errors.Join(err, hold.Settle(err == nil))
		})
		start = end
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	if err := e.checkLengths(vectors); err != nil {
		return nil, err
	}
	return vectors, nil
}

// batchLen returns how many of inputs fit in one request, which is at least one.
func (e Embedder) batchLen(inputs []string) int {
	inputs = inputs[:min(len(inputs), cmp.Or(e.BatchSize, maxEmbedInputs))]
	size := 0
	for i, input := range inputs {
		if size += len(input); size > maxEmbedBytes && i > 0 {
			return i
		}
	}
	return len(inputs)
}

func (e Embedder) request(ctx context.Context, inputs []string, into [][]float32) error {
	// No encoding is named: floats are the default, and all that some servers send.
	embeddings, err := client.Embed(ctx, e.API, openai.EmbeddingRequest{
		Input:      inputs,
		Model:      cmp.Or(openai.EmbeddingModel(e.Model), openai.SmallEmbedding3),
		Dimensions: e.Dimensions,
	})
	if err != nil {
		return err
	}
	if len(embeddings) != len(inputs) {
		return fmt.Errorf("the server sent %d embeddings for %d texts", len(embeddings), len(inputs))
	}
	for _, item := range embeddings {
		if item.Index < 0 || item.Index >= len(into) || into[item.Index] != nil {
			return fmt.Errorf("the server sent an embedding with index %d, which is repeated or not among the %d texts", item.Index, len(inputs))
		}
		into[item.Index] = item.Embedding
	}
	return e.checkLengths(into)
}

func (e Embedder) checkLengths(vectors [][]float32) error {
	for _, vector := range vectors {
		if len(vector) == 0 {
			return errors.New("the server sent an empty embedding")
		}
		if want := cmp.Or(e.Dimensions, len(vectors[0])); len(vector) != want {
			return fmt.Errorf("the server sent an embedding of %d dimensions where %d were expected", len(vector), want)
		}
	}
	return nil
}
