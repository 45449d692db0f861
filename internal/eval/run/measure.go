package run

import (
	"strings"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

// measure computes every metric of an answered question.
func (e *Evaluation) measure(a *answered, target evidence.Target) {
	scores := MeanScores(a.Verdicts)
	if Applies(metric.EvidenceRecall, a.Pair) {
		m := e.batch.Corpus.Measure(target, a.Answer.Contexts)
		scores[metric.EvidenceRecall] = m.Recall
		scores[metric.EvidencePrecision] = m.Precision
		scores[metric.EvidenceIoU] = m.IoU
		a.evidence, a.Diagnosis = m.Evidence, e.diagnose(&a.Question, target)
	}
	a.Scores = metric.ViewOf(scores)
}

// Applies reports whether a pair has what the metric needs.
func Applies(m metric.Name, p golden.Pair) bool {
	switch m.Def().Needs {
	case metric.Evidence:
		return len(p.Evidence) > 0
	case metric.ExpectedAnswer:
		return strings.TrimSpace(p.ExpectedAnswer) != ""
	default:
		return true
	}
}

// MeanScores averages verdicts. A metric that one of them lacks is left out.
func MeanScores(verdicts []judge.Verdict) metric.Scores {
	sums, counts := metric.Scores{}, map[metric.Name]int{}
	add := func(m metric.Name, score float64) {
		if score != 0 || m.Def().YesOrNo {
			sums[m] += score
			counts[m]++
		}
	}
	for _, v := range verdicts {
		add(metric.ContextRelevance, v.ContextRelevance)
		add(metric.AnswerSimilarity, v.AnswerSimilarity)
		add(metric.Faithfulness, v.Faithfulness)
		if v.Hallucination {
			add(metric.HallucinationRate, 1)
		} else if !v.HallucinationUnmeasured {
			add(metric.HallucinationRate, 0)
		}
		for name, score := range v.Extra {
			add(metric.Name(name), score)
		}
	}
	for m := range sums {
		sums[m] /= float64(len(verdicts))
		if counts[m] != len(verdicts) {
			delete(sums, m)
		}
	}
	if overall, ok := sums.Overall(); ok {
		sums[metric.Overall] = overall
	}
	return sums
}
