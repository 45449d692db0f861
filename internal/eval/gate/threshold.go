package gate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"sync"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// NoWarningSigns holds every metric that has a warning line to it.
func NoWarningSigns() Gate {
	return tableGate("NoWarningSigns", "warning line", func(l *metric.Limits) float64 { return l.Warning })
}

// MeetsTargets holds every metric that has a target to it.
func MeetsTargets() Gate {
	return tableGate("MeetsTargets", "target", func(l *metric.Limits) float64 { return l.Target })
}

func tableGate(name, kind string, line func(*metric.Limits) float64) Gate {
	var limits []limit
	for _, m := range metric.WithLimits() {
		limits = append(limits, limit{m, line(m.Def().Limits), m.Def().LowerIsBetter, kind})
	}
	return limitGate(name, limits...)
}

// AtLeast sets a floor under a metric's mean.
func AtLeast(m metric.Name, minimum float64) Gate {
	return limitGate(fmt.Sprintf("AtLeast(%s, %v)", m.Label(), minimum), limit{m, minimum, false, "minimum"})
}

// AtMost sets a ceiling over a metric's mean.
func AtMost(m metric.Name, maximum float64) Gate {
	return limitGate(fmt.Sprintf("AtMost(%s, %v)", m.Label(), maximum), limit{m, maximum, true, "maximum"})
}

// limit bounds one metric's mean.
type limit struct {
	metric metric.Name
	value  float64
	upper  bool
	kind   string
}

func limitGate(name string, limits ...limit) Gate {
	g := &twoStep{func(whole *run.Result) Gate {
		return checkLimits(limits, sync.OnceValue(func() []metric.Name { return run.Metrics(whole) }))
	}}
	return named(name, g.check)
}

// checkLimits takes the metrics that any question of the whole result has.
func checkLimits(limits []limit, given func() []metric.Name) Gate {
	return func(_ context.Context, s *Subject) Outcome {
		r := s.Result
		f := &failure{r: r}
		var notes []string
		var rankings [][]*run.Question
		skipped := 0
		for _, l := range limits {
			score, err := r.Mean(l.metric)
			if err != nil && l.vacuous() == nil && !s.singly() && onlyFilteredOut(r, l.applies) {
				notes, skipped = append(notes, l.metric.Label()+" was not checked, because the filter left out every question that has it"), skipped+1
				continue
			}
			if err == nil && l.metric.Def().YesOrNo && l.excess(score) <= metric.Tolerance {
				err = blankVerdict(r, l.metric, given)
			}
			if err = cmp.Or(l.vacuous(), err); err != nil {
				f.lines = append(f.lines, err.Error())
				continue
			}
			if l.excess(score) > metric.Tolerance {
				f.lines = append(f.lines, l.explain(score))
				rankings = append(rankings, l.offenders(r))
			}
			if l.upper != l.metric.Def().LowerIsBetter {
				notes = append(notes, fmt.Sprintf("warning: a %s on %s is met by worse answers, not better ones", l.kind, l.metric.Label()))
			}
			if values, _ := r.Values(l.metric); len(values) < len(r.Evaluated()) {
				notes = append(notes, fmt.Sprintf("%s applies to only %d of %d questions", l.metric.Label(), len(values), len(r.Evaluated())))
			}
		}
		f.suspects = interleave(rankings)
		return Outcome{Notes: notes, Err: f.orNil(), Skipped: skipped == len(limits)}
	}
}

// applies reports whether the pair can give the mean a score.
func (l limit) applies(p golden.Pair) bool {
	if l.metric == metric.Overall {
		return run.Applies(metric.AnswerSimilarity, p)
	}
	return run.Applies(l.metric, p)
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
	def := l.metric.Def()
	switch {
	case math.IsNaN(l.value):
		return fmt.Errorf("the %s is NaN, so it cannot fail", l.kind)
	case max(l.excess(def.Min), l.excess(def.Max)) <= metric.Tolerance:
		return fmt.Errorf("a %s of %v cannot fail: %s is on a scale of %s", l.kind, l.value, l.metric.Label(), l.metric.Scale())
	case l.metric == metric.Overall && !l.upper && l.value < metric.MinScore:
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
	decimals := l.metric.Decimals()
	for decimals < 10 && l.excess(score) <= 0.5*math.Pow10(-decimals) {
		decimals++
	}
	line := fmt.Sprintf("%s is %.*f, %s the %s of %v", l.metric.Label(), decimals, score, side, l.kind, l.value)
	if !l.metric.OnScale(l.value) {
		return line + ", which is off its scale of " + l.metric.Scale()
	}
	if def := l.metric.Def(); def.Limits != nil && l.upper == def.LowerIsBetter {
		line += ": " + def.Limits.Meaning
	}
	return line
}

// offenders returns the questions that miss the limit on their own, worst first.
func (l limit) offenders(r *run.Result) []*run.Question {
	excess := func(q *run.Question) float64 {
		if score, ok := q.Scores.Lookup(l.metric); ok {
			return l.excess(score)
		}
		return 0
	}
	offenders := r.Where(func(q *run.Question) bool { return q.Err == nil && excess(q) > metric.Tolerance })
	slices.SortStableFunc(offenders, func(a, b *run.Question) int {
		return cmp.Or(cmp.Compare(excess(b), excess(a)), cmp.Compare(a.Scores.Of(metric.Overall), b.Scores.Of(metric.Overall)))
	})
	return offenders
}
