package gate

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/stats"
	"github.com/ragtest/ragtest/internal/eval/baseline"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

// The regression rule's constants. docs/regression.md explains them.
const (
	collapseFall  = 5.0  // a score collapses when it falls this far...
	collapseFloor = 4.0  // ...to this or less
	confirmFall   = 4.0  // and each fresh verdict is this far below the baseline
	flagShare     = 0.05 // of the questions, newly flagged...
	flagFloor     = 2    // ...and at least this many
)

// finding is one broken rule, and the questions that broke it, worst first.
type finding struct {
	line      string
	questions []*run.Question
}

// rule decides whether a comparison shows a regression.
type rule struct{ *baseline.Comparison }

// decide also says what got better beyond doubt, if the gate passes.
func (c rule) decide(ctx context.Context, again *run.FreshVerdicts) (outcome Outcome, gains string) {
	notes := c.caveats()
	fresh, spent, err := again.Ask(ctx, c.Result, c.needConfirming())
	if spent.Calls+spent.Replayed > 0 {
		notes = append(notes, "fresh verdicts: "+wording.Usage(spent))
	}
	f := &failure{r: c.Result, before: c.ScoresBefore()}
	var rankings [][]*run.Question
	drifts, improvements := c.shifts()
	findings := slices.Concat(c.failingFalls(), drifts)
	if err != nil {
		f.lines, f.causes = []string{terminal.ErrorText(err)}, []error{err}
	} else {
		findings = slices.Concat(c.collapses(fresh), c.newHallucinations(fresh), findings)
	}
	for _, found := range findings {
		f.lines, rankings = append(f.lines, found.line), append(rankings, found.questions)
	}
	f.suspects = byStage(interleave(rankings))
	if len(f.lines) == 0 {
		gains = strings.Join(improvements, "; ")
	}
	return Outcome{Notes: notes, Err: f.orNil(), Comparison: c.Comparison, Spent: spent}, gains
}

// byStage moves the worst question of each stage to the front, so that the few
// shown cover each way in which things broke.
func byStage(questions []*run.Question) []*run.Question {
	var first, rest []*run.Question
	seen := map[evidence.Stage]bool{}
	for _, q := range questions {
		if seen[q.Diagnosis.Stage] {
			rest = append(rest, q)
		} else {
			first, seen[q.Diagnosis.Stage] = append(first, q), true
		}
	}
	return append(first, rest...)
}

// judged returns the compared metrics that have a judge's noise.
func (c rule) judged() []metric.Name {
	return slices.DeleteFunc(slices.Clone(c.Metrics), func(m metric.Name) bool { return m.Def().Source != metric.Judged })
}

// tested returns the metrics that are tested for drift, and each test's level.
// One without a judge's noise does not lower the level of the others.
func (c rule) tested() (metrics []metric.Name, level float64) {
	metrics = c.judged()
	level = run.Significance / float64(max(len(metrics), 1))
	for _, m := range c.Metrics {
		if def := m.Def(); def.Tracked && def.Source != metric.Judged {
			metrics = append(metrics, m)
		}
	}
	return metrics, level
}

func (c rule) caveats() []string {
	var notes []string
	metrics, level := c.tested()
	needed := stats.SignFlipNeeds(level)
	tooFew := func(drop string, n int) {
		notes = append(notes, fmt.Sprintf("too few questions to detect %s: that takes at least %d, and this run compares %d", drop, needed, n))
	}
	if len(c.Changes) < needed {
		tooFew("a gradual drop", len(c.Changes))
	} else {
		for _, m := range metrics {
			if n := len(c.Gains(m)); n < needed {
				tooFew("a gradual drop in "+m.Label(), n)
			}
		}
	}
	for _, m := range slices.Sorted(maps.Keys(c.Lacking)) {
		notes = append(notes, fmt.Sprintf("%s was not compared on %s: %s does not have it yet", m, wording.Count(c.Lacking[m], "question"), c.Reference.Label))
	}
	if left := len(c.Result.Questions) - len(c.Changes); left > 0 {
		notes = append(notes, wording.Count(left, "question")+" could not be compared, for want of scores on one side")
	}
	if was, now, changed := c.Reference.ModelChange(c.Result); changed {
		notes = append(notes, safetext.Line(fmt.Sprintf("warning: the judge's model changed: %s was scored by %s, this run by %s", c.Reference.Label, was, now)))
	}
	return notes
}

func questionsOf(changes []baseline.Change) []*run.Question {
	questions := make([]*run.Question, len(changes))
	for i, ch := range changes {
		questions[i] = ch.Now
	}
	return questions
}

