package terminal

import (
	"fmt"
	"strings"
	"time"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

// Extent says how much of the golden set ran.
func Extent(r *run.Result) string {
	return wording.Extent(len(r.Whole().Questions), r.Whole().Unselected)
}

// Heading says what ran, and under which judge.
func Heading(r *run.Result) string {
	if r.JudgeID == "" {
		return Extent(r) + ", no judge"
	}
	text := Extent(r) + ", judge " + safetext.Clip(r.JudgeID, 120)
	if models := r.Facts.JudgeModels; len(models) > 0 {
		text += ", answered by " + safetext.Clip(strings.Join(models, " and "), 120)
	}
	return text
}

// ErrorCount is "2 of 21 questions errored".
func ErrorCount(r *run.Result) string {
	return fmt.Sprintf("%d of %s errored", len(r.Errored()), wording.Count(len(r.Questions), "question"))
}

// StageCounts sums up the diagnoses of questions, or returns "" if they have none.
func StageCounts(questions []*run.Question) string {
	counts, allBad := map[evidence.Stage]int{}, true
	for _, q := range questions {
		counts[q.Diagnosis.Stage]++
		allBad = allBad && (q.Diagnosis.Stage != evidence.Retrieved || q.Bad())
	}
	if counts[evidence.Unknown] == len(questions) {
		return ""
	}
	var parts []string
	for _, stage := range []evidence.Stage{evidence.Cut, evidence.Missed, evidence.Retrieved, evidence.Unknown} {
		words := wording.Stage(stage)
		if stage == evidence.Retrieved && !allBad {
			words = "retrieved" // a score can fall and still be good
		}
		if counts[stage] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[stage], words))
		}
	}
	return "evidence: " + strings.Join(parts, ", ")
}

// Progress is the line that a long run logs now and then.
func Progress(done, total int, u modelcall.Usage, elapsed time.Duration) string {
	left := "time left unknown"
	if done > 0 {
		estimate := elapsed / time.Duration(done) * time.Duration(total-done)
		left = fmt.Sprintf("about %s left", max(estimate.Round(time.Second), time.Second))
	}
	return fmt.Sprintf("progress: %d of %d done, %d replayed, %s, %s", done, total, u.Replayed, wording.Cost(u), left)
}
