package metric

// Scores holds what was measured of one question, or the means of many.
type Scores map[Name]float64

// OverallParts are the metrics that [Scores.Overall] reads.
var OverallParts = []Name{ContextRelevance, AnswerSimilarity, Faithfulness, HallucinationRate}

// Weighted is the overall score before hallucinations discount it.
func (s Scores) Weighted() float64 {
	return 0.3*s[ContextRelevance] + 0.4*s[AnswerSimilarity] + 0.3*s[Faithfulness]
}

// Overall reports false if one of the three judged scores is missing.
func (s Scores) Overall() (float64, bool) {
	if s[ContextRelevance] == 0 || s[AnswerSimilarity] == 0 || s[Faithfulness] == 0 {
		return 0, false
	}
	return s.Weighted() * (1 - s[HallucinationRate]), true
}
