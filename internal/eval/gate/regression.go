package gate

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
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
	steepFall     = 4.0  // into a warning sign, where the judge repeats its score
	customWarning = 6.0  // stands in for the warning line that a custom criterion lacks
	flagShare     = 0.05 // of the questions, newly flagged...
	flagFloor     = 2    // ...and at least this many, unless one is compared alone
	// laterLevel is for drift in each metric that is not of the first release.
	// Seven questions can reach it, as they can the judged metrics' level.
	laterLevel = 0.008
)

// finding is one broken rule, and the questions that broke it, worst first.
type finding struct {
	line      string
	questions []*run.Question
}

// rule decides whether a comparison shows a regression.
type rule struct{ *baseline.Comparison }

// decide also says what got better beyond doubt, if the gate passes and nothing fell.
func (c rule) decide(ctx context.Context, again *run.FreshVerdicts) (outcome Outcome, gains string) {
	if len(c.Changes) == 0 {
		return Outcome{Skipped: true}, ""
	}
	outcome = Outcome{Notes: c.caveats(), Comparison: c.Comparison, Checked: c.checked()}
	required, optional := c.needConfirming()
	fresh, err := again.Ask(ctx, c.Result, required, optional)
	if outcome.Spent = fresh.Spent; fresh.Spent != (modelcall.Usage{}) {
		outcome.Notes = append(outcome.Notes, "fresh verdicts: "+wording.Usage(fresh.Spent))
	}
	if len(fresh.Unrecorded) > 0 {
		outcome.Notes = append(outcome.Notes, "warning: not checked, for want of recorded fresh verdicts: a steep fall or a new hallucination on "+
			idsOf(c.Result.Where(func(q *run.Question) bool { return fresh.Unrecorded[q] })))
		outcome.Unchecked = []string{"A fall from " + c.Reference.Label + " was not checked, because its fresh verdicts are not recorded. Run the test once with a key."}
	}

	f := &failure{r: c.Result, before: c.ScoresBefore()}
	var rankings [][]*run.Question
	drifts, improvements := c.shifts()
	findings := slices.Concat(c.failingFalls(), c.lostCitations(), c.mostlyRefusing(), drifts)
	if err != nil {
		f.lines, f.causes = []string{terminal.ErrorText(err)}, []error{err}
	} else {
		findings = slices.Concat(c.collapses(fresh), c.newHallucinations(fresh), findings)
	}
	for _, found := range findings {
		f.lines, rankings = append(f.lines, found.line), append(rankings, found.questions)
	}
	f.suspects = byStage(interleave(rankings))
	if outcome.Err = f.orNil(); outcome.Err != nil || len(improvements) == 0 {
		return outcome, ""
	}
	gains = strings.Join(improvements, "; ")
	if losses := c.losses(); len(losses) > 0 {
		outcome.Notes, gains = append(outcome.Notes, "mixed: "+gains+", but "+strings.Join(losses, "; ")), ""
	}
	return outcome, gains
}

// checked lists the scores that were compared.
func (c rule) checked() (checked []Checked) {
	for _, m := range c.Metrics {
		compared := slices.DeleteFunc(slices.Clone(c.Changes), func(ch baseline.Change) bool { _, ok := ch.Before[m]; return !ok })
		checked = append(checked, Checked{m, questionsOf(compared)})
	}
	return checked
}

// losses lists all that an update would write in for the worse, however slight.
func (c rule) losses() (lines []string) {
	for _, m := range c.Metrics {
		before, after := c.Means(m)
		if fell := c.Fell(m, 0); len(fell) > 0 && (m.Def().Tracked || m.Gain(before, after) < -metric.Tolerance) {
			lines = append(lines, fmt.Sprintf("%s got worse on %s (the mean went %s)", m.Label(), wording.Count(len(fell), "question"), c.FromTo(m)))
		}
	}
	if len(c.Errored) > 0 {
		lines = append(lines, wording.Count(len(c.Errored), "question")+" errored")
	}
	return lines
}

