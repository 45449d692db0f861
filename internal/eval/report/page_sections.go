package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/eval/wording"
)

func (r *Report) gatesSection() markup {
	var failed, others []markup
	for _, f := range r.failures() {
		failed = append(failed, f.card())
	}
	for _, s := range r.Systems {
		for _, g := range s.Gates {
			if g.Status != Failed {
				others = append(others, el("li", el("h3", g.title(s.Name)), g.notes()))
			}
		}
	}
	if len(others) > 0 {
		failed = append(failed, el(`ul class="card gates"`, others...))
	}
	return join(failed...)
}

func (g Gate) title(system string) markup {
	status, words := g.shown()
	return badge(status) + el("span", foreign(g.Name), el(`span class="quiet"`, " ", text(words), " on "), foreign(system))
}

func (g Gate) notes() markup {
	var notes []markup
	for _, note := range g.Notes {
		notes = append(notes, el(`p class="note"`, foreign(note)))
	}
	return join(notes...)
}

func (f failure) card() markup {
	var worst []markup
	for _, found := range f.findings[:min(len(f.findings), worstFew)] {
		var fields []markup
		for _, field := range found.fields() {
			fields = append(fields, el("dt", text(field.label)), el("dd", foreign(clipBlock(field.text, textLimit))))
		}
		worst = append(worst, el("li", el("h4", found.link()), el("dl", fields...)))
	}
	var questions markup
	if len(worst) > 0 {
		caption := "The question behind it"
		if len(f.findings) > 1 {
			caption = fmt.Sprintf("The worst %d of %s", len(worst), wording.Count(len(f.findings), "question"))
		}
		questions = el(`p class="caption"`, text(caption)) + el(`ol class="worst"`, worst...)
	}
	var commands []markup
	for _, c := range f.commands() {
		commands = append(commands, commandLine(c.label, c.text))
	}
	return el(`article class="card failure"`,
		el("h3", f.gate.title(f.system.Name)),
		el(`p class="cause"`, foreign(f.gate.Error)), f.gate.notes(), questions, join(commands...))
}

// link opens the answer in the Questions section.
func (f finding) link() markup {
	return el("a"+attr("href", answerAddress(f.ID, f.report.Systems[f.system].Name)), foreign(clipBlock(f.Text, textLimit)))
}

func (m mean) markup() markup {
	switch {
	case m.text == "":
		return `<span class="quiet" role="img" aria-label="not measured">–</span>`
	case m.mark == "":
		return text(m.text)
	}
	return el("span"+attr("class", m.class), el(`span role="img"`+attr("aria-label", m.words), text(m.mark)), " ", text(m.text))
}

func (r *Report) changesSection() markup {
	var all []markup
	for _, against := range r.comparisons() {
		s := &r.Systems[against.system]
		changes, still := r.changes(against)
		if len(changes)+still == 0 {
			continue
		}
		title := "Changes in " + s.Name
		if status, words := against.shown(); against.Name != "" {
			title += " under " + against.Name
			all = append(all, el(`h3 class="comparison"`, badge(status), el("span", foreign(against.Name), el(`span class="quiet"`, " ", text(words)))))
		}
		all = append(all, el(`p class="caption"`, el("strong", foreign(s.Name)), " against ", foreign(against.Baseline), text(r.extent(against))))
		if len(changes) == 0 {
			all = append(all, el(`p class="card"`, "No score moved."))
			continue
		}
		var rows []markup
		for _, c := range changes {
			rows = append(rows, row(foreign(c.Label), text(c.format(c.before)), text(c.format(c.now)), c.cell(),
				text(grouped(c.worse)), text(grouped(c.better))))
		}
		head := []markup{"Metric", "Baseline", "Now", "Change", "Questions worse", "Questions better"}
		all = append(all, el(`div class="pair"`, table(title, head, rows), dropsCard(r.drops(against))))
		if still > 0 {
			all = append(all, el(`p class="legend"`, othersStill))
		}
	}
	return join(all...)
}

