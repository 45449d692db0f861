package run

import (
	"slices"
	"sync"

	"github.com/ragtest/ragtest/internal/base/metric"
)

// Matters reports whether a metric that the result has is worth a column. A
// refusal rate of 0 is not, where no question is unanswerable, nor one of 1 for a retriever that
// writes no answers. Hit rate and MRR add little to evidence recall and nDCG.
func (r *Result) Matters(m metric.Name) bool {
	some := func(is func(*Question) bool) bool { return slices.ContainsFunc(r.Evaluated(), is) }
	switch m {
	case metric.WrongRefusalRate, metric.MissedRefusalRate:
		return some(func(q *Question) bool { return q.Pair.Unanswerable || q.Scores.Of(m) > 0 }) && !r.OnlyRetrieves()
	case metric.HitRate, metric.MRR:
		return some(func(q *Question) bool { return HasSources(q.Pair) })
	case metric.ContextTokens:
		return some(func(q *Question) bool { return q.Scores.Of(m) > 0 })
	default:
		return true
	}
}

// texts is what kinds of text a whole result has. Each of its parts may ask.
type texts struct {
	once                sync.Once
	generated, expected bool
}

func (r *Result) wholeTexts() *texts {
	whole := r.Whole()
	t := &whole.texts
	t.once.Do(func() {
		for _, q := range whole.Questions {
			t.generated, t.expected = t.generated || q.Answer.Text != "", t.expected || q.Pair.ExpectedAnswer != ""
		}
	})
	return t
}

// OnlyRetrieves reports whether the whole result is a retriever's, tested with no answers and no judge.
func (r *Result) OnlyRetrieves() bool { return r.JudgeID == "" && !r.wholeTexts().generated }

// HasExpectedAnswers reports whether any question of the whole result has one.
func (r *Result) HasExpectedAnswers() bool { return r.wholeTexts().expected }

// Shown returns those of [Metrics] that matter to any of the results.
func Shown(results ...*Result) []metric.Name {
	return slices.DeleteFunc(Metrics(results...), func(m metric.Name) bool {
		return !slices.ContainsFunc(results, func(r *Result) bool { return r.Matters(m) })
	})
}
