package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// Reference is a baseline that is ready to be compared with, a part at a time.
type Reference struct {
	*Baseline
	Label string // names it in messages
	byID  map[string]Question
}

// Reference indexes the baseline.
func (b *Baseline) Reference(label string) *Reference {
	ref := &Reference{Baseline: b, Label: label, byID: make(map[string]Question, len(b.Questions))}
	for _, q := range b.Questions {
		ref.byID[q.ID] = q
	}
	return ref
}

// Match reports a result of another judge or other questions.
func (ref *Reference) Match(r *run.Result) error {
	if ref.Judge != r.JudgeID {
		return fmt.Errorf("%s has another judge: %s there, %s here", ref.Label, judgeName(ref.Judge), judgeName(r.JudgeID))
	}
	if edits := ref.goldenSetEdits(r); edits != "" {
		return fmt.Errorf("%s has other questions: %s", ref.Label, edits)
	}
	return nil
}

// ModelChange names the models that gave the verdicts on each side. changed is
// false if either side does not say.
func (ref *Reference) ModelChange(r *run.Result) (was, now string, changed bool) {
	before, after := ref.JudgeModels, r.Facts.JudgeModels
	return strings.Join(before, " and "), strings.Join(after, " and "), len(before) > 0 && len(after) > 0 && !slices.Equal(before, after)
}

func judgeName(id string) string { return cmp.Or(safetext.Clip(id, 120), "none") }

// goldenSetEdits says how the golden set differs from the baseline's, if it
// does. A partial run answers only for the questions that it ran.
func (ref *Reference) goldenSetEdits(r *run.Result) string {
	unseen := maps.Clone(ref.byID)
	var added, edited, removed []string
	for _, q := range r.Questions {
		switch was, ok := unseen[q.Pair.ID]; {
		case !ok:
			added = append(added, q.Pair.ID)
		case was.Pair != pairHash(q.Pair):
			edited = append(edited, q.Pair.ID)
		}
		delete(unseen, q.Pair.ID)
	}
	if r.Unselected == 0 {
		removed = slices.Sorted(maps.Keys(unseen))
	}
	var parts []string
	add := func(what string, ids []string) {
		if len(ids) > 0 {
			parts = append(parts, fmt.Sprintf("%d %s (%s)", len(ids), what, safetext.Clip(strings.Join(wording.FirstFew(ids, 3), ", "), 150)))
		}
	}
	add("added", added)
	add("edited", edited)
	add("removed", removed)
	return strings.Join(parts, ", ")
}

// Moves describes the update of the reference to current, the baseline of r.
func (ref *Reference) Moves(r *run.Result, current *Baseline) ([]string, *Comparison) {
	var lines []string
	if ref.Judge != current.Judge {
		lines = append(lines, fmt.Sprintf("judge: %s → %s", judgeName(ref.Judge), judgeName(current.Judge)))
	}
	if was, now, changed := ref.ModelChange(r); changed {
		lines = append(lines, safetext.Line("judge's model: "+was+" → "+now))
	}
	if edits := ref.goldenSetEdits(r); edits != "" {
		lines = append(lines, "questions: "+edits)
	}
	for _, m := range metric.Sorted(current.Means) {
		if before, ok := ref.Means[m]; ok && before != current.Means[m] {
			lines = append(lines, fmt.Sprintf("%s: %s → %s", m.Label(), m.Format(before), m.Format(current.Means[m])))
		}
	}

	c := ref.pairUp(r)
	distance := func(ch Change) (d float64) {
		for _, m := range c.Metrics {
			if before, ok := ch.Before[m]; ok && m.Def().Tracked {
				d += math.Abs(Round(ch.Now.Scores.Of(m))-before) / (m.Def().Max - m.Def().Min)
			}
		}
		return d
	}
	moved := slices.DeleteFunc(slices.Clone(c.Changes), func(ch Change) bool { return distance(ch) == 0 })
	slices.SortStableFunc(moved, func(a, b Change) int { return cmp.Compare(distance(b), distance(a)) })
	var questions []string
	for _, ch := range moved {
		questions = append(questions, fmt.Sprintf("[%s] %s", ch.Now.Label(), terminal.Scores(ch.Now, ch.Before)))
	}
	if lines = append(lines, wording.FirstFew(questions, 10)...); len(lines) == 0 {
		lines = []string{"no score moved"}
	}
	return lines, c
}

