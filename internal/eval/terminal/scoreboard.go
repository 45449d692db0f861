// Package terminal writes results for the test log.
package terminal

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

// Scoreboard is what Run and Compare log.
func Scoreboard(all []*run.Result) string {
	results := slices.DeleteFunc(slices.Clone(all), func(r *run.Result) bool { return len(r.Questions) == 0 })
	if len(results) == 0 {
		return Extent(all[0]) + " ran"
	}
	rk := run.Rank(results)
	lines := slices.Concat(heading(rk.Results), tables(rk))
	if statements := rk.Statements(); len(statements) > 0 {
		lines = append(append(lines, ""), statements...)
	}
	return strings.Join(slices.Concat(lines, badQuestions(rk), doubts(rk.Results), spending(results)), "\n")
}

// mostNamed is how many systems get a line each on one subject. The rest are counted.
const mostNamed = 3

func heading(results []*run.Result) []string {
	first := results[0]
	lines := []string{Heading(first)}
	if slices.ContainsFunc(results, func(r *run.Result) bool { return r.JudgeID != first.JudgeID || Extent(r) != Extent(first) }) {
		var kinds []string
		byKind := map[string][]*run.Result{}
		for _, r := range results {
			kinds, byKind[Heading(r)] = append(kinds, Heading(r)), append(byKind[Heading(r)], r)
		}
		kinds = wording.Distinct(kinds)
		for i, kind := range kinds {
			kinds[i] = "  " + run.Labels(byKind[kind]) + ": " + kind
		}
		lines = append([]string{"warning: these runs differ, so their scores may not be comparable"}, wording.FirstFew(kinds, run.ShortlistLength)...)
	}
	if shard := first.Facts.Shard; shard.Partial() {
		lines[0] = "shard " + shard.String() + ": " + lines[0]
	}
	return lines
}

// badQuestions sums them up for each system or, among many, for those that are
// recommended and then for the rest together.
func badQuestions(rk run.Ranking) []string {
	var lines []string
	add := func(who string, bad []*run.Question) {
		if stages := StageCounts(bad); stages != "" {
			lines = append(lines, who+": "+wording.Count(len(bad), "bad question")+"; "+stages)
		}
	}
	var theirs []*run.Question
	others := 0
	for i, r := range rk.Results {
		bad := r.Where(func(q *run.Question) bool { return q.Err == nil && q.Bad() })
		if len(rk.Results) <= mostNamed || i == 0 || r == cmp.Or(rk.Preferred(), rk.Cheapest) {
			add(r.Label(), bad)
		} else {
			theirs, others = append(theirs, bad...), others+1
		}
	}
	add(fmt.Sprintf("the other %d together", others), theirs)
	return lines
}

// doubts lists what puts the scores in doubt.
func doubts(results []*run.Result) []string {
	var clamps, errors []string
	for _, r := range results {
		if clamped, _ := r.Clamped(); clamped > 0 {
			clamps = append(clamps, r.Label()+": warning: "+wording.Clamped(clamped))
		}
		// Errors that are not allowed fail the test, and a whole table counts them.
		if errored := r.Errored(); len(errored) > 0 && (r.ErrorsAllowed() || len(results) > run.ShortlistLength) {
			count := ErrorCount(r)
			if r.ErrorsAllowed() {
				count += ", which AllowFailed covers"
			}
			errors = append(errors, fmt.Sprintf("%s: %s; %s: %s", r.Label(), count, errored[0].Label(), safetext.Clip(errored[0].Err.Error(), cardWidth)))
		}
	}
	return slices.Concat(wording.FirstSystems(clamps, mostNamed, "clamped scores"), wording.FirstSystems(errors, mostNamed, "errors"))
}

// Latencies sums up how long each system took, or returns "" if that is too
// short to matter, or not real.
func Latencies(results []*run.Result) string {
	type timing struct {
		text string
		p95  time.Duration
	}
	var timings []timing
	var texts []string
	for _, r := range results {
		if median, p95, ok := r.Latencies(); ok {
			text := fmt.Sprintf("%s %s and %s", r.Label(), wording.Duration(median), wording.Duration(p95))
			timings, texts = append(timings, timing{text, p95}), append(texts, text)
		}
	}
	slices.SortStableFunc(timings, func(a, b timing) int { return cmp.Compare(a.p95, b.p95) })
	n := len(timings)
	if n == 0 || timings[n-1].p95 < run.NoticeableLatency {
		return ""
	}
	if n > 2*mostNamed {
		texts = []string{"quickest " + timings[0].text, "slowest " + timings[n-1].text, fmt.Sprintf("%d more between them", n-2)}
	}
	return "\nLatency, median and p95: " + strings.Join(texts, "; ")
}

func spending(results []*run.Result) []string {
	var total modelcall.Usage
	var models, warnings []string
	for _, r := range results {
		total = total.Plus(r.Usage)
		models = append(models, r.Facts.Models...)
		warnings = append(warnings, r.Facts.Warnings...)
	}
	return UsageAndWarnings(total, models, warnings)
}

// UsageAndWarnings ends a log with what was spent, if anything was, and the first few warnings.
func UsageAndWarnings(total modelcall.Usage, models, texts []string) []string {
	var warnings []string
	for _, text := range texts {
		warnings = append(warnings, "warning: "+safetext.Clip(text, 400))
	}
	warnings = wording.FirstFew(wording.Distinct(warnings), 5)
	if total == (modelcall.Usage{}) && len(models) == 0 {
		return warnings
	}
	line := "Model use: " + wording.Usage(total)
	if len(models) > 0 {
		line += " (" + safetext.Clip(strings.Join(wording.Distinct(models), ", "), 200) + ")"
	}
	return append([]string{line}, warnings...)
}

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
	for _, stage := range []evidence.Stage{evidence.Cut, evidence.Missed, evidence.InPieces, evidence.Retrieved, evidence.Unknown} {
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
