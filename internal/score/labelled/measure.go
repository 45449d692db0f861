package labelled

import (
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/stats"
)

// Label returns the label that a metric is compared with, or 0. For the
// hallucination flag that is faithfulness.
func (item Item) Label(name metric.Name) float64 {
	switch name {
	case metric.AnswerSimilarity:
		return item.Labels.Similarity
	case metric.ContextRelevance:
		return item.Labels.Relevance
	}
	return item.Labels.Faithfulness
}

// Measure returns how well scores tell good items from bad, with a 95% interval by bootstrap
// over groups: balanced accuracy for the hallucination flag, and AUROC for a score.
func Measure(name metric.Name, scores []float64, good []bool, groups []string) (figure, lo, hi float64) {
	all, accepted := make([]int, len(scores)), make([]bool, len(scores))
	for i, score := range scores {
		all[i], accepted[i] = i, !name.Warns(score)
	}
	statistic := func(items []int) float64 {
		if name == metric.HallucinationRate {
			return stats.BalancedAccuracy(stats.Pick(accepted, items), stats.Pick(good, items))
		}
		return stats.AUROC(stats.Pick(scores, items), stats.Pick(good, items))
	}
	lo, hi = stats.Bootstrap(groups, statistic)
	return statistic(all), lo, hi
}
