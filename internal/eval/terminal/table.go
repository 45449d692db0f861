package terminal

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/run"
)

// mostColumns of scores keeps a table within about 120 characters.
const mostColumns = 5

// tables shows the metrics with targets, and below them retrieval's and the
// answer's. The first has the context tokens that its scores were bought with.
func tables(rk run.Ranking) []string {
	var byPart [metric.Answer + 1][]metric.Name
	var prices []metric.Name
	for _, m := range run.Shown(rk.Results...) {
		if def := m.Def(); def.Count {
			prices = append(prices, m)
		} else {
			byPart[def.Part] = append(byPart[def.Part], m)
		}
	}
	legend := "in brackets: 95% interval"
	if len(byPart[metric.Whole]) > 0 {
		legend = "✓ meets its target; ! warning sign; " + legend
	}
	var groups [][]metric.Name
	for _, metrics := range byPart {
		if last := len(groups) - 1; last >= 0 && len(groups[last])+len(metrics) <= mostColumns {
			groups[last] = slices.Concat(groups[last], metrics)
			continue
		}
		for left := (len(metrics) + mostColumns - 1) / mostColumns; left > 0; left-- {
			n := len(metrics) / left
			groups, metrics = append(groups, metrics[:n]), metrics[n:]
		}
	}
	if len(groups) == 0 {
		if len(prices) == 0 {
			return nil
		}
		groups = append(groups, nil)
	}
	groups[0] = slices.Concat(groups[0], prices)

	var rows []int
	for i, p := range rk.Places {
		if p.Shortlisted {
			rows = append(rows, i)
		}
	}
	errors := slices.ContainsFunc(rk.Results, func(r *run.Result) bool { return len(r.Errored()) > 0 })
	var lines []string
	for i, metrics := range groups {
		lines = append(lines, table(rk.Results, rows, metrics, errors && i == 0))
	}
	lines = append(lines, legend)
	if len(rows) < len(rk.Results) {
		lines = append(lines, fmt.Sprintf("%d of %d systems shown: the leaders, and the best for their tokens. RAGTEST_REPORT=reports writes a report with them all; tune.Search chooses under a budget.",
			len(rows), len(rk.Results)))
	}
	return lines
}

func table(results []*run.Result, rows []int, metrics []metric.Name, withFailed bool) string {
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
	for _, i := range rows {
		r := results[i]
		cells := []string{fmt.Sprint(i + 1), r.Label()}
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
