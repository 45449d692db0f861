// Package fit computes the neural judges' weights, and measures them on questions that
// were held out of the fit. It is given the models by a test of evaltest/neural, which
// .ci/models/measure.sh runs.
package fit

import (
	"cmp"
	"slices"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/entail"
	"github.com/ragtest/ragtest/internal/score/labelled"
	"github.com/ragtest/ragtest/internal/score/linear"
)

// Weights fits all but one fold; -1 leaves out none. talk is taken as it is.
func Weights(sets []Set, talk []float64, without int) entail.Weights {
	const ridge = 0.002
	features := func(m Model, name metric.Name, of func(entail.Evidence) []float64) []linear.Example {
		return examples(sets, m, name, without, of)
	}
	return entail.Weights{
		Claim:             claimWeights(sets, without, false),
		ClaimWithExpected: claimWeights(sets, without, true),
		Answer: linear.Fit(features(Answer, metric.Faithfulness, func(e entail.Evidence) []float64 {
			if len(e.Support.Claims) == 0 {
				return nil
			}
			return e.Support.AnswerFeatures()
		}), 5*ridge), // its sets have few bad answers
		Similarity: linear.Fit(features(Similarity, metric.AnswerSimilarity, func(e entail.Evidence) []float64 { return e.Similarity.Features }), ridge),
		Relevance:  linear.Fit(features(Relevance, metric.ContextRelevance, func(e entail.Evidence) []float64 { return e.Relevance.Features }), ridge),
		Talk:       talk,
	}
}

// claimWeights learns about claims from labels on whole answers. An answer is as good as
// its worst claim, so each round takes that one by the weights so far, and fits again.
func claimWeights(sets []Set, without int, withExpected bool) []float64 {
	const rounds, ridge = 6, 0.002
	quality := func(features []float64) float64 { return features[0] } // at first, by entailment alone
	var weights []float64
	for range rounds {
		weights = linear.Fit(examples(sets, Claim, metric.Faithfulness, without, func(e entail.Evidence) []float64 {
			if s := e.Support; s.DecidedByRule() || s.Unread || withExpected && !s.BacksExpected {
				return nil
			}
			return slices.MinFunc(e.Support.ClaimFeatures(withExpected), func(a, b []float64) int { return cmp.Compare(quality(a), quality(b)) })
		}), ridge)
		fitted := weights
		quality = func(features []float64) float64 { return linear.Logit(fitted, features) }
	}
	return weights
}

// examples gathers a model's rows, but those for which features gives nil. The good
// and the bad rows of a set weigh the same.
func examples(sets []Set, m Model, name metric.Name, without int, features func(entail.Evidence) []float64) []linear.Example {
	var all []linear.Example
	for _, s := range sets {
		if s.Fits[m] == 0 {
			continue
		}
		from, count := len(all), map[bool]float64{}
		for _, r := range s.rows {
			label := r.Label(name)
			if label == 0 || labelled.Fold(groupOf(r.Item)) == without {
				continue
			}
			if f := features(r.evidence); f != nil {
				all = append(all, linear.Example{Features: f, Good: label >= labelled.Good})
				count[label >= labelled.Good]++
			}
		}
		for i := from; i < len(all); i++ {
			all[i].Weight = s.Fits[m] / count[all[i].Good]
		}
	}
	return all
}
