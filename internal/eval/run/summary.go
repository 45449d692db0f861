package run

import "github.com/ragtest/ragtest/internal/base/metric"

// Summary is one system's entry in the summary file, and has the fields of evaltest.Summary.
type Summary struct {
	AvgContextRelevance float64 `json:"avg_context_relevance"`
	AvgAnswerSimilarity float64 `json:"avg_answer_similarity"`
	AvgFaithfulness     float64 `json:"avg_faithfulness"`
	HallucinationRate   float64 `json:"hallucination_rate"`
	TotalQuestions      int     `json:"total_questions"`
	FailedQuestions     int     `json:"failed_questions"`
}

// Summary gives 0 for a mean that cannot be had.
func (r *Result) Summary() (s Summary) {
	if r == nil {
		return s
	}
	s.AvgContextRelevance, _ = r.Mean(metric.ContextRelevance)
	s.AvgAnswerSimilarity, _ = r.Mean(metric.AnswerSimilarity)
	s.AvgFaithfulness, _ = r.Mean(metric.Faithfulness)
	s.HallucinationRate, _ = r.Mean(metric.HallucinationRate)
	s.FailedQuestions = len(r.Errored())
	s.TotalQuestions = len(r.Questions) - s.FailedQuestions
	return s
}
