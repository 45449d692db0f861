package evaltest

import (
	"cmp"
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/report"
	"github.com/ragtest/ragtest/internal/load/origin"
)

// newReport copies results into plain values.
func newReport(t *testing.T, results []*Result) *report.Report {
	rk := rank(slices.DeleteFunc(slices.Clone(results), func(r *Result) bool { return r.state().passedOver }))
	s := results[0].state()
	out := &report.Report{Package: testedPackage(), Test: t.Name(), TestFailed: t.Failed() || panicking(), Metrics: reportMetrics(rk)}
	if s.shard.Partial() {
		out.Shard = s.shard.String()
	}
	passages := newPassageTable(s.plan)
	notices := recordingsOf(t).notices()
	asked := map[string]bool{}
	for i, r := range rk.results {
		system := reportSystem(r)
		system.Warnings = append(system.Warnings, notices...)
		system.TiedWithBest = i == 0 || slices.Contains(rk.tied, r)
		for j := range r.Questions {
			asked[r.Questions[j].Pair.ID] = true
			system.Answers[j].Contexts = passages.add(&r.Questions[j])
		}
		out.Systems = append(out.Systems, system)
	}
	out.Passages = passages.all

	root := cmp.Or(os.Getenv("GITHUB_WORKSPACE"), reportRoot())
	files := map[string]string{}
	out.Questions = []report.Question{}
	for _, p := range s.Pairs {
		if !asked[p.ID] {
			continue
		}
		q := reportQuestion(p)
		q.Rerun = gotest.Rerun(s.test, s.subtests[p.ID])
		if file, line, ok := origin.Lookup(p.ID, p.Question); ok {
			if _, known := files[file]; !known {
				files[file] = pathBelow(root, file)
			}
			if files[file] != "" {
				q.File, q.Line = files[file], line
			}
		}
		out.Questions = append(out.Questions, q)
	}
	return out
}

// refusalReport describes a Run or Compare that could not start.
func refusalReport(t *testing.T, cause error) *report.Report {
	r := &report.Report{
		Package: testedPackage(), Test: t.Name(), TestFailed: true, Error: cause.Error(),
		Metrics: []report.Metric{}, Systems: []report.System{}, Questions: []report.Question{}, Passages: []report.Passage{},
	}
	if shard, err := settings.CurrentShard(); err == nil && shard.Partial() {
		r.Shard = shard.String()
	}
	return r
}

func reportMetrics(rk ranking) []report.Metric {
	metrics := []report.Metric{}
	for _, m := range rk.metrics() {
		out := report.Metric{Key: string(m), Label: string(m), LowerIsBetter: m == HallucinationRate, Composite: m == Overall}
		if slices.Contains(builtInMetrics, m) {
			out.Label = strings.ToUpper(out.Key[:1]) + strings.NewReplacer("_", " ", "iou", "IoU").Replace(out.Key[1:])
		}
		_, out.Max = m.scale()
		if s, ok := m.standard(); ok {
			out.Target, out.Warning = &s.target, &s.warning
		}
		if m == rk.metric {
			metrics = slices.Insert(metrics, 0, out)
		} else {
			metrics = append(metrics, out)
		}
	}
	return metrics
}

func reportQuestion(p golden.Pair) report.Question {
	q := report.Question{ID: p.ID, Text: p.Question, Expected: p.ExpectedAnswer, Tags: p.Tags, Meta: p.Meta}
	for _, e := range p.Evidence {
		q.Evidence = append(q.Evidence, report.Quote{Doc: e.Doc, Text: e.Text})
	}
	return q
}

func reportSystem(r *Result) report.System {
	s := r.state()
	out := report.System{
		Name: r.Name, Judge: r.JudgeID, Models: s.models, Warnings: slices.Clone(s.warnings), Unselected: r.Unselected,
		Scores: map[string]report.Score{}, Answers: []report.Answer{},
	}
	var outcomes []Outcome
	var before map[string]map[Metric]float64
	s.locked(func() {
		outcomes, out.Usage = slices.Clone(s.outcomes), report.Usage(r.Usage)
		if s.comparison != nil {
			out.Baseline, before = s.comparison.label, s.comparison.scoresBefore()
		}
	})
	// Too many errors fail the test whether or not a gate ran.
	if f := r.errorFailure(); f != nil && !slices.ContainsFunc(outcomes, func(o Outcome) bool { return o.Err != nil }) {
		outcomes = append(outcomes, Outcome{Name: "Evaluation", Err: f})
	}
	out.Gates = make([]report.Gate, len(outcomes))
	for i, o := range outcomes {
		out.Gates[i] = reportGate(o)
	}
	for _, m := range r.metrics() {
		if mean, ok := r.Score(m); ok {
			score := report.Score{Mean: mean}
			if lo, hi, ok := r.interval(m); ok {
				score.Interval = &report.Interval{Low: lo, High: hi}
			}
			out.Scores[string(m)] = score
		}
	}
	clamped := 0
	for i := range r.Questions {
		q := &r.Questions[i]
		a := reportAnswer(q, before[q.Pair.ID])
		for _, p := range s.places[q.Pair.ID].Evidence {
			a.Evidence = append(a.Evidence, reportPlace(p))
		}
		for _, v := range q.Verdicts {
			if v.Clamped {
				clamped++
			}
		}
		out.Answers = append(out.Answers, a)
	}
	if clamped > 0 {
		out.Warnings = append(out.Warnings, fmt.Sprintf("In %s, %s had scores clamped to 1..10: the model may be using another scale.",
			r.Name, count(clamped, "verdict")))
	}
	return out
}

func reportGate(o Outcome) report.Gate {
	g := report.Gate{Name: o.Name, Status: report.Passed, Notes: o.Notes}
	if o.Err == nil {
		return g
	}
	g.Status = report.Failed
	f := asFailure(o.Err)
	if f == nil {
		g.Error = o.Err.Error()
		return g
	}
	g.Error, g.Advice = strings.Join(f.lines, "\n"), distinct(f.advice)
	for _, q := range f.suspects {
		g.Questions = append(g.Questions, q.Pair.ID)
	}
	return g
}

func reportAnswer(q *QuestionResult, before map[Metric]float64) report.Answer {
	a := report.Answer{ID: q.Pair.ID, Text: q.Answer.Text, Usage: report.Usage(q.Usage)}
	for _, v := range q.Verdicts {
		a.Verdicts = append(a.Verdicts, report.Verdict(v))
	}
	if q.Err != nil {
		a.Error = cmp.Or(q.Err.Error(), "an error with no message")
		return a
	}
	a.Bad, a.Scores, a.Baseline = q.bad(), map[string]float64{}, map[string]float64{}
	for m, score := range q.scores() {
		if m.onScale(score) {
			a.Scores[string(m)] = score
		}
	}
	was := map[Metric]float64{}
	for m, score := range before {
		// What a baseline lost to rounding is no change.
		if now, ok := a.Scores[string(m)]; ok && stored(now) == score {
			score = now
		}
		was[m], a.Baseline[string(m)] = score, score
	}
	if overall, ok := overallOf(was); ok {
		a.Baseline[string(Overall)] = overall
	}
	if d := q.Diagnosis; d.Stage != "" {
		a.Diagnosis = &report.Diagnosis{Stage: report.Stage(d.Stage), Rank: d.Rank, Detail: d.Detail}
	}
	return a
}
