package terminal

import (
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/run"
)

const (
	mostColumns = 5  // of scores, which keeps a table within about 120 characters
	mostRows    = 10 // of systems
	leaders     = 3  // shown however many there are
)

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

	rows := rowsShown(rk)
	errors := slices.ContainsFunc(rk.Results, func(r *run.Result) bool { return len(r.Errored()) > 0 })
	var lines []string
	for i, metrics := range groups {
		lines = append(lines, table(rk.Results, rows, metrics, errors && i == 0))
	}
	lines = append(lines, legend)
	if len(rows) < len(rk.Results) {
		lines = append(lines, fmt.Sprintf("%d of %d systems shown: the leaders, and the best for their tokens. RAGTEST_REPORT=reports writes a report with them all.",
			len(rows), len(rk.Results)))
	}
	return lines
}

// rowsShown picks, among many systems, the leaders, those that are recommended
// and the frontier, thinned evenly if it is long.
func rowsShown(rk run.Ranking) []int {
	var rows, frontier []int
	for i, r := range rk.Results {
		switch {
		case len(rk.Results) <= mostRows || i < leaders || r == rk.Cheapest || r == rk.Lead.Rival:
			rows = append(rows, i)
		case rk.Places[i].OnFrontier:
			frontier = append(frontier, i)
		}
	}
	room := min(mostRows-len(rows), len(frontier))
	for i := 1; i <= room; i++ {
		rows = append(rows, frontier[i*len(frontier)/room-1])
	}
	slices.Sort(rows)
	return rows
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
