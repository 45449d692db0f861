// Package model turns text into a model's numbers. It fetches a model when it
// is first needed, loads it once per process, and keeps its results on disk.
//
// An error that is not the context's is a [modelcall.ErrFatal], so a run stops
// and shows it once. It also matches its cause, from this package, hub, encoder
// or tokenizer.
package model

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/infer/hub"
)

// The models that are pinned by commit and SHA-256.
const (
	Entailment             = hub.Entailment
	MultilingualEntailment = hub.MultilingualEntailment
	Reranking              = hub.Reranking
	Embedding              = hub.Embedding
	MultilingualEmbedding  = hub.MultilingualEmbedding
)

// ErrWrongKind is for a model that was made for another job than it is given.
var ErrWrongKind = errors.New("wrong kind of model")

// A Pair is two texts that a classifier reads together.
type Pair struct{ First, Second string }

// A Model is safe for concurrent use.
type Model struct {
	name string

	mu      sync.Mutex
	current *instance
}

var models sync.Map // of *Model, by name

// Open returns the one Model for a hub name, name@revision or folder. It reads nothing yet.
func Open(name string) *Model {
	m, _ := models.LoadOrStore(name, &Model{name: name})
	return m.(*Model)
}

// Labels names the logits of [Model.Classify]. It needs no weights.
func (m *Model) Labels(ctx context.Context) ([]string, error) {
	d, err := m.describe(ctx, classifier)
	if err != nil {
		return nil, m.explain(ctx, err)
	}
	return slices.Clone(d.labels), nil
}

// Classify returns each pair's logits. If a pair is too long for the model, its
// longer text loses its end first.
func (m *Model) Classify(ctx context.Context, pairs []Pair) ([][]float32, error) {
	return m.run(ctx, classifier, pairs)
}

// Score is [Model.Classify] for a model that gives one logit, as a reranker does.
func (m *Model) Score(ctx context.Context, pairs []Pair) ([]float64, error) {
	logits, err := m.run(ctx, scorer, pairs)
	if err != nil {
		return nil, err
	}
	scores := make([]float64, len(logits))
	for i := range scores {
		scores[i] = float64(logits[i][0])
	}
	return scores, nil
}

// Embed returns each text's vector as sentence-transformers has it, at unit
// length. A text that is too long for the model loses its end.
func (m *Model) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return m.run(ctx, embedder, unpaired(texts))
}

// Features returns each text's mean vector at an inner layer, at unit length. Any
// model has them. They are for a classifier to be fitted on, and not for cosines.
func (m *Model) Features(ctx context.Context, texts []string) ([][]float32, error) {
	return m.run(ctx, innerLayer, unpaired(texts))
}

func unpaired(texts []string) []Pair {
	inputs := make([]Pair, len(texts))
	for i, text := range texts {
		inputs[i].First = text
	}
	return inputs
}

func (m *Model) run(ctx context.Context, job kind, inputs []Pair) ([][]float32, error) {
	if len(inputs) == 0 {
		return nil, nil
	}
	d, err := m.describe(ctx, job)
	if err != nil {
		return nil, m.explain(ctx, err)
	}
	outputs, err := d.outputs(ctx, inputs)
	if err != nil {
		return nil, m.explain(ctx, err)
	}
	return outputs, nil
}

// explain names the model in err. The meter is told too, since a system that
// hides the error behind a fallback must not pass for one that used the model.
func (m *Model) explain(ctx context.Context, err error) error {
	name := hub.ShortName(m.name)
	if stoppedBy(ctx, err) {
		return fmt.Errorf("%s: %w", name, err)
	}
	err = safetext.MaskError(fmt.Errorf("%w: %s: %w", modelcall.ErrFatal, name, err))
	modelcall.MeterOf(ctx).Block(err)
	return err
}

// stoppedBy reports whether err says only that its caller gave up.
func stoppedBy(ctx context.Context, err error) bool {
	return ctx.Err() != nil && errors.Is(err, ctx.Err())
}
