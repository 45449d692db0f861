package evaltest

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/stats"
)

// The regression rule's constants. docs/regression.md explains them.
const (
	significance  = 0.05
	collapseFall  = 5.0 // a score collapses when it falls this far...
	collapseFloor = 4.0 // ...to this or less
	confirmFall   = 4.0 // and each fresh verdict is this far below the baseline
	recallFall    = 0.5
	flagShare     = 0.05 // of the questions, newly flagged...
	flagFloor     = 2    // ...and at least this many
)

// finding is one broken rule, and the questions that broke it, worst first.
type finding struct {
	line      string
	questions []*QuestionResult
}

func (c *comparison) decide(ctx context.Context) Outcome {
	notes := c.caveats()
	fresh, spent, err := c.r.freshVerdicts(ctx, c.needConfirming())
	if spent.Calls+spent.Replayed > 0 {
		notes = append(notes, "fresh verdicts: "+spent.text())
	}
	f := &failure{r: c.r, before: c.scoresBefore()}
	var rankings [][]*QuestionResult
	findings := slices.Concat(c.lostEvidence(), c.drifts())
	if err != nil {
		f.lines, f.causes = []string{errorText(err)}, []error{err}
	} else {
		findings = slices.Concat(c.collapses(fresh), c.newHallucinations(fresh), findings)
	}
	for _, found := range findings {
		f.lines, rankings = append(f.lines, found.line), append(rankings, found.questions)
	}
	f.suspects = byStage(interleave(rankings))
	return Outcome{Notes: notes, Err: f.orNil()}
}

// byStage moves the worst question of each stage to the front, so that the few
// shown cover each way in which things broke.
func byStage(questions []*QuestionResult) []*QuestionResult {
	var first, rest []*QuestionResult
	seen := map[Stage]bool{}
	for _, q := range questions {
		if seen[q.Diagnosis.Stage] {
			rest = append(rest, q)
		} else {
			first, seen[q.Diagnosis.Stage] = append(first, q), true
		}
	}
	return append(first, rest...)
}

// tested returns the metrics that are tested for drift, and each test's level.
// Recall has no judge's noise, so it does not lower the level of the others.
func (c *comparison) tested() (metrics []Metric, level float64) {
	metrics = slices.DeleteFunc(slices.Clone(c.metrics), func(m Metric) bool { return !m.ofJudge() })
	level = significance / float64(max(len(metrics), 1))
	if slices.Contains(c.metrics, EvidenceRecall) {
		metrics = append(metrics, EvidenceRecall)
	}
	return metrics, level
}

func (c *comparison) caveats() []string {
	var notes []string
	metrics, level := c.tested()
	needed := stats.SignFlipNeeds(level)
	tooFew := func(drop string, n int) {
		notes = append(notes, fmt.Sprintf("too few questions to detect %s: that takes at least %d, and this run compares %d", drop, needed, n))
	}
	if len(c.changes) < needed {
		tooFew("a gradual drop", len(c.changes))
	} else {
		for _, m := range metrics {
			if n := len(c.gains(m)); n < needed {
				tooFew("a gradual drop in "+m.label(), n)
			}
		}
	}
	if left := len(c.r.Questions) - len(c.changes); left > 0 {
		notes = append(notes, count(left, "question")+" could not be compared, for want of scores on one side")
	}
	if now := c.r.state().judgeModels; len(now) > 0 && len(c.oldModels) > 0 && !slices.Equal(now, c.oldModels) {
		notes = append(notes, safetext.Line(fmt.Sprintf("warning: the judge's model changed: %s was scored by %s, this run by %s",
			c.label, strings.Join(c.oldModels, " and "), strings.Join(now, " and "))))
	}
	return notes
}

// fell returns the questions whose metric fell by at least least, furthest first.
func (c *comparison) fell(m Metric, least float64) []change {
	var fell []change
	for _, ch := range c.changes {
		if gain := ch.gain(m); gain < 0 && -gain >= least-metric.Tolerance {
			fell = append(fell, ch)
		}
	}
	slices.SortStableFunc(fell, func(a, b change) int { return cmp.Compare(a.gain(m), b.gain(m)) })
	return fell
}

func questionsOf(changes []change) []*QuestionResult {
	questions := make([]*QuestionResult, len(changes))
	for i, ch := range changes {
		questions[i] = ch.q
	}
	return questions
}

func sum(values []float64) (total float64) {
	for _, v := range values {
		total += v
	}
	return total
}

func (c *comparison) drifts() []finding {
	var findings []finding
	metrics, level := c.tested()
	for _, m := range metrics {
		gains := c.gains(m)
		if sum(gains) >= 0 {
			continue
		}
		if p := stats.SignFlipFall(gains); p <= level {
			fell := c.fell(m, 0)
			findings = append(findings, finding{fmt.Sprintf("drift: %s went %s, worse on %d of %d questions (p = %.2g, limit %.3g)",
				m.label(), c.meansText(m), len(fell), len(gains), p, level), questionsOf(fell)})
		}
	}
	return findings
}

