package evaltest

import (
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/stats"
)

// Score returns a metric's mean over the questions that ran without error.
// It reports false if the metric was not measured, or is missing for a
// question that should have it.
func (r *Result) Score(m Metric) (float64, bool) {
	score, err := r.score(m)
	return score, err == nil
}

func (r *Result) score(m Metric) (float64, error) {
	if r == nil {
		return 0, errNilResult
	}
	values, err := r.values(m)
	if err != nil {
		return 0, err
	}
	sum := 0.0
	for _, v := range values {
		sum += v.score
	}
	return sum / float64(len(values)), nil
}

// value is one question's share in a mean.
type value struct {
	q     *QuestionResult
	score float64
}

// values returns the numbers, at least one, whose mean is the metric's score.
func (r *Result) values(m Metric) ([]value, error) {
	if m == Overall {
		return r.overallValues()
	}
	var values []value
	var missing []*QuestionResult
	for _, q := range r.evaluated() {
		score, ok := q.scores()[m]
		switch {
		case ok && !m.onScale(score):
			lo, hi := m.scale()
			return nil, fmt.Errorf("%s of question %s is %v, off its scale of %v to %v", m.label(), q.label(), score, lo, hi)
		case ok:
			values = append(values, value{q, score})
		case m.appliesTo(q.Pair):
			missing = append(missing, q)
		}
	}
	if len(values) == 0 {
		return nil, fmt.Errorf("%s was not measured: %s", m.label(), r.whyUnmeasured(m))
	}
	if len(missing) > 0 {
		return nil, fmt.Errorf("%s was not measured for %d of %d questions, such as %s: the verdict left it out",
			m.label(), len(missing), len(missing)+len(values), missing[0].label())
	}
	return values, nil
}

// overallValues linearises the formula around the means. The overall score is
// a product of means, so the questions' own overall scores do not average to it.
func (r *Result) overallValues() ([]value, error) {
	var mean [4]float64
	for i, s := range standards {
		var err error
		if mean[i], err = r.score(s.metric); err != nil {
			return nil, fmt.Errorf("overall was not measured, because %w", err)
		}
	}
	var values []value
	for _, q := range r.evaluated() {
		own := mean
		for i, s := range standards {
			if score, ok := q.scores()[s.metric]; ok {
				own[i] = score
			}
		}
		values = append(values, value{q,
			Summary{own[0], own[1], own[2], mean[3], 0, 0}.Overall() - Summary{mean[0], mean[1], mean[2], 0, 0, 0}.Overall()*(own[3]-mean[3])})
	}
	return values, nil
}

func (m Metric) appliesTo(p golden.Pair) bool {
	switch {
	case m.ofEvidence():
		return len(p.Evidence) > 0
	case m == AnswerSimilarity:
		return strings.TrimSpace(p.ExpectedAnswer) != ""
	default:
		return true
	}
}

func (r *Result) whyUnmeasured(m Metric) string {
	applies := len(r.where(func(q *QuestionResult) bool { return q.Err == nil && m.appliesTo(q.Pair) })) > 0
	switch {
	case len(r.evaluated()) == 0:
		return "no question was evaluated"
	case m.ofEvidence() && !applies && slices.ContainsFunc(r.pairs(), m.appliesTo):
		return "only other questions have evidence"
	case m.ofEvidence() && !applies:
		return "the pairs have no evidence"
	case m.ofEvidence():
		return "the result's Scores leave it out"
	case r.JudgeID == "":
		return "the suite has no Judge"
	case !applies && slices.ContainsFunc(r.pairs(), m.appliesTo):
		return "only other questions have an expected answer"
	case !applies:
		return "the pairs have no expected answer; gate the other metrics with AtLeast and AtMost"
	}
	var names []string
	for _, measured := range r.metrics() {
		names = append(names, measured.label())
	}
	return "the verdicts left it out, and this run has only " + strings.Join(names, ", ")
}

// metrics returns those that any question has.
func (r *Result) metrics() []Metric {
	set := map[Metric]bool{}
	for _, q := range r.evaluated() {
		for m := range q.scores() {
			set[m] = true
		}
	}
	return sortMetrics(set)
}

// interval returns the 95% interval of a metric's mean, as far as the choice
// of questions goes. One question gives none.
func (r *Result) interval(m Metric) (lo, hi float64, ok bool) {
	values, err := r.values(m)
	if err != nil || len(values) < 2 {
		return 0, 0, false
	}
	scores, sum := make([]float64, len(values)), 0.0
	for i, v := range values {
		scores[i] = v.score
		sum += v.score
	}
	if m == HallucinationRate {
		lo, hi = stats.Wilson(int(math.Round(sum)), len(values))
		mean := sum / float64(len(values))
		return min(lo, mean), max(hi, mean), true
	}
	lo, hi = stats.MeanInterval(scores)
	floor, ceiling := m.scale()
	return max(lo, floor), min(hi, ceiling), true
}

// scores falls back on the verdicts for a Result that the user built.
func (q *QuestionResult) scores() map[Metric]float64 {
	if q.Scores == nil {
		return meanScores(q.Verdicts)
	}
	return q.Scores
}

// meanScores averages verdicts. A metric that one of them lacks is left out.
func meanScores(verdicts []judge.Verdict) map[Metric]float64 {
	sums, counts := map[Metric]float64{}, map[Metric]int{}
	add := func(m Metric, score float64) {
		if score != 0 || m == HallucinationRate {
			sums[m] += score
			counts[m]++
		}
	}
	for _, v := range verdicts {
		add(ContextRelevance, v.ContextRelevance)
		add(AnswerSimilarity, v.AnswerSimilarity)
		add(Faithfulness, v.Faithfulness)
		if v.Hallucination {
			add(HallucinationRate, 1)
		} else {
			add(HallucinationRate, 0)
		}
		for name, score := range v.Extra {
			add(Metric(name), score)
		}
	}
	for m := range sums {
		sums[m] /= float64(len(verdicts))
		if counts[m] != len(verdicts) {
			delete(sums, m)
		}
	}
	if overall, ok := overallOf(sums); ok {
		sums[Overall] = overall
	}
	return sums
}

// overallOf returns one question's overall score, if it has all three parts.
func overallOf(scores map[Metric]float64) (float64, bool) {
	clean := Summary{
		AvgContextRelevance: scores[ContextRelevance], AvgAnswerSimilarity: scores[AnswerSimilarity],
		AvgFaithfulness: scores[Faithfulness],
	}.Overall()
	return clean * (1 - scores[HallucinationRate]), clean != 0
}

// label is the metric's name, safe to print: a custom one comes from a judge.
func (m Metric) label() string { return safetext.Clip(string(m), 40) }

func (q *QuestionResult) label() string { return safetext.Clip(q.Pair.ID, 60) }
