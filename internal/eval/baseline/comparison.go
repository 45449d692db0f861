package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/run"
)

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
	return m.Gain(before, Round(c.Now.Scores[m]))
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
		for m := range q.Scores {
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
		if _, ok := q.Scores[m]; !ok {
			return fmt.Errorf("%s was not measured for question %s, but %s has it", m.Label(), q.Label(), label)
		}
		if !m.OnScale(ch.Before[m]) {
			return fmt.Errorf("%s gives question %s the %s %v, which is off its scale", label, q.Label(), m.Label(), ch.Before[m])
		}
	}
	for _, m := range slices.Sorted(maps.Keys(q.Scores)) {
		if _, ok := ch.Before[m]; !ok && m.Def().Baseline == metric.Required {
			return fmt.Errorf("%s has no %s for question %s", label, m.Label(), q.Label())
		}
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
			before, after, n = before+was, after+Round(ch.Now.Scores[m]), n+1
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
