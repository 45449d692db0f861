// Package terminal writes results for the test log.
package terminal

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/ragtest/ragtest/internal/base/metric"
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
	heading := Heading(results[0])
	if slices.ContainsFunc(results, func(r *run.Result) bool { return r.JudgeID != results[0].JudgeID || Extent(r) != Extent(results[0]) }) {
		heading = "warning: these runs differ, so their scores may not be comparable"
		for _, r := range rk.Results {
			heading += fmt.Sprintf("\n  %s: %s", safetext.Clip(r.Name, 40), Heading(r))
		}
	}
	if shard := results[0].Facts.Shard; shard.Partial() {
		heading = "shard " + shard.String() + ": " + heading
	}
	lines := []string{heading}
	lines = append(lines, tables(rk.Results)...)
	lines = append(lines, winner(rk)...)
	for _, r := range rk.Results {
		lines = append(lines, troubles(r)...)
	}
	return strings.Join(append(lines, spending(results)...), "\n")
}

// mostColumns keeps a table within about 120 characters.
const mostColumns = 5

// tables shows the metrics with targets, and below them retrieval's and the answer's.
func tables(results []*run.Result) []string {
	var byPart [metric.Answer + 1][]metric.Name
	for _, m := range run.Shown(results...) {
		byPart[m.Def().Part] = append(byPart[m.Def().Part], m)
	}
	legend := "in brackets: 95% interval"
	if len(byPart[metric.Whole]) > 0 {
		legend = "✓ meets its target; ! warning sign; " + legend
	}
	if tokens := byPart[metric.Retrieval]; slices.Equal(tokens, []metric.Name{metric.ContextTokens}) {
		part := metric.Whole
		if len(byPart[part]) == 0 {
			part = metric.Answer
		}
		byPart[part], byPart[metric.Retrieval] = append(byPart[part], tokens...), nil // too little for a table
	}
	var tables []string
	for _, metrics := range byPart {
		for len(metrics) > 0 {
			n := len(metrics)
			if n > mostColumns+1 || n > mostColumns && !metrics[n-1].Def().Count {
				n = min((n-1)/2, mostColumns)
			}
			tables, metrics = append(tables, table(results, metrics[:n], len(tables) == 0)), metrics[n:]
		}
	}
	if len(tables) == 0 {
		return nil
	}
	return append(tables, legend)
}

func table(results []*run.Result, metrics []metric.Name, withFailed bool) string {
	var b strings.Builder
	w := tabwriter.NewWriter(&b, 0, 0, 2, ' ', 0)
	row := func(cells []string, failed string) {
		if withFailed {
			cells = append(cells, failed)
		}
		fmt.Fprintln(w, strings.Join(cells, "\t"))
	}
	header := []string{"#", "system"}
	for _, m := range metrics {
		header = append(header, m.Short())
	}
	row(header, "failed")
	for i, r := range results {
		cells := []string{fmt.Sprint(i + 1), safetext.Clip(r.Name, 40)}
		for _, m := range metrics {
			cells = append(cells, cell(r, m))
		}
		row(cells, fmt.Sprint(len(r.Errored())))
	}
	_ = w.Flush() // a strings.Builder cannot fail
	table := strings.TrimSuffix(b.String(), "\n")
	if len(results) > 1 {
		return "\n" + table
	}
	return table
}

func cell(r *run.Result, m metric.Name) string {
	mean, err := r.Mean(m)
	if err != nil {
		return "-"
	}
	text := m.Format(mean)
	if lo, hi, ok := r.Interval(m); ok && !m.Def().Count {
		decimals := 2
		if m.Def().Max > 1 {
			decimals = 1
		}
		text += fmt.Sprintf(" (%.*f-%.*f)", decimals, lo, decimals, hi)
	}
	switch {
	case m.MeetsTarget(mean):
		return text + " ✓"
	case m.Warns(mean):
		return text + " !"
	default:
		return text
	}
}

// winner says whether the best system is more than noise.
func winner(rk run.Ranking) []string {
	if len(rk.Results) < 2 || rk.Metric == "" {
		return nil
	}
	best := fmt.Sprintf("Best by %s: %s", rk.Metric.Label(), safetext.Clip(rk.Results[0].Name, 40))
	switch {
	case rk.Scored == 1:
		return []string{"", best + ", the only one with that score."}
	case len(rk.Tied) == 0 && rk.Scored < len(rk.Results):
		return []string{"", best + ", clearly ahead of the rest that have that score."}
	case len(rk.Tied) == 0:
		return []string{"", best + ", clearly ahead of the rest."}
	}
	var names []string
	for _, r := range rk.Tied {
		names = append(names, safetext.Clip(r.Name, 40))
	}
	return []string{"", fmt.Sprintf("%s. Cannot be told from the best on %s: %s.",
		best, wording.Count(len(rk.Results[0].Evaluated()), "question"), strings.Join(names, ", "))}
}

// troubles sums up the bad questions, and anything that puts the scores in doubt.
func troubles(r *run.Result) []string {
	var lines []string
	add := func(text string) { lines = append(lines, safetext.Clip(r.Name, 40)+": "+text) }
	bad := r.Where(func(q *run.Question) bool { return q.Err == nil && q.Bad() })
	if stages := StageCounts(bad); stages != "" {
		add(wording.Count(len(bad), "bad question") + "; " + stages)
	}
	if clamped, _ := r.Clamped(); clamped > 0 {
		add("warning: " + wording.Clamped(clamped))
	}
	if errored := r.Errored(); len(errored) > 0 && r.ErrorsAllowed() {
		add(fmt.Sprintf("%s, which AllowFailed covers; %s: %s", ErrorCount(r), errored[0].Label(), safetext.Clip(errored[0].Err.Error(), cardWidth)))
	}
	return lines
}

// Latencies sums up how long each system took, or returns "" if that is too
// short to matter, or not real.
func Latencies(results []*run.Result) string {
	var parts []string
	slow := false
	for _, r := range results {
		if median, p95, ok := r.Latencies(); ok {
			slow = slow || p95 >= run.NoticeableLatency
			parts = append(parts, fmt.Sprintf("%s %s and %s", safetext.Clip(r.Name, 40), wording.Duration(median), wording.Duration(p95)))
		}
	}
	if !slow {
		return ""
	}
	return "\nLatency, median and p95: " + strings.Join(parts, "; ")
}

func spending(results []*run.Result) []string {
	var total modelcall.Usage
	var models, warnings []string
	for _, r := range results {
		total = total.Plus(r.Usage)
		models = append(models, r.Facts.Models...)
		for _, w := range r.Facts.Warnings {
			warnings = append(warnings, "warning: "+safetext.Clip(w, 400))
		}
	}
	line := "Model use: " + wording.Usage(total)
	if len(models) > 0 {
		line += " (" + safetext.Clip(strings.Join(wording.Distinct(models), ", "), 200) + ")"
	}
	return append([]string{line}, wording.FirstFew(wording.Distinct(warnings), 5)...)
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
