package neural

import (
	"context"
	"fmt"
	"slices"

	"github.com/ragtest/ragtest/internal/infer/model"
	"github.com/ragtest/ragtest/internal/score/entail"
)

// judgeModels names a judge's models, and runs them as an [entail.Models].
type judgeModels struct {
	entailment, embedding string
	reranking             string // "": rank by the embeddings
}

var (
	englishModels      = judgeModels{model.Entailment, model.Embedding, model.Reranking}
	multilingualModels = judgeModels{model.MultilingualEntailment, model.MultilingualEmbedding, ""}
)

func (m judgeModels) names() []string {
	return slices.DeleteFunc([]string{m.entailment, m.embedding, m.reranking}, func(name string) bool { return name == "" })
}

// prepare fetches all the models, so that a missing one fails the first question and not some later one.
func (m judgeModels) prepare(ctx context.Context) error {
	var all []*model.Model
	for _, name := range m.names() {
		all = append(all, model.Open(name))
	}
	return model.Prepare(ctx, all...)
}

func (m judgeModels) Infer(ctx context.Context, pairs []entail.Pair) ([]entail.Inference, error) {
	nli := model.Open(m.entailment)
	labels, err := nli.Labels(ctx)
	if err != nil {
		return nil, err
	}
	yes, neutral, no := slices.Index(labels, "entailment"), slices.Index(labels, "neutral"), slices.Index(labels, "contradiction")
	if min(yes, neutral, no) < 0 {
		return nil, fmt.Errorf("%w: %s has the labels %q, and not those of entailment", model.ErrWrongKind, m.entailment, labels)
	}
	inputs := make([]model.Pair, len(pairs))
	for i, p := range pairs {
		inputs[i] = model.Pair{First: p.Premise, Second: p.Hypothesis}
	}
	logits, err := nli.Classify(ctx, inputs)
	if err != nil {
		return nil, err
	}
	inferences := make([]entail.Inference, len(logits))
	for i, l := range logits {
		inferences[i] = entail.Inference{Entailment: float64(l[yes]), Neutral: float64(l[neutral]), Contradiction: float64(l[no])}
	}
	return inferences, nil
}

func (m judgeModels) Embed(ctx context.Context, texts []string) ([][]float32, error) {
	return model.Open(m.embedding).Embed(ctx, texts)
}

func (m judgeModels) Features(ctx context.Context, texts []string) ([][]float32, error) {
	return model.Open(m.entailment).Features(ctx, texts)
}

func (m judgeModels) Rank(ctx context.Context, question string, texts []string) ([]float64, error) {
	if m.reranking == "" {
		return entail.RankByCosine(ctx, m, question, texts)
	}
	return Reranker{Model: m.reranking}.Score(ctx, question, texts)
}
