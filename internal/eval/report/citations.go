package report

import (
	"slices"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/score/citation"
)

// Citation is one place where an answer cites something.
type Citation struct {
	Text   string          `json:"text"` // as written; "7 in [1, 7]" for one of a list
	Status citation.Status `json:"status"`
	Start  int             `json:"start"` // in bytes of the answer
	End    int             `json:"end"`   // 0 means unknown
}

func citationsOf(plan *run.Plan, q *run.Question) []Citation {
	if q.Err != nil {
		return nil
	}
	var all []Citation
	// The answer is masked before it is written, which would move the offsets.
	for _, m := range plan.CitationMarks(safetext.Mask(q.Answer.Text), q.Answer.Contexts) {
		all = append(all, Citation{m.Text, m.Status, m.Start, m.End})
	}
	return all
}

// citationsInUnits returns the citations with offsets as JavaScript counts.
func (a *Answer) citationsInUnits() []Citation {
	if len(a.Citations) == 0 || a.Text == "" {
		return nil
	}
	all, whole := slices.Clone(a.Citations), newExcerpt("", a.Text, 0, len(a.Text))
	for i, c := range all {
		all[i].Start, all[i].End = whole.units(max(c.Start, 0)), whole.units(max(c.End, 0))
	}
	return all
}
