package gate

import (
	"fmt"
	"slices"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/baseline"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// fellSo returns the questions whose metric fell in some way, furthest first.
func (c rule) fellSo(m metric.Name, how func(baseline.Change, metric.Name) bool) []*run.Question {
	return questionsOf(slices.DeleteFunc(c.Fell(m, 0), func(ch baseline.Change) bool { return !how(ch, m) }))
}

// nearCollapse also takes a score within a point of collapsing, which noise may
// have lifted just clear.
func nearCollapse(ch baseline.Change, m metric.Name) bool {
	return -ch.Gain(m) > collapseFall-1+metric.Tolerance && ch.Now.Scores.Of(m) < collapseFloor+1
}

// collapsed rounds as the baseline did, or thirds would fall 4.99997 instead of 5.
func collapsed(before, after float64) bool {
	return before-baseline.Round(after) >= collapseFall-metric.Tolerance && after <= collapseFloor+metric.Tolerance
}

func fellSteeply(ch baseline.Change, m metric.Name) bool {
	now := ch.Now.Scores.Of(m)
	return -ch.Gain(m) >= steepFall-metric.Tolerance && (m.Warns(now) || !m.BuiltIn() && !m.Meets(now, customWarning))
}

func (c rule) collapses(fresh run.Fresh) []finding {
	var findings []finding
	for _, m := range c.judged() {
		confirmed := slices.DeleteFunc(c.Fell(m, 0), func(ch baseline.Change) bool {
			verdicts := fresh.Verdicts[ch.Now.Pair.ID]
			return fresh.Unrecorded[ch.Now] || !collapseHolds(ch, m, verdicts) && !steepFallHolds(ch, m, verdicts)
		})
		if len(confirmed) > 0 {
			worst := confirmed[0]
			findings = append(findings, finding{fmt.Sprintf("collapse: %s collapsed on %s, the worst from %s to %s%s",
				m.Label(), wording.Count(len(confirmed), "question"), m.Brief(worst.Before[m]), m.Brief(worst.Now.Scores.Of(m)),
				confirmedBy(fresh.Verdicts)), questionsOf(confirmed)})
		}
	}
	return findings
}

// collapseHolds takes the first verdict at its word if there are no fresh ones.
func collapseHolds(ch baseline.Change, m metric.Name, fresh []judge.Verdict) bool {
	before := ch.Before[m]
	if !nearCollapse(ch, m) || anyAbove(fresh, m, before-confirmFall) {
		return false
	}
	return collapsed(before, ch.Now.Scores.Of(m)) || len(fresh) > 0 && collapsed(before, run.MeanScores(fresh)[m])
}

// steepFallHolds asks more of the fresh verdicts than a collapse does, since
// noise alone makes such a fall now and then: none may be higher at all.
func steepFallHolds(ch baseline.Change, m metric.Name, fresh []judge.Verdict) bool {
	return fellSteeply(ch, m) && !anyAbove(fresh, m, baseline.Round(ch.Now.Scores.Of(m)))
}

// anyAbove reads a verdict without the score as 0, so that it cannot acquit.
func anyAbove(verdicts []judge.Verdict, m metric.Name, limit float64) bool {
	return slices.ContainsFunc(verdicts, func(v judge.Verdict) bool {
		return baseline.Round(run.MeanScores([]judge.Verdict{v})[m]) > limit+metric.Tolerance
	})
}

func confirmedBy(fresh map[string][]judge.Verdict) string {
	if len(fresh) == 0 {
		return ""
	}
	return ", confirmed by fresh verdicts"
}
