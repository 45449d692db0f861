package rubric

// A judge's scale. 0 means not measured.
const (
	MinScore = 1.0
	MaxScore = 10.0
)

// A mean score below these, or a rate above, is a warning sign.
const (
	WarnContextRelevance  = 6.0
	WarnAnswerSimilarity  = 6.0
	WarnFaithfulness      = 7.0
	WarnHallucinationRate = 0.2
)

// A mean score at or above these, or a rate at or below, meets its target.
const (
	TargetContextRelevance  = 8.0
	TargetAnswerSimilarity  = 8.0
	TargetFaithfulness      = 9.0
	TargetHallucinationRate = 0.1
)

// Tolerance absorbs rounding: ten scores of 0.8 average below 0.8.
const Tolerance = 1e-9

// Overall weighs the three scores and discounts them by the hallucination rate.
func Overall(relevance, similarity, faithfulness, hallucinationRate float64) float64 {
	return (0.3*relevance + 0.4*similarity + 0.3*faithfulness) * (1 - hallucinationRate)
}

// Metrics returns the names of the built-in metrics, which no custom one may take.
func Metrics() []string {
	return []string{
		"context_relevance", "answer_similarity", "faithfulness", "hallucination_rate", "overall",
		"evidence_recall", "evidence_precision", "evidence_iou",
	}
}
