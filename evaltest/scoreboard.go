package evaltest

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/safetext"
)

// scoreboard is what Run and Compare log.
func scoreboard(all []*Result) string {
	results := slices.DeleteFunc(slices.Clone(all), func(r *Result) bool { return len(r.Questions) == 0 })
	if len(results) == 0 {
		return all[0].extent() + " ran"
	}
	rk := rank(results)
	heading := results[0].extent() + ", " + results[0].judgeText()
	if slices.ContainsFunc(results, func(r *Result) bool { return r.JudgeID != results[0].JudgeID || r.extent() != results[0].extent() }) {
		heading = "warning: these runs differ, so their scores may not be comparable"
		for _, r := range rk.results {
			heading += fmt.Sprintf("\n  %s: %s, %s", safetext.Clip(r.Name, 40), r.extent(), r.judgeText())
		}
	}
	if shard := results[0].state().shard; shard.Partial() {
		heading = "shard " + shard.String() + ": " + heading
	}
	lines := []string{heading}
	lines = append(lines, rk.tables()...)
	lines = append(lines, rk.verdict()...)
	for _, r := range rk.results {
		lines = append(lines, r.troubles()...)
	}
	return strings.Join(append(lines, spending(results)...), "\n")
}

func (r *Result) judgeText() string {
	if r.JudgeID == "" {
		return "no judge"
	}
	text := "judge " + safetext.Clip(r.JudgeID, 120)
	if models := r.state().judgeModels; len(models) > 0 {
		text += ", answered by " + safetext.Clip(strings.Join(models, " and "), 120)
	}
	return text
}

// tables shows the rubric's metrics, and below them any others, to stay narrow.
func (rk ranking) tables() []string {
	all := rk.metrics()
	var main, others []Metric
	for _, m := range all {
		if _, ok := m.standard(); ok || m == Overall {
			main = append(main, m)
		} else {
			others = append(others, m)
		}
	}
	const intervals = "in brackets: 95% interval"
	if len(all) == 0 {
		return nil
	}
	if len(main) == 0 {
		return []string{rk.table(others, true), intervals}
	}
	tables := []string{rk.table(main, true)}
	if len(others) > 0 {
		tables = append(tables, rk.table(others, false))
	}
	return append(tables, "✓ meets its target; ! warning sign; "+intervals)
}

func (rk ranking) table(metrics []Metric, withFailed bool) string {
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
		header = append(header, m.short())
	}
	row(header, "failed")
	for i, r := range rk.results {
		cells := []string{fmt.Sprint(i + 1), safetext.Clip(r.Name, 40)}
		for _, m := range metrics {
			cells = append(cells, r.cell(m))
		}
		row(cells, fmt.Sprint(len(r.errored())))
	}
	_ = w.Flush() // a strings.Builder cannot fail
	table := strings.TrimSuffix(b.String(), "\n")
	if len(rk.results) > 1 {
		return "\n" + table
	}
	return table
}

func (r *Result) cell(m Metric) string {
	score, ok := r.Score(m)
	if !ok {
		return "-"
	}
	text := m.format(score)
	if lo, hi, ok := r.interval(m); ok {
		decimals := 2
		if _, top := m.scale(); top > 1 {
			decimals = 1
		}
		text += fmt.Sprintf(" (%.*f-%.*f)", decimals, lo, decimals, hi)
	}
	switch s, ok := m.standard(); {
	case ok && m.meets(score, s.target):
		return text + " ✓"
	case ok && !m.meets(score, s.warning):
		return text + " !"
	default:
		return text
	}
}

// verdict says whether the winner is more than noise.
func (rk ranking) verdict() []string {
	if len(rk.results) < 2 || rk.metric == "" {
		return nil
	}
	best := fmt.Sprintf("Best by %s: %s", rk.metric.label(), safetext.Clip(rk.results[0].Name, 40))
	unscored := func(r *Result) bool { _, ok := r.Score(rk.metric); return !ok }
	switch {
	case unscored(rk.results[1]):
		return []string{"", best + ", the only one with that score."}
	case len(rk.tied) == 0 && slices.ContainsFunc(rk.results, unscored):
		return []string{"", best + ", clearly ahead of the rest that have that score."}
	case len(rk.tied) == 0:
		return []string{"", best + ", clearly ahead of the rest."}
	}
	var names []string
	for _, r := range rk.tied {
		names = append(names, safetext.Clip(r.Name, 40))
	}
	return []string{"", fmt.Sprintf("%s. Cannot be told from the best on %s: %s.",
		best, count(len(rk.results[0].evaluated()), "question"), strings.Join(names, ", "))}
}

// troubles sums up the bad questions, and anything that puts the scores in doubt.
func (r *Result) troubles() []string {
	var lines []string
	add := func(text string) { lines = append(lines, safetext.Clip(r.Name, 40)+": "+text) }
	bad := r.where(func(q *QuestionResult) bool { return q.Err == nil && q.bad() })
	if stages := stageCounts(bad); stages != "" {
		add(count(len(bad), "bad question") + "; " + stages)
	}
	clamped := 0
	for _, q := range r.evaluated() {
		for _, v := range q.Verdicts {
			if v.Clamped {
				clamped++
			}
		}
	}
	if clamped > 0 {
		add("warning: " + count(clamped, "verdict") + " had scores clamped to 1..10; the model may be using another scale")
	}
	if errored := r.errored(); len(errored) > 0 && r.errorFailure() == nil {
		add(fmt.Sprintf("%s, which AllowFailed covers; %s: %s", r.errorCount(), errored[0].label(), safetext.Clip(errored[0].Err.Error(), cardWidth)))
	}
	return lines
}

func spending(results []*Result) []string {
	var total Usage
	var models, warnings []string
	for _, r := range results {
		total = total.plus(modelcall.Usage(r.Usage))
		models = append(models, r.state().models...)
		for _, w := range r.state().warnings {
			warnings = append(warnings, "warning: "+safetext.Clip(w, 400))
		}
	}
	line := "Model use: " + total.text()
	if len(models) > 0 {
		line += " (" + safetext.Clip(strings.Join(distinct(models), ", "), 200) + ")"
	}
	return append([]string{line}, firstFew(distinct(warnings), 5)...)
}

func (u Usage) text() string {
	return fmt.Sprintf("%s, %d replayed, %d tokens in and %d out, %s",
		count(u.Calls, "call"), u.Replayed, u.InputTokens, u.OutputTokens, u.cost())
}

// cost never passes an unknown price off as zero.
func (u Usage) cost() string {
	switch {
	case u.Unpriced == 0:
		return fmt.Sprintf("$%.4f", u.CostUSD)
	case u.Unpriced >= u.Calls:
		return "cost unknown (no price for the model)"
	default:
		return fmt.Sprintf("$%.4f and %s of unknown cost", u.CostUSD, count(u.Unpriced, "call"))
	}
}
