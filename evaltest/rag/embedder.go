package rag

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/sashabaranov/go-openai"
	"golang.org/x/sync/errgroup"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/provider/api"
	"github.com/ragtest/ragtest/internal/provider/client"
)

const (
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

	// BatchSize is the most texts in one request. Zero means 100 for Gemini,
	// 96 for Cohere and 2,048 for others. Requests are also kept under 300,000
	// tokens, and one that the server refuses is sent again in smaller parts.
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
	switch has := e.modelHas; {
	case has("e5") && !has("instruct") && !has("mistral"): // those take a task description instead
		return "query: ", "passage: "
	case has("nomic") && has("text"):
		return "search_query: ", "search_document: "
	}
	return "", ""
}

// modelHas reports whether word is part of the model's name.
func (e Embedder) modelHas(word string) bool {
	words := strings.FieldsFunc(strings.ToLower(e.Model), func(r rune) bool { return strings.ContainsRune("/-_:. ", r) })
	return slices.Contains(words, word)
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
	for start, most := 0, e.batchSize(); start < len(inputs); {
		end := start + batchLen(inputs[start:], most)
		batch, into := inputs[start:end], vectors[start:end]
		group.Go(func() error { return e.embedBatch(ctx, batch, into) })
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

// batchSize goes by the host, and for a gateway by the model's name.
func (e Embedder) batchSize() int {
	var host string
	if base, err := url.Parse(e.API.BaseURL); err == nil {
		host = strings.ToLower(base.Hostname())
	}
	switch has := e.modelHas; {
	case e.BatchSize > 0:
		return e.BatchSize
	case host == "api.cohere.ai", host == "api.cohere.com", has("cohere"), strings.HasPrefix(e.Model, "embed-"):
		return 96
	case host == "generativelanguage.googleapis.com", has("gemini"):
		return 100
	}
	return 2048
}

// batchLen returns how many of inputs fit in one request, which is at least one.
func batchLen(inputs []string, most int) int {
	inputs = inputs[:min(len(inputs), most)]
	size := 0
	for i, input := range inputs {
		if size += len(input); size > maxEmbedBytes && i > 0 {
			return i
		}
	}
	return len(inputs)
}

// embedBatch halves its requests for as long as the server refuses them. Each
// server words its limit differently, so any refusal may be one of size.
func (e Embedder) embedBatch(ctx context.Context, inputs []string, into [][]float32) error {
	for n := len(inputs); len(inputs) > 0; n = min(n, len(inputs)) {
		if err := ctx.Err(); err != nil {
			return err
		}
		held, hold := modelcall.WithHold(ctx)
		err := e.request(held, inputs[:n], into[:n])
		if unsaved := hold.Settle(err == nil); unsaved != nil {
			return errors.Join(err, unsaved)
		}
		failure, failed := errors.AsType[*api.Failure](err)
		switch {
		case err == nil:
			inputs, into = inputs[n:], into[n:]
		case !failed || n == 1:
			return err
		case slices.Contains([]int{http.StatusBadRequest, http.StatusRequestEntityTooLarge, http.StatusUnprocessableEntity}, failure.Status):
			n = (n + 1) / 2
		default:
			return fmt.Errorf("%w; if %d texts are too many for one request, lower rag.Embedder's BatchSize", err, n)
		}
	}
	return nil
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
