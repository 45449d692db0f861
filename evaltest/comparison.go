package evaltest

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/baseline"
)

// comparison pairs a result's questions with a baseline's.
type comparison struct {
	r         *Result
	label     string   // names the baseline
	metrics   []Metric // those that both sides have, without Overall
	changes   []change // in the result's order
	oldModels []string
}

// change is one question, before and after.
type change struct {
	q         *QuestionResult
	before    map[Metric]float64
	unchanged bool // the judge saw exactly the same
}

// gain is positive for the better. A judge's second opinion of the very same
// answer is noise, not change.
func (c change) gain(m Metric) float64 {
	before, ok := c.before[m]
	if !ok || c.unchanged && m.ofJudge() {
		return 0
	}
	return m.gain(before, stored(c.q.scores()[m]))
}

// matches reports a baseline of another judge or other questions.
func (r *Result) matches(old *baseline.Baseline, label string) error {
	if old.Judge != r.JudgeID {
		return fmt.Errorf("%s has another judge: %s there, %s here", label, judgeName(old.Judge), judgeName(r.JudgeID))
	}
	if drift := r.questionDrift(old); drift != "" {
		return fmt.Errorf("%s has other questions: %s", label, drift)
	}
	return nil
}

// repeatedID reports questions that cannot be paired, in a Result that the user built.
func (r *Result) repeatedID() error {
	seen := make(map[string]bool, len(r.Questions))
	for _, q := range r.Questions {
		if seen[q.Pair.ID] {
			return fmt.Errorf("two questions have the ID %q, and a comparison pairs them by ID", q.label())
		}
		seen[q.Pair.ID] = true
	}
	return nil
}

// compareWith takes a baseline that matches, and fails if their metrics differ.
func (r *Result) compareWith(old *baseline.Baseline, label string) (*comparison, error) {
	if err := r.measuredThroughout(); err != nil {
		return nil, err
	}
	c := r.pairUp(old, label)
	for _, ch := range c.changes {
		if err := ch.sameMetrics(label); err != nil {
			return nil, err
		}
	}
	if len(c.metrics) == 0 {
		return nil, fmt.Errorf("%s has no scores for the questions that ran", label)
	}
	if s := r.state(); r.of == nil {
		s.locked(func() { s.comparison = c })
	}
	return c, nil
}

func judgeName(id string) string { return cmp.Or(safetext.Clip(id, 120), "none") }

func (r *Result) pairUp(old *baseline.Baseline, label string) *comparison {
	byID := make(map[string]baseline.Question, len(old.Questions))
	for _, q := range old.Questions {
		byID[q.ID] = q
	}
	c := &comparison{r: r, label: label, oldModels: old.JudgeModels}
	shared := map[Metric]bool{}
	for _, q := range r.evaluated() {
		was := byID[q.Pair.ID]
		if was.Scores == nil {
			continue
		}
		ch := change{q: q, before: map[Metric]float64{}, unchanged: was.Judged != "" && was.Judged == r.judgedHash(q)}
		for name, score := range was.Scores {
			ch.before[Metric(name)] = score
			if _, ok := q.scores()[Metric(name)]; ok {
				shared[Metric(name)] = true
			}
		}
		c.changes = append(c.changes, ch)
	}
	c.metrics = sortMetrics(shared)
	return c
}

func (c change) sameMetrics(label string) error {
	now := c.q.scores()
	for _, m := range slices.Sorted(maps.Keys(c.before)) {
		if _, ok := now[m]; !ok {
			return fmt.Errorf("%s was not measured for question %s, but %s has it", m.label(), c.q.label(), label)
		}
		if !m.onScale(c.before[m]) {
			return fmt.Errorf("%s gives question %s the %s %v, which is off its scale", label, c.q.label(), m.label(), c.before[m])
		}
	}
	for _, m := range slices.Sorted(maps.Keys(now)) {
		if _, ok := c.before[m]; !ok && m != Overall {
			return fmt.Errorf("%s has no %s for question %s", label, m.label(), c.q.label())
		}
	}
	return nil
}

