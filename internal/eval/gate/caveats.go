package gate

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/base/stats"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
)

// nearWorst is the share of its scale within which a mean has no room to fall.
const nearWorst = 0.1

// caveats says what the rule could not see.
func (c rule) caveats() []string {
	notes := slices.Concat(c.tooFew(), c.atWorst(), c.lostPrecision(), c.lacking(), c.tooFewFalls())
	if len(c.Errored) > 0 {
		notes = append(notes, fmt.Sprintf("warning: %s that %s scored errored this time, under AllowFailed, and could not be compared: %s",
			wording.Count(len(c.Errored), "question"), c.Reference.Label, idsOf(c.Errored)))
	}
	if c.Unscored > 0 {
		notes = append(notes, wording.Count(c.Unscored, "question")+" could not be compared, for want of scores in "+c.Reference.Label)
	}
	if was, now, changed := c.Reference.ModelChange(c.Result); changed {
		notes = append(notes, safetext.Line(fmt.Sprintf("warning: the judge's model changed: %s was scored by %s, this run by %s", c.Reference.Label, was, now)))
	}
	return notes
}

func idsOf(questions []*run.Question) string {
	ids := make([]string, len(questions))
	for i, q := range questions {
		ids[i] = q.Pair.ID
	}
	return wording.IDs(ids)
}

// lacking has one note for all the metrics that the same number of questions lack.
func (c rule) lacking() (notes []string) {
	byCount := map[int][]string{}
	for _, m := range slices.Sorted(maps.Keys(c.Lacking)) {
		if m.Def().Part != metric.Answer || !c.Result.OnlyRetrieves() {
			byCount[c.Lacking[m]] = append(byCount[c.Lacking[m]], m.Label())
		}
	}
	for _, n := range slices.Sorted(maps.Keys(byCount)) {
		was, it := "was", "it"
		if len(byCount[n]) > 1 {
			was, it = "were", "them"
		}
		notes = append(notes, fmt.Sprintf("%s %s not compared on %s: %s does not have %s yet",
			strings.Join(byCount[n], ", "), was, wording.Count(n, "question"), c.Reference.Label, it))
	}
	return notes
}

// tooFew leaves out the metrics of which one question's fall is enough.
func (c rule) tooFew() (notes []string) {
	note := func(drop string, needed, n int) string {
		return fmt.Sprintf("too few questions to detect %s: that takes at least %d, and this run compares %d", drop, needed, n)
	}
	if needed := stats.SignFlipNeeds(c.level(metric.Faithfulness)); len(c.Changes) < needed {
		return []string{note("a gradual drop", needed, len(c.Changes))}
	}
	for _, m := range c.tested() {
		needed, n := stats.SignFlipNeeds(c.level(m)), len(c.Gains(m))
		if n < needed && (!m.Def().Quiet || m == metric.NDCG) {
			notes = append(notes, note("a gradual drop in "+m.Label(), needed, n))
		}
	}
	return notes
}

func (c rule) atWorst() (notes []string) {
	for _, m := range c.tested() {
		if !c.Result.Matters(m) {
			continue
		}
		def := m.Def()
		before, _ := c.Means(m)
		if room := max(m.Gain(def.Min, before), m.Gain(def.Max, before)); room <= nearWorst*(def.Max-def.Min)+metric.Tolerance {
			notes = append(notes, fmt.Sprintf("warning: %s is already at or near its worst in %s (%s), so this gate cannot see it fall",
				m.Label(), c.Reference.Label, m.Format(before)))
		}
	}
	return notes
}

// lostPrecision is no failure, since larger chunks can be a fair trade for recall.
func (c rule) lostPrecision() []string {
	const m = metric.EvidencePrecision
	before, after := c.Means(m)
	recallBefore, recallAfter := c.Means(metric.EvidenceRecall)
	if slices.Contains(c.Metrics, m) && before > 0 && after <= before/2 && recallAfter > recallBefore/2 {
		return []string{fmt.Sprintf("warning: %s collapsed %s, which this gate does not fail on: a retriever that returns everything keeps its recall. "+
			"Set a floor with AtLeast", m, c.FromTo(m))}
	}
	return nil
}
