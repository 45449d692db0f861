package neural

import (
	"context"
	"sync"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/entail"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// Judge is a [judge.Judge] that understands rewording, and needs no key. It is
// deterministic, and gives the same scores on every machine.
//
// It checks each claim of the answer against the closest sentences of the
// contexts with an entailment model, and blends that with the word rules of
// [judge.Offline]. Citations, greetings and other small talk need no source. A
// number that is in no context, nor in the user's words or the closest right
// answer, is always a hallucination, even if it is a right sum. docs/choosing-a-judge.md
// says how often it agrees with people, and what it cannot see.
//
// The first verdict downloads three models, 560 MB in all. Some of their
// training data has non-commercial terms. Their results are kept on
// disk, so a rerun pays only for the texts that changed.
//
// AnswerSimilarity is not measured without an expected or accepted answer, nor
// ContextRelevance if there is no question either.
type Judge struct {
	// Multilingual selects two other models, of 1.1 GB in all, for answers that are
	// not in English or not in their context's language. They are weaker on English.
	Multilingual bool

	_ [0]func()
}

var _ judge.Judge = Judge{}

// A variant is the models and weights behind one kind of [Judge].
type variant struct {
	id     string
	models judgeModels
	scorer entail.Judge
}

func newVariant(name string, models judgeModels, multilingual bool) *variant {
	weights := entail.Fitted(multilingual)
	return &variant{
		id: name + "/" + weights.Version(models.names()...), models: models,
		scorer: entail.Judge{Models: models, Weights: weights, Multilingual: multilingual},
	}
}

var (
	english      = sync.OnceValue(func() *variant { return newVariant("neural", englishModels, false) })
	multilingual = sync.OnceValue(func() *variant { return newVariant("neural-multilingual", multilingualModels, true) })
)

func (j Judge) variant() *variant {
	if j.Multilingual {
		return multilingual()
	}
	return english()
}

// ID names the judge, the version of its rules and a checksum of its models and
// constants. It downloads nothing.
func (j Judge) ID() string { return j.variant().id }

// Judge scores one sample. It fails if a model cannot be had, if the contexts
// have more than 1 MiB in all or another text, or Accept in all, more than 64 KiB,
// on a turn of an unknown role, or if ctx is done.
func (j Judge) Judge(ctx context.Context, s judge.Sample) (judge.Verdict, error) {
	return j.variant().judge(ctx, s)
}

func (v *variant) judge(ctx context.Context, given judge.Sample) (judge.Verdict, error) {
	s, err := sample.Tidy(ctx, sample.Sample(given))
	if err != nil {
		return judge.Verdict{}, err
	}
	if err := entail.CheckSize(s); err != nil {
		return judge.Verdict{}, err
	}
	if err := v.models.prepare(ctx); err != nil {
		return judge.Verdict{}, err
	}
	evidence, err := v.scorer.Examine(ctx, s)
	if err != nil {
		return judge.Verdict{}, err
	}
	scores, reason := v.scorer.Weights.Grade(evidence)
	return judge.Verdict{
		ContextRelevance: scores[metric.ContextRelevance],
		AnswerSimilarity: scores[metric.AnswerSimilarity],
		Faithfulness:     scores[metric.Faithfulness],
		Hallucination:    scores[metric.HallucinationRate] == 1,
		Reasoning:        reason,
	}, nil
}
