package baseline

import (
	"cmp"
	"fmt"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/terminal"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/load/dataset"
)

// Edits is how a golden set differs from a baseline's, by ID.
type Edits struct{ Added, Edited, Removed []string }

// Edits compares the golden sets. A partial run answers only for the questions that it ran.
func (ref *Reference) Edits(r *run.Result) (e Edits) {
	unseen := maps.Clone(ref.byID)
	for _, q := range r.Questions {
		switch was, ok := unseen[q.Pair.ID]; {
		case !ok:
			e.Added = append(e.Added, q.Pair.ID)
		case ref.edited(was, q.AskedPair()):
			e.Edited = append(e.Edited, q.Pair.ID)
		}
		delete(unseen, q.Pair.ID)
	}
	if r.Unselected == 0 {
		e.Removed = slices.Sorted(maps.Keys(unseen))
	}
	return e
}

// edited reports whether p, of the same ID, is another question. Version 1 has no places.
func (ref *Reference) edited(was Question, p golden.Pair) bool {
	return was.Pair != pairHash(p) && !ref.predatesEvidence(was, p) || was.Places != "" && was.Places != placesHash(p) || ref.knowsExpects(was) && was.Expects != expectsHash(p)
}

// predatesEvidence reports whether the first release stored p without the evidence in Chroma's layout, which it did not read.
func (ref *Reference) predatesEvidence(was Question, p golden.Pair) bool {
	p.Evidence = nil
	return ref.Version == 1 && was.Pair == pairHash(p) && len(dataset.References(p.Meta)) > 0
}

// EditedSinceFirstRelease returns the edited questions of r, if the reference has that release's format.
func (ref *Reference) EditedSinceFirstRelease(r *run.Result) []*run.Question {
	return r.Where(func(q *run.Question) bool {
		was, ok := ref.byID[q.Pair.ID]
		return ok && ref.Version == 1 && ref.edited(was, q.AskedPair())
	})
}

func (ref *Reference) knowsExpects(was Question) bool {
	return ref.Version >= versionOfExpects || was.Expects != ""
}

// String is "2 added (a, b), 1 removed (c)", or "" if there are none.
func (e Edits) String() string {
	var parts []string
	add := func(what string, ids []string) {
		if len(ids) > 0 {
			parts = append(parts, fmt.Sprintf("%d %s (%s)", len(ids), what, wording.IDs(ids)))
		}
	}
	add("added", e.Added)
	add("edited", e.Edited)
	add("removed", e.Removed)
	return strings.Join(parts, ", ")
}

// With returns the reference with r's edits made, and the questions that it took
// from r. It keeps its version, since another layout would move every line.
func (ref *Reference) With(r *run.Result, e Edits) (*Baseline, []*run.Question) {
	byID, wanted := maps.Clone(ref.byID), map[string]bool{}
	for _, id := range e.Removed {
		delete(byID, id)
	}
	for _, id := range slices.Concat(e.Added, e.Edited) {
		wanted[id] = true
	}
	for _, q := range Of(r).Questions {
		if wanted[q.ID] {
			byID[q.ID] = q
		}
	}
	b := *ref.Baseline
	b.Questions = slices.Collect(maps.Values(byID))
	return &b, r.Where(func(q *run.Question) bool { return wanted[q.Pair.ID] })
}

// Scores shows a question's scores, and how they moved from the reference's.
func (ref *Reference) Scores(q *run.Question) string {
	return fmt.Sprintf("[%s] %s", q.Label(), terminal.Scores(q, ref.byID[q.Pair.ID].Scores))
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
	if edits := ref.Edits(r).String(); edits != "" {
		lines = append(lines, "questions: "+edits)
	}
	lines = append(lines, meansMoved(ref.means(), current.means(), func(gain float64) bool { return gain != 0 })...)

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
		questions = append(questions, ref.Scores(ch.Now))
	}
	if lines = append(lines, wording.FirstFew(questions, 10)...); len(lines) == 0 {
		lines = []string{"no score moved"}
	}
	return lines, c
}

// Falls lists the means that are worse in current.
func (b *Baseline) Falls(current *Baseline) []string {
	return meansMoved(b.means(), current.means(), fell)
}

func fell(gain float64) bool { return gain < 0 }

// meansMoved adds the overall score to both sides, and lists the changes that keep accepts.
func meansMoved(was, now metric.Scores, keep func(gain float64) bool) []string {
	for _, means := range []metric.Scores{was, now} {
		if overall, ok := means.Overall(); ok {
			means[metric.Overall] = overall
		}
	}
	var lines []string
	for _, m := range metric.Sorted(now) {
		if before, ok := was[m]; ok && keep(Round(m.Gain(before, now[m]))) {
			lines = append(lines, fmt.Sprintf("%s: %s → %s", m.Label(), m.Format(before), m.Format(now[m])))
		}
	}
	return lines
}