// shifts returns the metrics whose means fell, and rose, by more than noise.
func (c rule) shifts() (drifts []finding, improvements []string) {
	metrics, level := c.tested()
	for _, m := range metrics {
		gains, total := c.Gains(m), 0.0
		for _, gain := range gains {
			total += gain
		}
		if total < 0 {
			if p := stats.SignFlipFall(gains); p <= level {
				fell := c.Fell(m, 0)
				drifts = append(drifts, finding{fmt.Sprintf("drift: %s went %s, worse on %d of %d questions (p = %.2g, limit %.3g)",
					m.Label(), c.Means(m), len(fell), len(gains), p, level), questionsOf(fell)})
			}
		}
		// The mirror of the rules for one question, which need no test either.
		leap := slices.Max(gains) >= cmp.Or(m.Def().FailingFall, collapseFall)
		if total > 0 && (leap || stats.SignFlipRise(gains) <= level) {
			improvements = append(improvements, m.Label()+" went "+c.Means(m))
		}
	}
	return drifts, improvements
}

// failingFalls needs no statistics: these metrics have no noise.
func (c rule) failingFalls() []finding {
	var findings []finding
	for _, m := range c.Metrics {
		least := m.Def().FailingFall
		if fell := c.Fell(m, least); least > 0 && len(fell) > 0 {
			findings = append(findings, finding{fmt.Sprintf("%s: %s fell by %v or more on %s (the mean went %s)",
				cmp.Or(string(m.Def().Needs), "fall"), m, least, wording.Count(len(fell), "question"), c.Means(m)), questionsOf(fell)})
		}
	}
	return findings
}

// nearCollapses also returns those within a point of collapsing, which noise
// in a fractional score may have lifted just clear.
func (c rule) nearCollapses(m metric.Name) []baseline.Change {
	return slices.DeleteFunc(c.Fell(m, 0), func(ch baseline.Change) bool {
		return -ch.Gain(m) <= collapseFall-1+metric.Tolerance || ch.Now.Scores.Of(m) >= collapseFloor+1
	})
}

// collapsed rounds as the baseline did, or thirds would fall 4.99997 instead of 5.
func collapsed(before, after float64) bool {
	return before-baseline.Round(after) >= collapseFall-metric.Tolerance && after <= collapseFloor+metric.Tolerance
}

func (c rule) collapses(fresh map[string][]judge.Verdict) []finding {
	var findings []finding
	for _, m := range c.judged() {
		confirmed := slices.DeleteFunc(c.nearCollapses(m), func(ch baseline.Change) bool {
			return !collapseHolds(ch, m, fresh[ch.Now.Pair.ID])
		})
		if len(confirmed) > 0 {
			worst := confirmed[0]
			findings = append(findings, finding{fmt.Sprintf("collapse: %s collapsed on %s, the worst from %s to %s%s",
				m.Label(), wording.Count(len(confirmed), "question"), m.Brief(worst.Before[m]), m.Brief(worst.Now.Scores.Of(m)),
				confirmedBy(fresh)), questionsOf(confirmed)})
		}
	}
	return findings
}

// collapseHolds takes the first verdict at its word if there are no fresh ones.
func collapseHolds(ch baseline.Change, m metric.Name, fresh []judge.Verdict) bool {
	before := ch.Before[m]
	for _, v := range fresh {
		// A verdict without the score reads as 0, so it cannot acquit.
		if before-baseline.Round(run.MeanScores([]judge.Verdict{v})[m]) < confirmFall-metric.Tolerance {
			return false
		}
	}
	return collapsed(before, ch.Now.Scores.Of(m)) || len(fresh) > 0 && collapsed(before, run.MeanScores(fresh)[m])
}

func confirmedBy(fresh map[string][]judge.Verdict) string {
	if len(fresh) == 0 {
		return ""
	}
	return ", confirmed by fresh verdicts"
}

// newlyFlagged takes half of a question's samples as a flag.
func (c rule) newlyFlagged() (flagged []baseline.Change, needed int) {
	flagged = slices.DeleteFunc(c.Fell(metric.HallucinationRate, 0), func(ch baseline.Change) bool {
		return ch.Before[metric.HallucinationRate] >= 0.5 || ch.Now.Scores.Of(metric.HallucinationRate) < 0.5
	})
	return flagged, max(flagFloor, int(math.Ceil(flagShare*float64(len(c.Changes))-metric.Tolerance)))
}

func (c rule) newHallucinations(fresh map[string][]judge.Verdict) []finding {
	flagged, needed := c.newlyFlagged()
	confirmed := slices.DeleteFunc(flagged, func(ch baseline.Change) bool {
		return slices.ContainsFunc(fresh[ch.Now.Pair.ID], func(v judge.Verdict) bool { return !v.Hallucination && !v.HallucinationUnmeasured })
	})
	if len(confirmed) < needed {
		return nil
	}
	return []finding{{fmt.Sprintf("new hallucinations on %s%s; %d are enough to fail",
		wording.Count(len(confirmed), "question"), confirmedBy(fresh), needed), questionsOf(confirmed)}}
}

// needConfirming returns the questions whose fresh verdicts could decide the gate.
func (c rule) needConfirming() []*run.Question {
	var groups [][]*run.Question
	for _, m := range c.judged() {
		groups = append(groups, questionsOf(c.nearCollapses(m)))
	}
	// A shard cannot know how many flags the other shards will add.
	if flagged, needed := c.newlyFlagged(); len(flagged) >= needed || c.Result.Facts.Shard.Partial() {
		groups = append(groups, questionsOf(flagged))
	}
	return interleave(groups)
}