// improvements describes what got better beyond doubt.
func (c *comparison) improvements() []string {
	var lines []string
	metrics, level := c.tested()
	for _, m := range metrics {
		gains := c.gains(m)
		if sum(gains) <= 0 {
			continue
		}
		// The mirror of the rules for one question, which need no test either.
		leap := m == EvidenceRecall && slices.Max(gains) >= recallFall || slices.Max(gains) >= collapseFall
		if leap || stats.SignFlipRise(gains) <= level {
			lines = append(lines, m.label()+" went "+c.meansText(m))
		}
	}
	return lines
}

func (c *comparison) lostEvidence() []finding {
	lost := c.fell(EvidenceRecall, recallFall)
	if len(lost) == 0 {
		return nil
	}
	return []finding{{fmt.Sprintf("evidence: %s fell by %v or more on %s (the mean went %s)",
		EvidenceRecall, recallFall, count(len(lost), "question"), c.meansText(EvidenceRecall)), questionsOf(lost)}}
}

// nearCollapses also returns those within a point of collapsing, which noise
// in a fractional score may have lifted just clear.
func (c *comparison) nearCollapses(m Metric) []change {
	return slices.DeleteFunc(c.fell(m, 0), func(ch change) bool {
		return -ch.gain(m) <= collapseFall-1+metric.Tolerance || ch.q.scores()[m] >= collapseFloor+1
	})
}

// collapsed rounds as the baseline did, or thirds would fall 4.99997 instead of 5.
func collapsed(before, after float64) bool {
	return before-stored(after) >= collapseFall-metric.Tolerance && after <= collapseFloor+metric.Tolerance
}

func (c *comparison) collapses(fresh map[string][]judge.Verdict) []finding {
	var findings []finding
	for _, m := range c.metrics {
		confirmed := slices.DeleteFunc(c.nearCollapses(m), func(ch change) bool {
			return !ch.collapseHolds(m, fresh[ch.q.Pair.ID])
		})
		if len(confirmed) > 0 {
			worst := confirmed[0]
			findings = append(findings, finding{fmt.Sprintf("collapse: %s collapsed on %s, the worst from %s to %s%s",
				m.label(), count(len(confirmed), "question"), m.brief(worst.before[m]), m.brief(worst.q.scores()[m]),
				confirmedBy(fresh)), questionsOf(confirmed)})
		}
	}
	return findings
}

// collapseHolds takes the first verdict at its word if there are no fresh ones.
func (c change) collapseHolds(m Metric, fresh []judge.Verdict) bool {
	before := c.before[m]
	for _, v := range fresh {
		// A verdict without the score reads as 0, so it cannot acquit.
		if before-stored(meanScores([]judge.Verdict{v})[m]) < confirmFall-metric.Tolerance {
			return false
		}
	}
	return collapsed(before, c.q.scores()[m]) || len(fresh) > 0 && collapsed(before, meanScores(fresh)[m])
}

func confirmedBy(fresh map[string][]judge.Verdict) string {
	if len(fresh) == 0 {
		return ""
	}
	return ", confirmed by fresh verdicts"
}

// newlyFlagged takes half of a question's samples as a flag.
func (c *comparison) newlyFlagged() (flagged []change, needed int) {
	flagged = slices.DeleteFunc(c.fell(HallucinationRate, 0), func(ch change) bool {
		return ch.before[HallucinationRate] >= 0.5 || ch.q.scores()[HallucinationRate] < 0.5
	})
	return flagged, max(flagFloor, int(math.Ceil(flagShare*float64(len(c.changes))-metric.Tolerance)))
}

func (c *comparison) newHallucinations(fresh map[string][]judge.Verdict) []finding {
	flagged, needed := c.newlyFlagged()
	confirmed := slices.DeleteFunc(flagged, func(ch change) bool {
		return slices.ContainsFunc(fresh[ch.q.Pair.ID], func(v judge.Verdict) bool { return !v.Hallucination })
	})
	if len(confirmed) < needed {
		return nil
	}
	return []finding{{fmt.Sprintf("new hallucinations on %s%s; %d are enough to fail",
		count(len(confirmed), "question"), confirmedBy(fresh), needed), questionsOf(confirmed)}}
}

// needConfirming returns the questions whose fresh verdicts could decide the gate.
func (c *comparison) needConfirming() []*QuestionResult {
	var groups [][]*QuestionResult
	for _, m := range c.metrics {
		groups = append(groups, questionsOf(c.nearCollapses(m)))
	}
	// A shard cannot know how many flags the other shards will add.
	if flagged, needed := c.newlyFlagged(); len(flagged) >= needed || c.r.state().shard.Partial() {
		groups = append(groups, questionsOf(flagged))
	}
	return interleave(groups)
}
