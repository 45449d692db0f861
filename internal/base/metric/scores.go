package metric

import (
	"iter"
	"maps"
)

// Scores holds what was measured of one question, or the means of many.
type Scores map[Name]float64

// View reads scores in place, whichever type their map's keys have.
type View interface {
	Lookup(Name) (float64, bool)
	Of(Name) float64 // 0 if it was not measured
	All() iter.Seq2[Name, float64]
}

// Lookup implements [View].
func (s Scores) Lookup(n Name) (float64, bool) { score, ok := s[n]; return score, ok }

// Of implements [View].
func (s Scores) Of(n Name) float64 { return s[n] }

// All implements [View].
func (s Scores) All() iter.Seq2[Name, float64] { return maps.All(s) }

// ViewOf returns a view that shares a map whose keys are as users know them.
func ViewOf[K ~string](scores map[K]float64, own Own) View { return view[K]{scores, own} }

type view[K ~string] struct {
	scores map[K]float64
	own    Own
}

func (v view[K]) Lookup(n Name) (float64, bool) {
	if v.own.Name(n.String()) != n {
		return 0, false
	}
	score, ok := v.scores[K(n.String())]
	return score, ok
}

func (v view[K]) Of(n Name) float64 { score, _ := v.Lookup(n); return score }

func (v view[K]) All() iter.Seq2[Name, float64] {
	return func(yield func(Name, float64) bool) {
		for key, score := range v.scores {
			if !yield(v.own.Name(string(key)), score) {
				return
			}
		}
	}
}

// OverallParts are the metrics that [Scores.Overall] reads.
var OverallParts = []Name{ContextRelevance, AnswerSimilarity, Faithfulness, HallucinationRate}

// Weighted is the overall score before hallucinations discount it.
func (s Scores) Weighted() float64 {
	return 0.3*s[ContextRelevance] + 0.4*s[AnswerSimilarity] + 0.3*s[Faithfulness]
}

// OverallWithoutRelevance is the overall score of questions that have no relevance
// to measure, in which the other two scores keep their proportions.
func (s Scores) OverallWithoutRelevance() (float64, bool) {
	parts := maps.Clone(s)
	parts[ContextRelevance] = (0.4*s[AnswerSimilarity] + 0.3*s[Faithfulness]) / 0.7
	return parts.Overall()
}

// Overall reports false if one of its parts is missing.
func (s Scores) Overall() (float64, bool) {
	rate, ok := s[HallucinationRate]
	if !ok || s[ContextRelevance] == 0 || s[AnswerSimilarity] == 0 || s[Faithfulness] == 0 {
		return 0, false
	}
	return s.Weighted() * (1 - rate), true
}