func (c change) cell() markup {
	amount := text(c.formatChange(c.now - c.before))
	switch gain := c.gain(c.now, c.before); {
	case gain < -tolerance:
		return el(`span class="bad"`, amount, " worse")
	case gain > tolerance:
		return el(`span class="good"`, amount, " better")
	}
	return amount
}

func dropsCard(drops []drop) markup {
	if len(drops) == 0 {
		return ""
	}
	var items []markup
	for _, d := range drops[:min(len(drops), dropsFew)] {
		items = append(items, el("li", d.link(), el(`p class="note"`, foreign(d.describe()))))
	}
	return el(`div class="card"`, el(`p class="caption"`, "Largest falls"), el(`ol class="drops"`, items...))
}

func (r *Report) diagnosisSection() markup {
	head, tallies := []markup{"First thing that went wrong"}, make([]tally, len(r.Systems))
	var fine, rows []markup
	for i := range r.Systems {
		tallies[i] = r.Systems[i].tally()
		head, fine = append(head, foreign(r.Systems[i].Name)), append(fine, text(grouped(tallies[i].fine)))
	}
	for c, cause := range causes {
		if !slices.ContainsFunc(tallies, func(t tally) bool { return t.failing[c] > 0 }) {
			continue
		}
		var cells []markup
		for i, t := range tallies {
			cells = append(cells, bar(t.failing[c], len(r.Systems[i].Answers)))
		}
		rows = append(rows, row(text(capital(cause.label)), cells...))
	}
	if len(rows) == 0 {
		return ""
	}
	if r.crowded() {
		return r.diagnosisBySystem(tallies)
	}
	return table("Questions by the stage that failed", head, append(rows, row("Not failing", fine...)))
}

// diagnosisBySystem has a row for each system, where a column each would not fit.
func (r *Report) diagnosisBySystem(tallies []tally) markup {
	head, cells := []markup{"First thing that went wrong"}, make([][]markup, len(tallies))
	for c, cause := range causes {
		if slices.ContainsFunc(tallies, func(t tally) bool { return t.failing[c] > 0 }) {
			head = append(head, text(capital(cause.label)))
			for i, t := range tallies {
				cells[i] = append(cells[i], bar(t.failing[c], len(r.Systems[i].Answers)))
			}
		}
	}
	var rows []markup
	for i, t := range tallies {
		rows = append(rows, row(foreign(r.Systems[i].Name), append(cells[i], text(grouped(t.fine)))...))
	}
	return el(`details class="folded"`, el("summary", text(fmt.Sprintf("For each of the %d systems", len(rows)))),
		table("Questions by the stage that failed", append(head, "Not failing"), rows))
}

// bar shows a count beside its share of the total.
func bar(n, total int) markup {
	return el(`svg class="bar" aria-hidden="true"`,
		el(`rect class="track" width="100%" height="100%"`),
		el(`rect height="100%"`+attr("width", percent(float64(n)/float64(max(total, 1)))))) + el(`span class="count"`, text(grouped(n)))
}

func (r *Report) costSection() markup {
	total := r.usage()
	if total == (Usage{}) {
		return el(`p class="card"`, "No model call went through ragtest’s HTTP client.")
	}
	line := func(name string, models []string, u Usage) markup {
		return row(foreign(name), foreign(strings.Join(models, ", ")), text(grouped(u.Calls)), text(grouped(u.Replayed)),
			text(grouped(u.InputTokens)), text(grouped(u.OutputTokens)), text(u.cost()))
	}
	var rows []markup
	for _, s := range r.Systems {
		rows = append(rows, line(s.Name, s.Models, s.Usage))
	}
	if len(rows) > 1 {
		rows = append(rows, line("Total", nil, total))
	}
	head := []markup{"System", "Models", "Calls", "Replayed", "Input tokens", "Output tokens", "Cost"}
	return table("Model calls", head, rows) + el(`p class="legend"`, "Replayed calls are free, and their tokens are not counted.")
}
