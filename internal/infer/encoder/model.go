// Package encoder runs BERT and DeBERTa-v3 from Hugging Face's files.
//
// An input gives the same bits on every machine, whatever else is in its batch.
// All models and callers share one worker for each core.
package encoder

import (
	"context"
	"errors"
	"fmt"
	"math"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/ragtest/ragtest/internal/infer/kernel"
	"github.com/ragtest/ragtest/internal/infer/tokenizer"
)

var (
	// ErrUnsupported is for another architecture, activation, option or data type.
	ErrUnsupported = errors.New("unsupported model")
	// ErrCorrupt is for files that are damaged, or that do not belong together.
	ErrCorrupt = errors.New("damaged or mismatched model")
	// ErrInput is for an input that is empty, too long or of another vocabulary.
	ErrInput = errors.New("the model cannot read the input")
	// ErrNoHead is for Classify on a model that only embeds.
	ErrNoHead = errors.New("the model has no classification head")
)

// A Model is safe for concurrent use. It keeps model.safetensors open, to read
// the embeddings of words, until it is garbage.
type Model struct {
	embeddings embeddings
	layers     []layer
	head       *head // or nil

	labels    []string
	maxTokens int
}

// Labels names the logits of Classify. It is nil without a classification head.
func (m *Model) Labels() []string { return slices.Clone(m.labels) }

// MaxTokens is the length of the longest input, with its special tokens.
func (m *Model) MaxTokens() int { return m.maxTokens }

// Classify returns each input's logits.
func (m *Model) Classify(ctx context.Context, inputs []tokenizer.Encoding) ([][]float32, error) {
	if m.head == nil {
		return nil, ErrNoHead
	}
	return m.run(ctx, inputs, m.layers, firstTokens, func(w *worker, x kernel.Matrix, _ stack) [][]float32 {
		return copyRows(m.head.Forward(w, x))
	})
}

// Pooling is how the vectors of an input's tokens become one.
type Pooling int

// The first two are the poolings of sentence-transformers.
const (
	MeanPooling Pooling = iota
	FirstTokenPooling
	// InnerMeanPooling is the mean two thirds of the way up, below the layers that
	// training gave over to the model's own task.
	InnerMeanPooling
)

// Embed returns each input's vector, which is not normalised.
func (m *Model) Embed(ctx context.Context, inputs []tokenizer.Encoding, pooling Pooling) ([][]float32, error) {
	switch pooling {
	case MeanPooling:
		return m.run(ctx, inputs, m.layers, allTokens, meanRows)
	case InnerMeanPooling:
		return m.run(ctx, inputs, m.layers[:2*len(m.layers)/3], allTokens, meanRows)
	case FirstTokenPooling:
		return m.run(ctx, inputs, m.layers, firstTokens, func(_ *worker, x kernel.Matrix, _ stack) [][]float32 { return copyRows(x) })
	}
	return nil, fmt.Errorf("%w: pooling %d", ErrUnsupported, pooling)
}

// A readout turns the last layer's rows into one result for each input of a stack.
type readout func(*worker, kernel.Matrix, stack) [][]float32

func (m *Model) run(ctx context.Context, inputs []tokenizer.Encoding, layers []layer, wanted tokens, read readout) ([][]float32, error) {
	defer runtime.KeepAlive(m) // whose cleanup frees the weights
	for i, input := range inputs {
		if err := m.check(input); err != nil {
			return nil, fmt.Errorf("%w: input %d %w", ErrInput, i+1, err)
		}
	}
	results := make([][]float32, len(inputs))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(cap(workers))
	for first, s := range stacks(inputs) {
		group.Go(func() error {
			return withWorker(ctx, func(w *worker) error {
				x, err := m.forward(ctx, w, s, layers, wanted)
				if err == nil {
					copy(results[first:], read(w, x, s))
				}
				return err
			})
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	for i, result := range results {
		if slices.ContainsFunc(result, notFinite) {
			return nil, fmt.Errorf("%w: its output for input %d is NaN or infinite", ErrCorrupt, i+1)
		}
	}
	return results, nil
}

func (m *Model) check(input tokenizer.Encoding) error {
	switch n := len(input.IDs); {
	case n == 0:
		return errors.New("has no tokens")
	case n > m.maxTokens:
		return fmt.Errorf("has %d tokens, and the limit is %d", n, m.maxTokens)
	case len(input.Types) != 0 && len(input.Types) != n:
		return fmt.Errorf("has %d tokens but %d token types", n, len(input.Types))
	}
	return m.embeddings.check(input)
}

// forward returns the last layer's row for each wanted token.
func (m *Model) forward(ctx context.Context, w *worker, s stack, layers []layer, wanted tokens) (kernel.Matrix, error) {
	x, err := m.embeddings.Forward(w, s)
	if err != nil {
		return x, err
	}
	for i := range layers {
		if err := ctx.Err(); err != nil {
			return x, err
		}
		if i < len(layers)-1 {
			x = layers[i].Forward(w, x, s, allTokens)
		} else {
			x = layers[i].Forward(w, x, s, wanted)
		}
	}
	return x, nil
}

func copyRows(x kernel.Matrix) [][]float32 {
	rows := make([][]float32, x.Rows)
	for i := range rows {
		rows[i] = slices.Clone(x.Row(i))
	}
	return rows
}

func meanRows(_ *worker, x kernel.Matrix, s stack) [][]float32 {
	means := make([][]float32, len(s.inputs))
	for i := range means {
		means[i] = meanRow(s.rowsOf(i, x))
	}
	return means
}

func meanRow(x kernel.Matrix) []float32 {
	mean := make([]float32, x.Columns)
	for i := range x.Rows {
		addTo(mean, x.Row(i))
	}
	for j := range mean {
		mean[j] /= float32(x.Rows)
	}
	return mean
}

func addTo(sums, values []float32) {
	for j, value := range values[:len(sums)] {
		sums[j] += value
	}
}

func notFinite(x float32) bool { return math.IsNaN(float64(x)) || math.IsInf(float64(x), 0) }
