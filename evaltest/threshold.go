package evaltest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/ragtest/ragtest/internal/base/metric"
)

// NoWarningSigns fails if mean context relevance or answer similarity is below
// 6, faithfulness is below 7, or the hallucination rate is above 0.2. All four
// must have been measured, so the pairs need expected answers.
func NoWarningSigns() Gate {
	var limits []limit
	for _, s := range standards {
		limits = append(limits, limit{s.metric, s.warning, s.metric == HallucinationRate, "warning line"})
	}
	return limitGate("NoWarningSigns", limits...)
}

// MeetsTargets fails unless mean context relevance and answer similarity reach
// 8, faithfulness reaches 9, and the hallucination rate is at most 0.1.
func MeetsTargets() Gate {
	var limits []limit
	for _, s := range standards {
		limits = append(limits, limit{s.metric, s.target, s.metric == HallucinationRate, "target"})
	}
	return limitGate("MeetsTargets", limits...)
}

// AtLeast fails if the metric's mean is below minimum. It also fails if no
// score could be, as with 0.8 on a scale of 1 to 10.
func AtLeast(m Metric, minimum float64) Gate {
	return limitGate(fmt.Sprintf("AtLeast(%s, %v)", m.label(), minimum), limit{m, minimum, false, "minimum"})
}

// AtMost fails if the metric's mean is above maximum. It also fails if no
// score could be, as with 20 for a rate.
func AtMost(m Metric, maximum float64) Gate {
	return limitGate(fmt.Sprintf("AtMost(%s, %v)", m.label(), maximum), limit{m, maximum, true, "maximum"})
}

// limit bounds one metric's mean.
type limit struct {
	metric Metric
	value  float64
	upper  bool
	kind   string
}

func limitGate(name string, limits ...limit) Gate {
	return newGate(name, func(_ context.Context, r *Result) Outcome {
		f := &failure{r: r}
		var notes []string
		var rankings [][]*QuestionResult
		for _, l := range limits {
			score, err := r.score(l.metric)
			if err == nil && l.metric == HallucinationRate && l.excess(score) <= metric.Tolerance {
				err = r.blankVerdict()
			}
			if err = cmp.Or(l.vacuous(), err); err != nil {
				f.lines = append(f.lines, err.Error())
				continue
			}
			if l.excess(score) > metric.Tolerance {
				f.lines = append(f.lines, l.explain(score))
				rankings = append(rankings, l.offenders(r))
			}
			if values, _ := r.values(l.metric); len(values) < len(r.evaluated()) {
				notes = append(notes, fmt.Sprintf("%s applies to only %d of %d questions", l.metric.label(), len(values), len(r.evaluated())))
			}
		}
		f.suspects = interleave(rankings)
		return Outcome{Notes: notes, Err: f.orNil()}
	})
}

// excess is how far score is on the wrong side of the limit.
func (l limit) excess(score float64) float64 {
	if l.upper {
		return score - l.value
	}
	return l.value - score
}

// vacuous reports a limit that any score would meet.
func (l limit) vacuous() error {
	lo, hi := l.metric.scale()
	switch {
	case math.IsNaN(l.value):
		return fmt.Errorf("the %s is NaN, so it cannot fail", l.kind)
	case max(l.excess(lo), l.excess(hi)) <= metric.Tolerance:
		return fmt.Errorf("a %s of %v cannot fail: %s is on a scale of %v to %v", l.kind, l.value, l.metric.label(), lo, hi)
	case l.metric == Overall && !l.upper && l.value < metric.MinScore:
		return fmt.Errorf("a %s of %v cannot fail on scores: overall is on a scale up to 10, and only hallucinations take it below 1", l.kind, l.value)
	default:
		return nil
	}
}

func (l limit) explain(score float64) string {
	side := "below"
	if l.upper {
		side = "above"
	}
	// Never print "6.00, below 6".
	decimals := l.metric.decimals()
	for decimals < 10 && l.excess(score) <= 0.5*math.Pow10(-decimals) {
		decimals++
	}
	line := fmt.Sprintf("%s is %.*f, %s the %s of %v", l.metric.label(), decimals, score, side, l.kind, l.value)
	if lo, hi := l.metric.scale(); !l.metric.onScale(l.value) {
		return fmt.Sprintf("%s, which is off its scale of %v to %v", line, lo, hi)
	}
	if s, ok := l.metric.standard(); ok && l.upper == (l.metric == HallucinationRate) {
		line += ": " + s.meaning
	}
	return line
}

// offenders returns the questions that miss the limit on their own, worst first.
func (l limit) offenders(r *Result) []*QuestionResult {
	excess := func(q *QuestionResult) float64 {
		if score, ok := q.scores()[l.metric]; ok {
			return l.excess(score)
		}
		return 0
	}
	offenders := r.where(func(q *QuestionResult) bool { return q.Err == nil && excess(q) > metric.Tolerance })
	slices.SortStableFunc(offenders, func(a, b *QuestionResult) int {
		return cmp.Or(cmp.Compare(excess(b), excess(a)), cmp.Compare(a.scores()[Overall], b.scores()[Overall]))
	})
	return offenders
}
