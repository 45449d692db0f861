package baseline

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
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

// MatchJudge reports a result of another judge.
func (ref *Reference) MatchJudge(r *run.Result) error {
	if ref.Judge != r.JudgeID {
		return fmt.Errorf("%s has another judge: %s", ref.Label, ref.JudgeChange(r))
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

// Comparison pairs a result's questions with a reference's. It leaves out
// those that were added or edited.
type Comparison struct {
	Result    *run.Result
	Reference *Reference
	Metrics   []metric.Name // those that both sides have
	Changes   []Change      // in the result's order
	// Lacking counts, by optional metric, the questions for which only the result has it.
	Lacking map[metric.Name]int
	// Uncited holds the questions whose answers had citations, and now answer without any.
	Uncited []*run.Question
	Cited   int // the questions that had citations

	Errored  []*run.Question // the reference has scores for them, and the result has none
	Unscored int             // questions for which the reference has none
}

// Change is one question, before and after.
type Change struct {
	Now        *run.Question
	Before     metric.Scores
	SameSample bool // the judge saw exactly the same
}

// Gain is positive for the better. A judge's second opinion of the very same
// answer is noise, not change.
func (c Change) Gain(m metric.Name) float64 {
	before, ok := c.Before[m]
	if !ok || c.SameSample && c.fromJudge(m) {
		return 0
	}
	return m.Gain(before, Round(c.Now.Scores.Of(m)))
}

// fromJudge is false for a score of the user's own, which no verdict gave.
func (c Change) fromJudge(m metric.Name) bool {
	return m.Def().Source == metric.Judged &&
		(m.BuiltIn() || slices.ContainsFunc(c.Now.Verdicts, func(v judge.Verdict) bool { return v.Extra[m.String()] != 0 }))
}

// ErrMostErrored marks a comparison that errors left with under half of its questions.
var ErrMostErrored = errors.New("AllowFailed never covers more than half")

// Compare takes all or part of a result of the same judge, and fails if one side
// lacks a score that it must have. If every question is new, it has no changes.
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
	switch left := len(c.Errored) + c.Unscored; {
	case len(c.Metrics) == 0 && len(c.Changes)+c.Unscored > 0:
		return nil, fmt.Errorf("%s has no scores for the questions that ran", ref.Label)
	case left > len(c.Changes):
		return nil, fmt.Errorf("%d of %d questions errored on one side or the other, and %w", left, left+len(c.Changes), ErrMostErrored)
	}
	return c, nil
}

func (ref *Reference) pairUp(r *run.Result) *Comparison {
	c := &Comparison{Result: r, Reference: ref, Lacking: map[metric.Name]int{}}
	shared := map[metric.Name]bool{}
	for _, q := range r.Questions {
		was, known := ref.byID[q.Pair.ID]
		switch {
		case !known || ref.edited(was, q.AskedPair()):
			continue
		case was.Scores == nil:
			c.Unscored++
			continue
		case q.Err != nil:
			c.Errored = append(c.Errored, q)
			continue
		}
		before := c.comparable(was, q)
		for m := range q.Scores.All() {
			if _, ok := before[m]; ok {
				shared[m] = true
			} else if m.Def().Baseline == metric.Optional || ref.predates(was, q, m) {
				c.Lacking[m]++
			}
		}
		c.Changes = append(c.Changes, Change{q, before, was.Judged != "" && was.Judged == judgedHash(r, q)})
	}
	c.Metrics = metric.Sorted(shared)
	return c
}

// comparable returns the scores that a question is held to.
func (c *Comparison) comparable(was Question, q *run.Question) metric.Scores {
	const citations = metric.CitationAccuracy
	before := maps.Clone(was.Scores)
	maps.DeleteFunc(before, func(m metric.Name, _ float64) bool { return c.Reference.predates(was, q, m) })
	_, cited := before[citations]
	_, cites := q.Scores.Lookup(citations)
	if cited {
		c.Cited++
	}
	switch {
	case cited && !cites:
		if delete(before, citations); q.Scores.Of(metric.WrongRefusalRate) == 0 && !q.Pair.Unanswerable {
			c.Uncited = append(c.Uncited, q)
		}
	case cites && !cited && c.Reference.knowsExpects(was):
		before[citations] = 1 // it had no wrong citation
	}
	return before
}

// predates reports whether the metric has another meaning in the reference,
// which was written before the pair's being unanswerable, or its other fields, were read.
func (ref *Reference) predates(was Question, q *run.Question, m metric.Name) bool {
	if m.Def().Needs == metric.Evidence {
		return ref.predatesEvidence(was, q.Pair)
	}
	if ref.knowsExpects(was) || m.Def().Source != metric.Judged {
		return false
	}
	_, had := was.Scores[m]
	return q.Pair.Unanswerable && m == metric.ContextRelevance || m == metric.AnswerSimilarity && !had && (q.Pair.Unanswerable || run.HasAccept(q.Pair))
}

func (c *Comparison) checkMetrics(ch Change) error {
	label, q := c.Reference.Label, ch.Now
	for _, m := range slices.Sorted(maps.Keys(ch.Before)) {
		if _, ok := q.Scores.Lookup(m); !ok {
			if _, why := c.Result.Mean(m); m.Def().Needs == metric.Relevant && errors.Is(why, run.ErrUnmeasured) {
				return why
			}
			return fmt.Errorf("%s was not measured for question %s, but %s has it", m.Label(), q.Label(), label)
		}
		if !m.OnScale(ch.Before[m]) {
			return fmt.Errorf("%s gives question %s the %s %v, which is off its scale", label, q.Label(), m.Label(), ch.Before[m])
		}
	}
	var lacking []metric.Name
	for m := range q.Scores.All() {
		if _, ok := ch.Before[m]; !ok && m.Def().Baseline == metric.Required && !c.Reference.predates(c.Reference.byID[q.Pair.ID], q, m) {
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

// Means returns a metric's means over the questions that both sides have.
func (c *Comparison) Means(m metric.Name) (before, after float64) {
	n := 0.0
	for _, ch := range c.Changes {
		if was, ok := ch.Before[m]; ok {
			before, after, n = before+was, after+Round(ch.Now.Scores.Of(m)), n+1
		}
	}
	return before / n, after / n
}

// FromTo is "from 9.00 to 8.00", of [Comparison.Means].
func (c *Comparison) FromTo(m metric.Name) string {
	before, after := c.Means(m)
	return fmt.Sprintf("from %s to %s", m.Format(before), m.Format(after))
}

// Falls lists the means that are worse now, over the questions that both sides have.
func (c *Comparison) Falls() []string {
	was, now := metric.Scores{}, metric.Scores{}
	for _, m := range c.Metrics {
		was[m], now[m] = c.Means(m)
	}
	return meansMoved(was, now, fell)
}

// ScoresBefore returns the reference's scores by question ID.
func (c *Comparison) ScoresBefore() map[string]metric.Scores {
	before := make(map[string]metric.Scores, len(c.Changes))
	for _, ch := range c.Changes {
		before[ch.Now.Pair.ID] = ch.Before
	}
	return before
}
