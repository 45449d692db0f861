package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

const (
	turnsFew  = 4   // earlier turns shown under a failing question
	turnLimit = 120 // characters of each
)

// field is one labelled line about an answer. Markdown trusts the label.
type field struct{ label, text string }

// fields is what a reviewer needs to judge a failing answer at a glance.
func (f finding) fields() []field {
	a := f.Answer
	answer, reason := a.Text, ""
	if strings.TrimSpace(answer) == "" && a.Error == "" && len(a.Verdicts) > 0 {
		answer = "(empty)"
	}
	if len(a.Verdicts) > 0 {
		reason = a.Verdicts[0].Reasoning
	}
	var faults []field
	for _, fault := range a.Faults {
		faults = append(faults, field{"Fault", fault})
	}
	all := slices.Concat(f.lastTurns(), faults, []field{{"Scores", f.scores()}}, f.expected(), []field{
		{"Answer", answer},
		{"Error", a.Error},
		{"Retrieved", f.retrieved()},
		{"Judge", reason},
		{"Diagnosis", a.diagnosis(true)},
	})
	return slices.DeleteFunc(all, func(f field) bool { return f.text == "" })
}

func (q Question) lastTurns() []field {
	var turns []field
	for i := max(len(q.History)-turnsFew, 0); i < len(q.History); i++ {
		turns = append(turns, field{fmt.Sprint("Earlier turn ", i+1), safetext.Clip(q.History[i].Role+": "+q.History[i].Content, turnLimit)})
	}
	return turns
}

// expected gives the other right answers a line of their own, so that a long first one cannot crowd them out.
func (q Question) expected() []field {
	right := wording.Distinct(append([]string{q.Expected}, q.Accept...))
	switch {
	case q.Unanswerable && len(right) > 0:
		return []field{{"Expected", "a refusal, such as: " + right[0]}}
	case q.Unanswerable:
		return []field{{"Expected", "a refusal"}}
	case len(right) == 0:
		return nil
	}
	var others []string
	for _, text := range right[1:] {
		others = append(others, `"`+safetext.Clip(text, nameLimit)+`"`)
	}
	return []field{{"Expected", right[0]}, {"Also right", strings.Join(wording.FirstFew(others, worstFew), ", ")}}
}

// scores lists the metric that the gate checked, and the few that fell furthest
// or most miss their target. If nothing explains the blame, it lists all that are shown.
func (f finding) scores() string {
	type score struct {
		Metric
		words string
		gated bool
		loss  float64 // as a share of the scale
	}
	var telling []score
	var words, shown []string
	for _, m := range f.report.Metrics {
		now, ok := f.Answer.Scores[m.Key]
		if !ok || m.Composite {
			continue
		}
		s := score{Metric: m, words: m.Label + " " + m.format(now), gated: slices.Contains(f.gate.Limits, m.Key)}
		if before, _, paired := f.Answer.paired(m, f.baseline); paired && m.gain(before, now) > tolerance {
			s.words, s.loss = s.words+" (was "+m.format(before)+")", m.gain(before, now)/m.Max
		} else if m.Target != nil && m.grade(now) != onTarget {
			s.loss = m.gain(*m.Target, now) / m.Max
		}
		if s.loss > 0 || s.gated {
			telling = append(telling, s)
		} else if !m.Hidden {
			shown = append(shown, s.words)
		}
	}
	if len(telling) == 0 && len(f.Answer.Faults) == 0 {
		return strings.Join(shown, ", ")
	}
	slices.SortStableFunc(telling, func(a, b score) int {
		return cmp.Or(falseFirst(!a.gated, !b.gated), falseFirst(a.Hidden, b.Hidden), cmp.Compare(b.loss, a.loss))
	})
	for _, s := range telling[:min(len(telling), worstFew)] {
		words = append(words, s.words)
	}
	return strings.Join(words, ", ")
}

// retrieved is the start of the top passage.
func (f finding) retrieved() string {
	contexts := f.Answer.Contexts
	switch {
	case len(contexts) > 0:
		top, from := f.report.Passages[contexts[0]], ""
		if top.Doc != "" && len(f.Sources) > 0 {
			from = ", from " + safetext.Clip(top.Doc, nameLimit)
		}
		return fmt.Sprintf("(1 of %d%s) %s", len(contexts), from, clipBlock(top.Text, textLimit/2))
	case f.Answer.Error == "":
		return "(nothing)"
	}
	return ""
}

// diagnosis is "" if there is nothing to explain.
func (a *Answer) diagnosis(blamed bool) string {
	if a.Diagnosis == nil {
		return ""
	}
	return wording.Diagnosis(a.Diagnosis.stage(), a.Diagnosis.Detail, a.Bad, blamed)
}

func (d *Diagnosis) stage() evidence.Stage {
	if d.InPieces {
		return evidence.InPieces
	}
	return evidence.Stage(d.Stage)
}
