package report

import "slices"

// mostColumns of means fit a comment on GitHub, and a phone.
const mostColumns = 5

// meansTable is one part of the ranking. It has a row for each system.
type meansTable struct {
	title   string
	columns []column
}

type column struct {
	label string
	cell  func(*System) mean
}

// mean is a cell of the ranking. Its text is "" if it was not measured.
type mean struct {
	text string
	grade
}

func (m Metric) meanOf(s *System) mean {
	score, ok := s.Scores[m.Key]
	if !ok {
		return mean{}
	}
	return mean{m.format(score.Mean), m.grade(score.Mean)}
}

var partTitles = map[string]string{"": "Quality", "retrieval": "Retrieval", "answer": "Answers"}

// meansTables splits the ranking by part, and a wide part evenly. The metric that ranks comes first.
func (r *Report) meansTables() []meansTable {
	var parts []meansTable
	add := func(title string, c column) {
		i := slices.IndexFunc(parts, func(t meansTable) bool { return t.title == title })
		if i < 0 {
			i, parts = len(parts), append(parts, meansTable{title: title})
		}
		parts[i].columns = append(parts[i].columns, c)
	}
	const running = "Running"
	shown := r.shown()
	var prices []column
	for _, m := range shown {
		if m.Count {
			prices = append(prices, column{m.Label, m.meanOf})
		} else {
			add(partTitles[m.Part], column{m.Label, m.meanOf})
		}
	}
	runningColumns := r.runningColumns()
	if len(parts) == 0 {
		runningColumns, prices = append(prices, runningColumns...), nil
	}
	for _, c := range runningColumns {
		add(running, c)
	}

	var tables []meansTable
	for _, part := range parts {
		for left := (len(part.columns) + mostColumns - 1) / mostColumns; left > 0; left-- {
			n := len(part.columns) / left
			tables, part.columns = append(tables, meansTable{part.title, part.columns[:n]}), part.columns[n:]
		}
	}
	if len(prices) > 0 { // they stand beside the quality that they buy
		tables[0].columns = slices.Concat(tables[0].columns, prices)
	}
	return tables
}

// runningColumns has latency and errors, where there is enough of them to tell.
func (r *Report) runningColumns() []column {
	var columns []column
	if r.slow() {
		timed := func(seconds float64) mean {
			if seconds == 0 {
				return mean{}
			}
			return mean{text: duration(seconds)}
		}
		columns = append(columns,
			column{"Median latency", func(s *System) mean { return timed(s.Latency.Median) }},
			column{"p95 latency", func(s *System) mean { return timed(s.Latency.P95) }})
	}
	if slices.ContainsFunc(r.Systems, func(s System) bool { return s.errored() > 0 }) {
		columns = append(columns, column{"Errors", func(s *System) mean { return mean{text: grouped(s.errored())} }})
	}
	return columns
}
