package gate

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/baseline"
	"github.com/ragtest/ragtest/internal/eval/run"
)

func TestTheNoteNamesHallucinationsThatAnEarlierJudgesFlagMayHide(t *testing.T) {
	change := func(id string, before, now float64, same bool) baseline.Change {
		q := &run.Question{Pair: golden.Pair{ID: id}, Scores: metric.Scores{metric.HallucinationRate: now}}
		return baseline.Change{Now: q, Before: metric.Scores{metric.HallucinationRate: before}, SameSample: same}
	}
	f := baselineFile{whole: &run.Result{JudgeID: "offline/v3-abcdef"}}
	c := &baseline.Comparison{
		Reference: (&baseline.Baseline{Judge: "offline/v2-cea64a"}).Reference("the baseline"),
		Changes:   []baseline.Change{change("same", 1, 1, true), change("cleared", 1, 0, false), change("new", 0, 1, false)},
	}
	assert.NotContains(t, f.earlierJudgeNote(c), "Check")
	c.Changes = append(c.Changes, change("hidden", 1, 1, false))
	assert.Contains(t, f.earlierJudgeNote(c), "changed (cleared, new, hidden)")
	assert.Contains(t, f.earlierJudgeNote(c), "Check hidden:")
}
