package gate

import (
	"maps"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// Merge turns the outcomes of several gates into one.
func Merge(r *run.Result, outcomes []Outcome) Outcome {
	merged := &failure{r: r, before: map[string]metric.Scores{}}
	var notes []string
	var rankings [][]*run.Question
	for _, o := range outcomes {
		prefix := safetext.Line(o.Name) + ": "
		for _, note := range o.Notes {
			notes = append(notes, prefix+note)
		}
		if o.Err == nil {
			continue
		}
		merged.causes = append(merged.causes, o.Err)
		f := asFailure(o.Err)
		if f == nil || len(f.leads) == 0 {
			merged.leads = append(merged.leads, len(merged.lines))
		}
		if f == nil {
			merged.lines = append(merged.lines, prefix+o.Err.Error())
			continue
		}
		for _, lead := range f.leads {
			merged.leads = append(merged.leads, len(merged.lines)+lead)
		}
		for _, line := range f.lines {
			merged.lines = append(merged.lines, prefix+line)
		}
		rankings = append(rankings, f.suspects)
		merged.advice = append(merged.advice, f.advice...)
		maps.Copy(merged.before, f.before)
	}
	merged.suspects = interleave(rankings)
	return Outcome{Notes: notes, Err: merged.orNil()}
}

// interleave merges rankings by turns, so that each one's worst comes early.
func interleave(rankings [][]*run.Question) []*run.Question {
	longest := 0
	for _, ranking := range rankings {
		longest = max(longest, len(ranking))
	}
	var merged []*run.Question
	seen := map[string]bool{}
	for i := range longest {
		for _, ranking := range rankings {
			if i < len(ranking) && !seen[ranking[i].Pair.ID] {
				seen[ranking[i].Pair.ID] = true
				merged = append(merged, ranking[i])
			}
		}
	}
	return merged
}
