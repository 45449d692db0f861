package gate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// NoWarningSigns holds every metric that has a warning line to it.
func NoWarningSigns() Gate { return limitGate("NoWarningSigns", warningLines()...) }

// MeetsTargets holds every metric that has a target to it.
func MeetsTargets() Gate {
	return limitGate("MeetsTargets", tableLimits("target", func(l *metric.Limits) float64 { return l.Target })...)
}

// NoWarningSignsOf is [NoWarningSigns] for the metrics that one pair has enough
// for. Where similarity cannot tell that it got no answer, the refusal rate does.
func NoWarningSignsOf(p golden.Pair) Gate {
	limits := warningLines()
	if !run.Applies(metric.AnswerSimilarity, p) {
		limits = slices.DeleteFunc(limits, func(l limit) bool {
			return l.metric == metric.AnswerSimilarity || l.metric == metric.ContextRelevance && strings.TrimSpace(p.Question) == ""
		})
		limits = append(limits, limit{metric.WrongRefusalRate, 0, true, "maximum"})
	}
	return limitGate("NoWarningSigns", limits...)
}

func warningLines() []limit {
	return tableLimits("warning line", func(l *metric.Limits) float64 { return l.Warning })
}

func tableLimits(kind string, line func(*metric.Limits) float64) []limit {
	var limits []limit
	for _, m := range metric.WithLimits() {
		limits = append(limits, limit{m, line(m.Def().Limits), m.Def().LowerIsBetter, kind})
	}
	return limits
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
		limits := slices.Clone(limits)
		for i, l := range limits {
			limits[i].metric = whole.Own.Name(l.metric.String())
		}
		return checkLimits(limits, sync.OnceValue(func() []metric.Name { return run.Metrics(whole) }))
	}}
	return named(name, g.check)
}

// checkLimits takes the metrics that any question of the whole result has.
func checkLimits(limits []limit, given func() []metric.Name) Gate {
	excuses := &excuses{amongOthers: len(limits) > 1}
	return func(_ context.Context, s *Subject) Outcome {
		r := s.Result
		f := &failure{r: r}
		var o Outcome
		var rankings [][]*run.Question
		for _, l := range limits {
			score, err := r.Mean(l.metric)
			if l.metric == metric.CitationAccuracy {
				o.Unchecked = uncheckedCitations(r)
			}
			if err != nil && l.vacuous() == nil {
				if note, excused := excuses.of(l, s, err); excused {
					o.Notes = append(o.Notes, note)
					continue
				}
			}
			o.Checked = append(o.Checked, Checked{l.metric, r.Questions})
			if err == nil && l.metric == metric.HallucinationRate && l.excess(score) <= metric.Tolerance {
				err = blankVerdict(r, l.metric, given)
			}
			if err == nil || l.metric.BuiltIn() { // the scale of a misspelt name is not known
				err = cmp.Or(l.vacuous(), err)
			}
			if err != nil {
				f.lines = append(f.lines, err.Error())
				continue
			}
			if line := l.breach(r, score, excuses.amongOthers); line != "" {
				f.lines, rankings = append(f.lines, line), append(rankings, l.offenders(r))
			}
			o.Notes = append(o.Notes, l.notes(r)...)
		}
		f.suspects = interleave(rankings)
		o.Notes, o.Err, o.Skipped = wording.Distinct(append(o.Notes, o.Unchecked...)), f.orNil(), len(o.Checked) == 0
		if len(limits) == 1 {
			o.Limited = []metric.Name{limits[0].metric}
		}
		return o
	}
}

// breach explains how a mean misses the limit, or returns "". In a gate on all
// judged metrics, the full marks of right refusals must not make up for bad answers.
func (l limit) breach(r *run.Result, score float64, amongOthers bool) string {
	if l.excess(score) > metric.Tolerance {
		return l.explain(score)
	}
	if amongOthers && l.metric == metric.AnswerSimilarity {
		if score, err := r.Answerable().Mean(l.metric); err == nil && l.excess(score) > metric.Tolerance {
			return "on the answerable questions, " + l.explain(score)
		}
	}
	return ""
}

func (l limit) notes(r *run.Result) (notes []string) {
	if l.upper != l.metric.Def().LowerIsBetter {
		notes = append(notes, fmt.Sprintf("warning: a %s on %s is met by worse answers, not better ones", l.kind, l.metric.Label()))
	}
	if values, _ := r.Values(l.metric); len(values) < len(r.Evaluated()) && !l.sparesTheRest(r) {
		notes = append(notes, fmt.Sprintf("%s applies to only %d of %d questions", l.metric.Label(), len(values), len(r.Evaluated())))
	}
	return notes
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