// questionDrift says how the golden set differs from the baseline's, if it
// does. A partial run answers only for the questions that it ran.
func (r *Result) questionDrift(old *baseline.Baseline) string {
	hashes := make(map[string]string, len(old.Questions))
	for _, q := range old.Questions {
		hashes[q.ID] = q.Pair
	}
	var added, edited, removed []string
	for _, q := range r.Questions {
		switch hash, ok := hashes[q.Pair.ID]; {
		case !ok:
			added = append(added, q.Pair.ID)
		case hash != pairHash(q.Pair):
			edited = append(edited, q.Pair.ID)
		}
		delete(hashes, q.Pair.ID)
	}
	if r.Unselected == 0 {
		removed = slices.Sorted(maps.Keys(hashes))
	}
	var parts []string
	add := func(what string, ids []string) {
		if len(ids) > 0 {
			parts = append(parts, fmt.Sprintf("%d %s (%s)", len(ids), what, safetext.Clip(strings.Join(firstFew(ids, 3), ", "), 150)))
		}
	}
	add("added", added)
	add("edited", edited)
	add("removed", removed)
	return strings.Join(parts, ", ")
}

// gains returns one for each question that has the metric.
func (c *comparison) gains(m Metric) []float64 {
	var gains []float64
	for _, ch := range c.changes {
		if _, ok := ch.before[m]; ok {
			gains = append(gains, ch.gain(m))
		}
	}
	return gains
}

// means returns the metric's mean on each side, over the questions they share.
func (c *comparison) means(m Metric) (before, after float64) {
	n := 0.0
	for _, ch := range c.changes {
		if was, ok := ch.before[m]; ok {
			before, after, n = before+was, after+stored(ch.q.scores()[m]), n+1
		}
	}
	return before / n, after / n
}

func (c *comparison) meansText(m Metric) string {
	before, after := c.means(m)
	return fmt.Sprintf("from %s to %s", m.format(before), m.format(after))
}

func (c *comparison) scoresBefore() map[string]map[Metric]float64 {
	before := make(map[string]map[Metric]float64, len(c.changes))
	for _, ch := range c.changes {
		before[ch.q.Pair.ID] = ch.before
	}
	return before
}

// moves describes an update.
func (r *Result) moves(old, current *baseline.Baseline) []string {
	var lines []string
	if old.Judge != current.Judge {
		lines = append(lines, fmt.Sprintf("judge: %s → %s", judgeName(old.Judge), judgeName(current.Judge)))
	}
	if was, now := old.JudgeModels, current.JudgeModels; len(was) > 0 && len(now) > 0 && !slices.Equal(was, now) {
		lines = append(lines, safetext.Line("judge's model: "+strings.Join(was, " and ")+" → "+strings.Join(now, " and ")))
	}
	if drift := r.questionDrift(old); drift != "" {
		lines = append(lines, "questions: "+drift)
	}
	for _, m := range r.metrics() {
		before, ok := old.Means[string(m)]
		if after := current.Means[string(m)]; ok && before != after {
			lines = append(lines, fmt.Sprintf("%s: %s → %s", m.label(), m.format(before), m.format(after)))
		}
	}

	c := r.pairUp(old, "the baseline before this update")
	s := r.state()
	s.locked(func() { s.comparison = c })
	distance := func(ch change) (d float64) {
		for _, m := range c.metrics {
			if before, ok := ch.before[m]; ok && (m.ofJudge() || m == EvidenceRecall) {
				lo, hi := m.scale()
				d += math.Abs(stored(ch.q.scores()[m])-before) / (hi - lo)
			}
		}
		return d
	}
	moved := slices.DeleteFunc(slices.Clone(c.changes), func(ch change) bool { return distance(ch) == 0 })
	slices.SortStableFunc(moved, func(a, b change) int { return cmp.Compare(distance(b), distance(a)) })
	var questions []string
	for _, ch := range moved {
		questions = append(questions, fmt.Sprintf("[%s] %s", ch.q.label(), ch.q.scoreText(ch.before)))
	}
	if lines = append(lines, firstFew(questions, 10)...); len(lines) == 0 {
		return []string{"no score moved"}
	}
	return lines
}
