package report

import (
	"strconv"

	"github.com/ragtest/ragtest/internal/eval/run"
)

// crowded reports whether there are too many systems to show everything about each at once.
func (r *Report) crowded() bool { return len(r.Systems) > run.ShortlistLength }

func (r *Report) rankingTitle() string {
	switch {
	case len(r.Systems) == 1:
		return "Scores"
	case r.Search != nil:
		return "Finalists"
	}
	return "Ranking"
}

func (r *Report) rankingSection() markup {
	var tables []markup
	for n, t := range r.meansTables() {
		tables = append(tables, r.meansMarkup(t, n == 0))
	}
	if len(tables) == 0 {
		return r.statementsMarkup()
	}
	var legend markup
	if r.graded() {
		legend = el(`p class="legend"`, "✓ meets the target. ✗ is a warning sign.")
	}
	if !r.crowded() {
		return r.statementsMarkup() + el(`div class="means"`, tables...) + legend + r.plots()
	}
	return r.statementsMarkup() + el(`div class="means"`, tables[0]) + legend +
		el(`details class="folded"`, el("summary", "Every metric, with its intervals"), el(`div class="means"`, tables[1:]...), r.plots())
}

func (r *Report) statementsMarkup() markup {
	if r.Ranking == nil || r.Search != nil {
		return ""
	}
	var statements []markup
	open := markup(`p class="lead"`)
	for _, s := range r.Ranking.Statements {
		statements, open = append(statements, el(open, foreign(s))), "p"
	}
	return el(`div class="choice"`, el(`div class="card advice"`, statements...), r.systemsScatter().figure())
}

func (r *Report) meansMarkup(t meansTable, withStanding bool) markup {
	head := []markup{text(t.title)}
	for _, c := range t.columns {
		head = append(head, foreign(c.label))
	}
	var rows []markup
	for i := range r.Systems {
		name := foreign(r.Systems[i].Name)
		if r.Ranking != nil {
			name = el(`span class="rank"`, text(strconv.Itoa(i+1))) + name
		}
		if standing := r.standing(i); standing != "" && withStanding {
			class := "chip"
			if r.role(i) != "" {
				class += " chosen"
			}
			name += " " + el("span"+attr("class", class), text(standing))
		}
		var cells []markup
		for _, c := range t.columns {
			cells = append(cells, c.cell(&r.Systems[i]).markup())
		}
		rows = append(rows, row(name, cells...))
	}
	return table(t.title, head, rows)
}
