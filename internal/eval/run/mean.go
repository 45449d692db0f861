package run

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/stats"
)

// Mean returns a metric's mean over the questions that ran without error. It
// fails if the metric was not measured, or is missing for a question that
// should have it.
func (r *Result) Mean(m metric.Name) (float64, error) {
	values, err := r.Values(m)
	if err != nil {
		return 0, err
	}
	sum := 0.0
	for _, v := range values {
		sum += v.Score
	}
	return sum / float64(len(values)), nil
}

// Means returns those that can be had.
func (r *Result) Means() metric.Scores {
	means := metric.Scores{}
	for _, m := range Metrics(r) {
		if mean, err := r.Mean(m); err == nil {
			means[m] = mean
		}
	}
	return means
}

// Value is one question's share in a mean.
type Value struct {
	ID    string
	Score float64
}

// Values returns the numbers, at least one, that [Result.Mean] averages.
func (r *Result) Values(m metric.Name) ([]Value, error) {
	if r == nil {
		return nil, ErrNilResult
	}
	// Unanswerable questions alone have no relevance for the formula, but overall scores of their own.
	if m == metric.Overall && slices.ContainsFunc(r.Questions, func(q *Question) bool { return q.Err == nil && !q.Pair.Unanswerable }) {
		return r.overallValues()
	}
	var values []Value
	var missing []*Question
	answerable, answerableScored := false, false
	for _, q := range r.Evaluated() {
		score, ok := q.Scores.Lookup(m)
		if !q.Pair.Unanswerable {
			answerable, answerableScored = true, answerableScored || ok
		}
		switch {
		case ok && !m.OnScale(score):
			return nil, fmt.Errorf("%s of question %s is %v, off its scale of %s", m.Label(), q.Label(), score, m.Scale())
		case ok:
			values = append(values, Value{q.Pair.ID, score})
		case Applies(m, q.Pair):
			missing = append(missing, q)
		}
	}
	switch {
	case len(values) == 0:
		return nil, unmeasuredError{r, m}
	case m == metric.AnswerSimilarity && answerable && !answerableScored:
		// Or a system that declines everything would get full marks.
		return nil, fmt.Errorf("%s %w on any answerable question: %s", m.Label(), ErrUnmeasured, r.Answerable().whyUnmeasured(m))
	case len(missing) > 0:
		why := "the verdict left it out"
		if m.Def().Source != metric.Judged {
			why = "its Scores leave it out"
		}
		return nil, fmt.Errorf("%s %w %d of %d questions, such as %s: %s", m.Label(), ErrIncomplete, len(missing), len(missing)+len(values), missing[0].Label(), why)
	}
	return values, nil
}

// Why a metric has no mean: no question has a score, or only some of those that should.
var (
	ErrUnmeasured = errors.New("was not measured")
	ErrIncomplete = errors.New("was not measured for")
)

// unmeasuredError looks through the golden set only if it is printed, since
// EachQuestion passes over one for every question that a metric is not meant for.
type unmeasuredError struct {
	r *Result
	m metric.Name
}

func (e unmeasuredError) Unwrap() error { return ErrUnmeasured }

func (e unmeasuredError) Error() string {
	return fmt.Sprintf("%s %v: %s", e.m.Label(), ErrUnmeasured, e.r.whyUnmeasured(e.m))
}

// Answerable narrows the result to the questions that are not marked unanswerable.
func (r *Result) Answerable() *Result {
	return r.Narrow(r.Where(func(q *Question) bool { return !q.Pair.Unanswerable })...)
}

// overallValues linearises the formula around the means. The overall score is
// a product of means, so the questions' own overall scores do not average to it.
func (r *Result) overallValues() ([]Value, error) {
	means := metric.Scores{}
	for _, m := range metric.OverallParts {
		var err error
		if means[m], err = r.Mean(m); err != nil {
			return nil, fmt.Errorf("overall was not measured, because %w", err)
		}
	}
	meanRate, meanWeighted := means[metric.HallucinationRate], means.Weighted()
	var values []Value
	own := metric.Scores{}
	for _, q := range r.Evaluated() {
		maps.Copy(own, means) // for a part that does not apply to the question
		for m := range means {
			if score, ok := q.Scores.Lookup(m); ok {
				own[m] = score
			}
		}
		values = append(values, Value{q.Pair.ID, own.Weighted()*(1-meanRate) - meanWeighted*(own[metric.HallucinationRate]-meanRate)})
	}
	return values, nil
}

func (r *Result) whyUnmeasured(m metric.Name) string {
	def, evaluated := m.Def(), r.Evaluated()
	applies := slices.ContainsFunc(evaluated, func(q *Question) bool { return Applies(m, q.Pair) })
	lacking := "the pairs have no " + strings.TrimPrefix(string(def.Needs), "an ")
	switch {
	case len(evaluated) == 0:
		return "no question was evaluated"
	case def.Source != metric.Computed && r.JudgeID == "":
		return "the suite has no Judge"
	case !applies && slices.ContainsFunc(r.Errored(), func(q *Question) bool { return Applies(m, q.Pair) }):
		return "every question that has it errored"
	case def.Needs == metric.Relevant && r.Facts.sourcesErr != nil:
		return r.Facts.sourcesErr.Error()
	case def.Needs == metric.Citations && slices.ContainsFunc(evaluated, func(q *Question) bool { return q.UncheckedCites }):
		return "no citation could be checked, because " + WhyUncheckedCites
	case def.Needs == metric.Citations:
		return "no answer cites anything"
	case !applies && def.Needs == metric.Answerable:
		return "it does not apply to an unanswerable question"
	case !applies && def.Needs == metric.Unanswerable:
		return "it applies only to a question that is marked unanswerable"
	case !applies && slices.ContainsFunc(r.GoldenSet(), func(p golden.Pair) bool { return Applies(m, p) && !p.Unanswerable }):
		return "only other questions have " + string(def.Needs)
	case !applies && def.Limits != nil:
		return lacking + "; gate the other metrics with AtLeast and AtMost"
	case !applies:
		return lacking
	case def.Source != metric.Judged:
		return "the result's Scores leave it out"
	}
	var names []string
	for _, measured := range Metrics(r) {
		names = append(names, measured.Label())
	}
	return "the verdicts left it out, and this run has only " + strings.Join(names, ", ")
}

// Metrics returns those that any question of the results has, in the order to show them.
func Metrics(results ...*Result) []metric.Name {
	set := map[metric.Name]bool{}
	for _, r := range results {
		for _, q := range r.Evaluated() {
			for m := range q.Scores.All() {
				set[m] = true
			}
		}
	}
	return metric.Sorted(set)
}

// Interval returns the 95% interval of a metric's mean, as far as the choice
// of questions goes. One question gives none.
func (r *Result) Interval(m metric.Name) (lo, hi float64, ok bool) {
	values, err := r.Values(m)
	if err != nil || len(values) < 2 {
		return 0, 0, false
	}
	scores, sum := make([]float64, len(values)), 0.0
	for i, v := range values {
		scores[i] = v.Score
		sum += v.Score
	}
	if m.Def().YesOrNo {
		lo, hi = stats.Wilson(int(math.Round(sum)), len(values))
		mean := sum / float64(len(values))
		return min(lo, mean), max(hi, mean), true
	}
	lo, hi = stats.MeanInterval(scores)
	return max(lo, m.Def().Min), min(hi, m.Def().Max), true
}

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