// byStage moves the worst question of each stage to the front, so that the few
// shown cover each way in which things broke.
func byStage(questions []*run.Question) []*run.Question {
	var first, rest []*run.Question
	seen := map[evidence.Stage]bool{}
	for i, q := range questions {
		unbroken := q.Diagnosis.Stage == evidence.Retrieved && !q.Bad()
		if seen[q.Diagnosis.Stage] || unbroken && i > 0 {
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

// tested returns the metrics that are tested for drift.
func (c rule) tested() []metric.Name {
	return slices.DeleteFunc(slices.Clone(c.Metrics), func(m metric.Name) bool { return !m.Def().Tracked })
}

// level is that of a metric's test. One without a judge's noise does not lower
// the level of the judged ones, and scorers share theirs.
func (c rule) level(m metric.Name) float64 {
	isScorer := func(m metric.Name) bool { return !m.BuiltIn() && m.Def().Source == metric.Computed }
	switch {
	case isScorer(m):
		return laterLevel / float64(len(slices.DeleteFunc(slices.Clone(c.Metrics), func(m metric.Name) bool { return !isScorer(m) })))
	case m.Def().Source == metric.Computed && !m.IsReserved():
		return laterLevel
	default:
		return run.Significance / float64(max(len(c.judged()), 1))
	}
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
	for _, m := range c.tested() {
		gains, total, level := c.Gains(m), 0.0, c.level(m)
		for _, gain := range gains {
			total += gain
		}
		if total < 0 {
			if p := stats.SignFlipFall(gains); p <= level {
				fell := c.Fell(m, 0)
				drifts = append(drifts, finding{fmt.Sprintf("drift: %s went %s, worse on %d of %d questions (p = %.2g, limit %.3g)",
					m.Label(), c.FromTo(m), len(fell), len(gains), p, level), questionsOf(fell)})
			}
		}
		// The mirror of the rules for one question, which need no test either.
		leap := slices.Max(gains) >= cmp.Or(m.Def().FailingFall, collapseFall)
		if total > 0 && (leap || stats.SignFlipRise(gains) <= level) {
			improvements = append(improvements, m.Label()+" went "+c.FromTo(m))
		}
	}
	return drifts, improvements
}

// newlyFlagged takes half of a question's samples as a flag.
func (c rule) newlyFlagged() (flagged []baseline.Change, needed int) {
	flagged = slices.DeleteFunc(c.Fell(metric.HallucinationRate, 0), func(ch baseline.Change) bool {
		return ch.Before[metric.HallucinationRate] >= 0.5 || ch.Now.Scores.Of(metric.HallucinationRate) < 0.5
	})
	return flagged, several(len(c.Changes))
}

// several is how many of some questions must show a fault that one can show by mistake.
func several(questions int) int {
	return max(min(flagFloor, questions), int(math.Ceil(flagShare*float64(questions)-metric.Tolerance)))
}

func (c rule) newHallucinations(fresh run.Fresh) []finding {
	flagged, needed := c.newlyFlagged()
	confirmed := slices.DeleteFunc(flagged, func(ch baseline.Change) bool {
		return fresh.Unrecorded[ch.Now] || slices.ContainsFunc(fresh.Verdicts[ch.Now.Pair.ID], func(v judge.Verdict) bool { return !v.Hallucination && !v.HallucinationUnmeasured })
	})
	if len(confirmed) < needed {
		return nil
	}
	line := "new hallucinations on " + wording.Count(len(confirmed), "question") + confirmedBy(fresh.Verdicts)
	if needed > 1 {
		line += fmt.Sprintf("; %d are enough to fail", needed)
	}
	return []finding{{line, questionsOf(confirmed)}}
}

// needConfirming returns the questions whose fresh verdicts could decide the gate.
// Those of a steep fall or a lone flag are optional, since older recordings lack them.
func (c rule) needConfirming() (required, optional []*run.Question) {
	var groups, lesser [][]*run.Question
	for _, m := range c.judged() {
		groups, lesser = append(groups, c.fellSo(m, nearCollapse)), append(lesser, c.fellSo(m, fellSteeply))
	}
	// A shard cannot know how many flags the other shards will add.
	if flagged, needed := c.newlyFlagged(); len(flagged) >= max(needed, flagFloor) || c.Result.Facts.Shard.Partial() {
		groups = append(groups, questionsOf(flagged))
	} else if len(flagged) >= needed {
		lesser = append(lesser, questionsOf(flagged))
	}
	required = interleave(groups)
	return required, interleave([][]*run.Question{slices.Concat(required, interleave(lesser))})[len(required):]
}
