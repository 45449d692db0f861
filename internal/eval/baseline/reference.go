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
	if was, now := ref.JudgeModels, current.JudgeModels; len(was) > 0 && len(now) > 0 && !slices.Equal(was, now) {
		lines = append(lines, safetext.Line("judge's model: "+strings.Join(was, " and ")+" → "+strings.Join(now, " and ")))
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
				d += math.Abs(Round(ch.Now.Scores[m])-before) / (m.Def().Max - m.Def().Min)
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