// Comparison pairs a result's questions with a reference's.
type Comparison struct {
	Result    *run.Result
	Reference *Reference
	Metrics   []metric.Name // those that both sides have
	Changes   []Change      // in the result's order
	// Lacking counts, by optional metric, the questions for which only the result has it.
	Lacking map[metric.Name]int
}

// Change is one question, before and after.
type Change struct {
	Now        *run.Question
	Before     metric.Scores
	sameSample bool // the judge saw exactly the same
}

// Gain is positive for the better. A judge's second opinion of the very same
// answer is noise, not change.
func (c Change) Gain(m metric.Name) float64 {
	before, ok := c.Before[m]
	if !ok || c.sameSample && m.Def().Source == metric.Judged {
		return 0
	}
	return m.Gain(before, Round(c.Now.Scores.Of(m)))
}

// Compare takes all or part of a result that matches, and fails if one side
// lacks a score that it must have.
func (ref *Reference) Compare(r *run.Result) (*Comparison, error) {
	if err := CheckScores(r); err != nil {
		return nil, err
	}
	c := ref.pairUp(r)
	for _, ch := range c.Changes {
		if err := c.checkMetrics(ch); err != nil {
			return nil, err
		}
	}
	if len(c.Metrics) == 0 {
		return nil, fmt.Errorf("%s has no scores for the questions that ran", ref.Label)
	}
	return c, nil
}

func (ref *Reference) pairUp(r *run.Result) *Comparison {
	c := &Comparison{Result: r, Reference: ref, Lacking: map[metric.Name]int{}}
	shared := map[metric.Name]bool{}
	for _, q := range r.Evaluated() {
		was := ref.byID[q.Pair.ID]
		if was.Scores == nil {
			continue
		}
		for m := range q.Scores.All() {
			if _, ok := was.Scores[m]; ok {
				shared[m] = true
			} else if m.Def().Baseline == metric.Optional {
				c.Lacking[m]++
			}
		}
		c.Changes = append(c.Changes, Change{q, was.Scores, was.Judged != "" && was.Judged == judgedHash(r, q)})
	}
	c.Metrics = metric.Sorted(shared)
	return c
}

func (c *Comparison) checkMetrics(ch Change) error {
	label, q := c.Reference.Label, ch.Now
	for _, m := range slices.Sorted(maps.Keys(ch.Before)) {
		if _, ok := q.Scores.Lookup(m); !ok {
			return fmt.Errorf("%s was not measured for question %s, but %s has it", m.Label(), q.Label(), label)
		}
		if !m.OnScale(ch.Before[m]) {
			return fmt.Errorf("%s gives question %s the %s %v, which is off its scale", label, q.Label(), m.Label(), ch.Before[m])
		}
	}
	var lacking []metric.Name
	for m := range q.Scores.All() {
		if _, ok := ch.Before[m]; !ok && m.Def().Baseline == metric.Required {
			lacking = append(lacking, m)
		}
	}
	if len(lacking) > 0 {
		return fmt.Errorf("%s has no %s for question %s", label, slices.Min(lacking).Label(), q.Label())
	}
	return nil
}

// Gains returns one for each question that had the metric.
func (c *Comparison) Gains(m metric.Name) []float64 {
	var gains []float64
	for _, ch := range c.Changes {
		if _, ok := ch.Before[m]; ok {
			gains = append(gains, ch.Gain(m))
		}
	}
	return gains
}

// Fell returns the questions whose metric fell by at least least, furthest first.
func (c *Comparison) Fell(m metric.Name, least float64) []Change {
	var fell []Change
	for _, ch := range c.Changes {
		if gain := ch.Gain(m); gain < 0 && -gain >= least-metric.Tolerance {
			fell = append(fell, ch)
		}
	}
	slices.SortStableFunc(fell, func(a, b Change) int { return cmp.Compare(a.Gain(m), b.Gain(m)) })
	return fell
}

// Means is "from 9.00 to 8.00", over the questions that both sides have.
func (c *Comparison) Means(m metric.Name) string {
	var before, after, n float64
	for _, ch := range c.Changes {
		if was, ok := ch.Before[m]; ok {
			before, after, n = before+was, after+Round(ch.Now.Scores.Of(m)), n+1
		}
	}
	return fmt.Sprintf("from %s to %s", m.Format(before/n), m.Format(after/n))
}

// ScoresBefore returns the reference's scores by question ID.
func (c *Comparison) ScoresBefore() map[string]metric.Scores {
	before := make(map[string]metric.Scores, len(c.Changes))
	for _, ch := range c.Changes {
		before[ch.Now.Pair.ID] = ch.Before
	}
	return before
}
