package evaltest

import (
	"fmt"
	"slices"

	"github.com/ragtest/ragtest/internal/base/metric"
)

// Metric names a measure of quality. Any key of [judge.Verdict.Extra] is one too.
type Metric string

// The built-in metrics.
const (
	ContextRelevance  Metric = "context_relevance"  // 1..10: do the chunks answer the question?
	AnswerSimilarity  Metric = "answer_similarity"  // 1..10: is it the expected answer?
	Faithfulness      Metric = "faithfulness"       // 1..10: does it rest on the context?
	HallucinationRate Metric = "hallucination_rate" // 0..1, lower is better
	Overall           Metric = "overall"            // 0..10: see [Summary.Overall]
	EvidenceRecall    Metric = "evidence_recall"    // 0..1: the share of the evidence that was retrieved
	EvidencePrecision Metric = "evidence_precision" // 0..1: the share of the retrieved text that is evidence
	EvidenceIoU       Metric = "evidence_iou"       // 0..1: intersection over union of the two
)

var builtInMetrics = []Metric{
	ContextRelevance, AnswerSimilarity, Faithfulness, HallucinationRate, Overall,
	EvidenceRecall, EvidencePrecision, EvidenceIoU,
}

// standard is a metric's target and warning line.
type standard struct {
	metric          Metric
	target, warning float64
	meaning         string // of the warning
}

var standards = []standard{
	{ContextRelevance, metric.ContextRelevance.Def().Limits.Target, metric.ContextRelevance.Def().Limits.Warning, "retrieval needs work"},
	{AnswerSimilarity, metric.AnswerSimilarity.Def().Limits.Target, metric.AnswerSimilarity.Def().Limits.Warning, "answers are off target"},
	{Faithfulness, metric.Faithfulness.Def().Limits.Target, metric.Faithfulness.Def().Limits.Warning, "the model adds outside knowledge"},
	{HallucinationRate, metric.HallucinationRate.Def().Limits.Target, metric.HallucinationRate.Def().Limits.Warning, "answers are often fabricated"},
}

func (m Metric) standard() (standard, bool) {
	i := slices.IndexFunc(standards, func(s standard) bool { return s.metric == m })
	if i < 0 {
		return standard{}, false
	}
	return standards[i], true
}

func (m Metric) ofEvidence() bool {
	return m == EvidenceRecall || m == EvidencePrecision || m == EvidenceIoU
}

// ofJudge reports whether a verdict gives the metric directly.
func (m Metric) ofJudge() bool { return !m.ofEvidence() && m != Overall }

// scale returns the lowest and highest value that the metric can take.
func (m Metric) scale() (lo, hi float64) {
	switch {
	case m.ofEvidence() || m == HallucinationRate:
		return 0, 1
	case m == Overall:
		return 0, metric.MaxScore
	default:
		return metric.MinScore, metric.MaxScore
	}
}

// onScale is false for NaN too.
func (m Metric) onScale(v float64) bool {
	lo, hi := m.scale()
	return v >= lo-metric.Tolerance && v <= hi+metric.Tolerance
}

// gain is the change from before to after, positive when it is for the better.
func (m Metric) gain(before, after float64) float64 {
	if m == HallucinationRate {
		return before - after
	}
	return after - before
}

// meets reports whether v is as good as limit.
func (m Metric) meets(v, limit float64) bool { return m.gain(limit, v) >= -metric.Tolerance }

func (m Metric) decimals() int {
	if m.ofEvidence() {
		return 3
	}
	return 2
}

func (m Metric) format(v float64) string { return fmt.Sprintf("%.*f", m.decimals(), v) }

// sortMetrics puts the built-in metrics in their usual order, then the rest by name.
func sortMetrics(set map[Metric]bool) []Metric {
	var sorted, custom []Metric
	for _, m := range builtInMetrics {
		if set[m] {
			sorted = append(sorted, m)
		}
	}
	for m := range set {
		if !slices.Contains(builtInMetrics, m) {
			custom = append(custom, m)
		}
	}
	slices.Sort(custom)
	return append(sorted, custom...)
}
