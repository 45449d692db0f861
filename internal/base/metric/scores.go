package metric

// Scores holds what was measured of one question, or the means of many.
type Scores map[Name]float64

// OverallParts are the metrics that [Scores.Overall] reads.
var OverallParts = []Name{ContextRelevance, AnswerSimilarity, Faithfulness, HallucinationRate}

// Overall weighs the three judged scores and discounts them by the
// hallucination rate. It reports false if one of the three is missing.
func (s Scores) Overall() (float64, bool) {
	relevance, similarity, faithfulness := s[ContextRelevance], s[AnswerSimilarity], s[Faithfulness]
	if relevance == 0 || similarity == 0 || faithfulness == 0 {
		return 0, false
	}
	return (0.3*relevance + 0.4*similarity + 0.3*faithfulness) * (1 - s[HallucinationRate]), true
}
