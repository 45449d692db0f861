package report

import (
	"fmt"
	"strconv"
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
		commands = append(commands, el(`p class="rerun"`, el("span", foreign(c.label)), el("code", text(c.text))))
	}
	return el(`article class="card failure"`,
		el("h3", f.gate.title(f.system.Name)),
		el(`p class="cause"`, foreign(f.gate.Error)), f.gate.notes(), questions, join(commands...))
}

// link opens the answer in the Questions section.
func (f finding) link() markup {
	return el("a"+attr("href", fmt.Sprintf("#q%d-s%d", f.question, f.system)), foreign(clipBlock(f.Text, textLimit)))
}

func (r *Report) rankingSection() markup {
	head := []markup{"System"}
	for _, m := range r.Metrics {
		head = append(head, foreign(m.Label))
	}
	var rows []markup
	for i, s := range r.Systems {
		name := foreign(s.Name)
		if len(r.Systems) > 1 {
			name = el(`span class="rank"`, text(strconv.Itoa(i+1))) + name
		}
		if standing := r.standing(i); standing != "" {
			name += " " + el(`span class="chip"`, text(standing))
		}
		var cells []markup
		for _, m := range r.Metrics {
			cells = append(cells, m.cell(s.Scores))
		}
		rows = append(rows, row(name, append(cells, text(grouped(s.errored())))...))
	}
	var legend []string
	if r.graded() {
		legend = append(legend, "✓ meets the target. ✗ is a warning sign.")
	}
	if len(r.Systems) > 1 {
		legend = append(legend, "A system ties with the best when these questions cannot tell the two apart.")
	}
	return table("Mean scores", append(head, "Errors"), rows) + el(`p class="legend"`, text(strings.Join(legend, " ")))
}

func (m Metric) cell(scores map[string]Score) markup {
	score, ok := scores[m.Key]
	if !ok {
		return `<span class="quiet" role="img" aria-label="not measured">–</span>`
	}
	g := m.grade(score.Mean)
	if g.mark == "" {
		return text(m.format(score.Mean))
	}
	return el("span"+attr("class", g.class),
		el(`span role="img"`+attr("aria-label", g.words), text(g.mark)), " ", text(m.format(score.Mean)))
}

func (r *Report) changesSection() markup {
	var all []markup
	for i := range r.Systems {
		s := &r.Systems[i]
		changes := r.changes(s)
		if len(changes) == 0 {
			continue
		}
		all = append(all, el(`p class="caption"`, el("strong", foreign(s.Name)), " against ", foreign(s.Baseline)))
		if unchanged(changes) {
			all = append(all, el(`p class="card"`, "No score moved."))
			continue
		}
		var rows []markup
		for _, c := range changes {
			rows = append(rows, row(foreign(c.Label), text(c.format(c.before)), text(c.format(c.now)), c.cell(),
				text(grouped(c.worse)), text(grouped(c.better))))
		}
		head := []markup{"Metric", "Baseline", "Now", "Change", "Questions worse", "Questions better"}
		all = append(all, el(`div class="pair"`, table("Changes in "+s.Name, head, rows), dropsCard(r.drops(i))))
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
	tallies := make([]tally, len(r.Systems))
	used, failing := map[string]bool{}, 0
	for i := range r.Systems {
		tallies[i] = r.Systems[i].tally()
		for _, s := range tallies[i].failing() {
			used[s.label] = used[s.label] || s.n > 0
			failing += s.n
		}
	}
	if failing == 0 {
		return ""
	}
	head := []markup{"System", "Not failing"}
	var rows []markup
	for i, t := range tallies {
		cells := []markup{text(grouped(t.fine))}
		for _, s := range t.failing() {
			if !used[s.label] {
				continue
			}
			if i == 0 {
				head = append(head, text(strings.ToUpper(s.label[:1])+s.label[1:]))
			}
			cells = append(cells, bar(s.n, len(r.Systems[i].Answers)))
		}
		rows = append(rows, row(foreign(r.Systems[i].Name), cells...))
	}
	return table("Questions by the stage that failed", head, rows)
}

// bar shows a count beside its share of the total.
func bar(n, total int) markup {
	return text(grouped(n)) + el(`svg class="bar" aria-hidden="true"`,
		el(`rect class="track" width="100%" height="100%"`),
		el(`rect height="100%"`+attr("width", percent(float64(n)/float64(max(total, 1))))))
}

func (r *Report) costSection() markup {
	total := r.usage()
	if total.Calls+total.Replayed == 0 {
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
