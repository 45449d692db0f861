package gate

import (
	"fmt"
	"maps"
	"slices"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/load/origin"
)

// An expectation is something that a team wrote down, and that only a gate on certain metrics checks.
type expectation struct {
	name    string
	of      func(golden.Pair) bool
	metrics []metric.Name // the first is the one to suggest
}

var expectations = []expectation{
	{"accept", run.HasAccept, []metric.Name{metric.AnswerSimilarity, metric.Overall}},
	{"unanswerable", func(p golden.Pair) bool { return p.Unanswerable }, []metric.Name{metric.MissedRefusalRate, metric.AnswerSimilarity, metric.Overall}},
	{"sources", run.HasSources, []metric.Name{metric.HitRate, metric.MRR, metric.NDCG}},
	{"must_contain", func(p golden.Pair) bool { return len(p.MustContain) > 0 }, []metric.Name{metric.PhraseMatch}},
	{"must_not_contain", func(p golden.Pair) bool { return len(p.MustNotContain) > 0 }, []metric.Name{metric.PhraseMatch}},
}

// Coverage is what the gates of one result have looked at. The zero value is ready to use.
type Coverage struct {
	ids map[metric.Name]map[string]bool
}

// Add notes what one gate checked.
func (c *Coverage) Add(checked []Checked) {
	if c.ids == nil {
		c.ids = map[metric.Name]map[string]bool{}
	}
	for _, one := range checked {
		if one.Metric.BuiltIn() && !slices.ContainsFunc(expectations, func(e expectation) bool { return slices.Contains(e.metrics, one.Metric) }) {
			continue
		}
		if c.ids[one.Metric] == nil {
			c.ids[one.Metric] = map[string]bool{}
		}
		for _, q := range one.Questions {
			c.ids[one.Metric][q.Pair.ID] = true
		}
	}
}

// Gaps has a sentence for each expectation of r's pairs, and each scorer, that no gate checked.
func (c *Coverage) Gaps(r *run.Result) (sentences []string) {
	system := systemName(r)
	for _, e := range expectations {
		unchecked := r.Where(func(q *run.Question) bool {
			metrics := e.metrics
			if metrics[0] == metric.MissedRefusalRate && q.Err == nil && q.Scores.Of(metrics[0]) > 0 {
				metrics = metrics[:1] // a mean similarity hides it
			}
			return q.Err == nil && e.of(q.Pair) && !slices.ContainsFunc(metrics, func(m metric.Name) bool { return c.ids[m][q.Pair.ID] })
		})
		if len(unchecked) == 0 {
			continue
		}
		m, mean := e.metrics[0], ""
		if score, err := r.Narrow(unchecked...).Mean(m); err == nil {
			mean = ", which is " + m.Format(score) + " there"
		}
		sentences = append(sentences, fmt.Sprintf("No gate checked %q on %s of %s (%s). Add one on %s%s.",
			e.name, wording.Count(len(unchecked), "question"), system, idsOf(unchecked), m.Label(), mean))
	}
	for _, key := range slices.Sorted(maps.Keys(r.Facts.Scorers)) {
		if m := metric.Scorer(key); len(c.ids[m]) == 0 {
			sentences = append(sentences, fmt.Sprintf("No gate checked the scorer %q on %s.", m.Label(), system))
		}
	}
	unread := make([]string, len(r.Questions))
	for i, q := range r.Questions {
		unread[i] = origin.NotesOf(q.Pair.ID, q.Pair.Question).Unread
	}
	for _, warning := range wording.Distinct(unread) {
		sentences = append(sentences, "An expectation was not checked, because it was not read: "+warning)
	}
	if earlier := r.Where(func(q *run.Question) bool { return q.EarlierRecording }); len(earlier) > 0 {
		sentences = append(sentences, fmt.Sprintf("The history and other right answers of %s (%s) were not used, because %s was recorded without them. Run the test once with a key.",
			wording.Count(len(earlier), "question"), idsOf(earlier), system))
	}
	if cut := r.Where(func(q *run.Question) bool { return q.CutPrompt }); len(cut) > 0 {
		sentences = append(sentences, fmt.Sprintf("The scores of %s of %s (%s) rest on a prompt that the server cut. Raise its context length, and run the test once with RAGTEST_MODE=refresh.",
			wording.Count(len(cut), "question"), system, idsOf(cut)))
	}
	return sentences
}
