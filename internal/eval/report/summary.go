package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

// verdict is the first line of every report. It says "passed" only when a
// gate did, and is green only when nothing was left unchecked.
func (r *Report) verdict() (Status, string) {
	gates := map[Status]int{}
	for _, s := range r.Systems {
		for _, g := range s.Gates {
			status, _ := g.shown()
			gates[status]++
		}
	}
	passed, failed := gates[Passed], gates[Failed]
	switch {
	case r.Error != "":
		return Failed, "The evaluation could not start"
	case failed > 0 && passed == 0:
		return Failed, wording.Count(failed, "gate") + " failed"
	case failed > 0:
		return Failed, fmt.Sprintf("%d of %d gates failed", failed, passed+failed)
	case r.TestFailed:
		return Failed, "The test failed, though no gate did"
	case r.Shard != "":
		return undecided, "Nothing was checked: gates wait for the merged run"
	case passed == 0:
		return undecided, "Nothing was checked"
	case len(r.Unchecked) > 0:
		return undecided, wording.Count(passed, "gate") + " passed, but not everything was checked"
	}
	return Passed, wording.Count(passed, "gate") + " passed"
}

// facts describes the run in a few short phrases.
func (r *Report) facts() []string {
	if r.Error != "" {
		return []string{"no question was asked"}
	}
	facts := []string{wording.Count(len(r.Questions), "question")}
	if len(r.Systems) > 1 {
		facts = append(facts, wording.Count(len(r.Systems), "system"))
	}
	judges := r.distinct(func(s System) []string { return []string{s.Judge} })
	if len(judges) == 0 {
		facts = append(facts, "no judge")
	} else {
		facts = append(facts, "judge "+strings.Join(judges, ", "))
	}
	return append(facts, r.usage().describe())
}

// notices lists what a reader must know before trusting the scores.
func (r *Report) notices() []string {
	var notices []string
	failures := r.failures()
	switch {
	case r.Error != "":
		return nil
	case len(failures) > 0 && !r.TestFailed:
		notices = append(notices, "The test itself passed: it did not act on the error that Check returned.")
	case len(failures) == 0 && r.TestFailed:
		notices = append(notices, "The test log has the cause of the failure.")
	}
	notices = append(notices, wording.FirstFew(r.Unchecked, annotationLimit)...)
	for _, s := range r.Systems {
		if i := slices.IndexFunc(s.Answers, func(a Answer) bool { return a.Error != "" }); i >= 0 {
			notices = append(notices, fmt.Sprintf("In %s, %s ended in an error, which the means leave out. The first, [%s]: %s",
				s.Name, wording.Count(s.errored(), "question"), s.Answers[i].ID, s.Answers[i].Error))
		}
	}
	return append(notices, r.distinct(func(s System) []string { return s.Warnings })...)
}

func (r *Report) distinct(of func(System) []string) []string {
	var all []string
	for _, s := range r.Systems {
		all = append(all, of(s)...)
	}
	return wording.Distinct(all)
}

// standing says where a system stands among several.
func (r *Report) standing(system int) string {
	switch s := r.Systems[system]; {
	case len(r.Systems) == 1 || len(s.Scores) == 0:
		return ""
	case system == 0:
		return "best"
	case s.TiedWithBest:
		return "ties with the best"
	}
	return ""
}

func (u Usage) describe() string {
	if u.Calls+u.Replayed == 0 {
		return "no model calls"
	}
	return fmt.Sprintf("%s, %d replayed, cost %s", wording.Count(u.Calls, "model call"), u.Replayed, u.cost())
}

// cost follows a label of its own.
func (u Usage) cost() string { return strings.TrimPrefix(wording.Cost(modelcall.Usage(u)), "cost ") }

// diagnosis is "" if there is nothing to explain.
func (a *Answer) diagnosis() string {
	if a.Diagnosis == nil {
		return ""
	}
	return wording.Diagnosis(evidence.Stage(a.Diagnosis.Stage), a.Diagnosis.Detail, a.Bad)
}

// field is one labelled line about an answer.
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
	return slices.DeleteFunc([]field{
		{"Scores", f.scores()},
		{"Expected", f.Expected},
		{"Answer", answer},
		{"Error", a.Error},
		{"Retrieved", f.retrieved()},
		{"Judge", reason},
		{"Diagnosis", a.diagnosis()},
	}, func(f field) bool { return f.text == "" })
}

// scores lists the few that fell furthest or most miss their target. An answer
// with none such was blamed by some other limit, and then all are listed.
func (f finding) scores() string {
	type score struct {
		words string
		loss  float64 // as a share of the scale
	}
	var all []score
	for _, m := range f.report.Metrics {
		now, ok := f.Answer.Scores[m.Key]
		if !ok || m.Composite {
			continue
		}
		s := score{words: m.Label + " " + m.format(now)}
		if before, _, paired := f.Answer.paired(m); paired && m.gain(before, now) > tolerance {
			s = score{s.words + " (was " + m.format(before) + ")", m.gain(before, now) / m.Max}
		} else if m.Target != nil && m.grade(now) != onTarget {
			s.loss = m.gain(*m.Target, now) / m.Max
		}
		all = append(all, s)
	}
	slices.SortStableFunc(all, func(a, b score) int { return cmp.Compare(b.loss, a.loss) })
	var words []string
	for i, s := range all {
		if all[0].loss == 0 || s.loss > 0 && i < worstFew {
			words = append(words, s.words)
		}
	}
	return strings.Join(words, ", ")
}

// retrieved is the start of the top passage.
func (f finding) retrieved() string {
	contexts := f.Answer.Contexts
	switch {
	case len(contexts) > 0:
		return fmt.Sprintf("(1 of %d) %s", len(contexts), clipBlock(f.report.Passages[contexts[0]].Text, textLimit/2))
	case f.Answer.Error == "":
		return "(nothing)"
	}
	return ""
}

// commands is what to run next, each under its purpose.
func (f failure) commands() []field {
	var all []field
	if len(f.findings) > 0 && f.findings[0].Rerun != "" {
		all = append(all, field{"Rerun the first", f.findings[0].Rerun})
	}
	for _, advice := range f.gate.Advice {
		if i := strings.LastIndex(advice, ": "); i >= 0 {
			all = append(all, field{advice[:i], advice[i+2:]})
		} else {
			all = append(all, field{"Run", advice})
		}
	}
	return all
}

// grouped writes a count with thousands separators.
func grouped(n int) string {
	if n < 1000 {
		return strconv.Itoa(n)
	}
	return fmt.Sprintf("%s,%03d", grouped(n/1000), n%1000)
}

func (d drop) describe() string {
	return fmt.Sprintf("%s %s → %s", d.metric.Label, d.metric.format(d.before), d.metric.format(d.now))
}

// share is one of the ways in which answers end, and how many did.
type share struct {
	label string
	n     int
}

func (t tally) failing() []share {
	return []share{
		{"evidence " + wording.Stage(evidence.Cut), t.cut},
		{"evidence " + wording.Stage(evidence.Missed), t.missed},
		{"evidence " + wording.Stage(evidence.Retrieved), t.retrieved},
		{"answer poor, no evidence to trace", t.unexplained},
		{"error", t.errored},
	}
}

// describe sums up the failing answers, or is "" if there are none.
func (t tally) describe() string {
	var parts []string
	for _, s := range t.failing() {
		if s.n > 0 {
			parts = append(parts, grouped(s.n)+" × "+s.label)
		}
	}
	return strings.Join(parts, "; ")
}
