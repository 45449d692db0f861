package report

import "math"

// byUrgency lists the answers in the order in which a reviewer opens them: those
// behind a failed gate, then other failing ones, then the rest. Some come twice.
func (r *Report) byUrgency() []*Answer {
	var all []*Answer
	failures := r.failures()
	for turn := range r.Questions {
		for _, f := range failures {
			if turn < len(f.findings) {
				all = append(all, f.findings[turn].Answer)
			}
		}
	}
	for _, failing := range []bool{true, false} {
		for turn := range r.Questions {
			for _, s := range r.Systems {
				if turn < len(s.Answers) && s.Answers[turn].failing(nil) == failing {
					all = append(all, &s.Answers[turn])
				}
			}
		}
	}
	return all
}

// takeSources returns the answers whose source text fits the budget.
func (b *pageBuilder) takeSources(answers []*Answer, budget int) map[*Answer]bool {
	shown, paid := map[*Answer]bool{}, map[int]bool{}
	for _, a := range answers {
		if shown[a] || budget <= 0 {
			continue
		}
		shown[a] = true
		for _, p := range a.Evidence {
			budget -= b.source.take(p, evidenceMargin)
		}
		for _, i := range a.Contexts {
			if p := b.Passages[i]; b.verbatim(p) {
				budget -= b.source.take(p.Place, 0)
			} else if !paid[i] {
				paid[i] = true
				budget -= len(p.Text) + b.source.take(p.Place, 0)
			}
		}
	}
	return shown
}

// takeQuestions gives every question its last few turns before any gets more,
// so that one long conversation cannot use up the budget.
func (b *pageBuilder) takeQuestions(answers []*Answer, budget int) {
	b.data.Questions = make([]pageQuestion, len(b.Questions))
	for i, q := range b.Questions {
		turns := len(q.History)
		q.History, q.Meta = nil, nil
		b.data.Questions[i] = pageQuestion{Question: q, TurnsLeftOut: turns}
	}
	index := b.questionIndex()
	for _, most := range []int{turnsFew, math.MaxInt} {
		for _, a := range answers {
			q, history := &b.data.Questions[index[a.ID]], b.Questions[index[a.ID]].History
			for q.TurnsLeftOut > 0 && len(q.Turns) < most {
				turn := history[q.TurnsLeftOut-1]
				cost := b.cost(turn.Role) + b.cost(turn.Content)
				if cost > budget {
					break
				}
				budget -= cost
				q.Turns, q.TurnsLeftOut = append(q.Turns, [2]int{b.text(turn.Role), b.text(turn.Content)}), q.TurnsLeftOut-1
			}
		}
	}
}

// cost is about the bytes that one more use of s adds. The questions of one conversation share its turns.
func (b *pageBuilder) cost(s string) int {
	const reference = 6
	if _, known := b.texts[s]; known {
		return reference
	}
	return reference + len(s)
}
