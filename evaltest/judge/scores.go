package judge

import "github.com/ragtest/ragtest/internal/base/metric"

// The built-in scores, by the names that prompts and gates use.
const (
	relevanceKey    = string(metric.ContextRelevance)
	similarityKey   = string(metric.AnswerSimilarity)
	faithfulnessKey = string(metric.Faithfulness)
)

// set stores a score by name. Extra must exist if name is a custom criterion.
func (v *Verdict) set(name string, score float64) {
	switch name {
	case relevanceKey:
		v.ContextRelevance = score
	case similarityKey:
		v.AnswerSimilarity = score
	case faithfulnessKey:
		v.Faithfulness = score
	default:
		v.Extra[name] = score
	}
}

// get returns a score by name, or 0 if it was not measured.
func (v *Verdict) get(name string) float64 {
	switch name {
	case relevanceKey:
		return v.ContextRelevance
	case similarityKey:
		return v.AnswerSimilarity
	case faithfulnessKey:
		return v.Faithfulness
	}
	return v.Extra[name]
}
