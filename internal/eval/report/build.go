package report

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

// Gating is what a system's gates came to.
type Gating struct {
	Gates       []Gate
	Comparisons []gate.Outcome // of each built-in gate that made one, however deep inside others
	Unchecked   []string       // a sentence on each thing that no gate decided on
}

// UncheckedIn returns all that was left unchecked in one Run or Compare.
func UncheckedIn(results []*run.Result, gating map[*run.Result]Gating) []string {
	var gated, ungated []string // among many systems, the second kind would bury the first
	for _, r := range results {
		if g := gating[r]; len(g.Gates) > 0 {
			gated = append(gated, g.Unchecked...)
		} else {
			ungated = append(ungated, g.Unchecked...)
		}
	}
	return wording.Distinct(append(gated, ungated...))
}

// BriefUnchecked shortens what was left unchecked in a comparison of many systems.
func BriefUnchecked(sentences []string, systems int) []string {
	if more := len(sentences) - worstFew; systems > run.ShortlistLength && more > 1 {
		return append(sentences[:worstFew:worstFew], fmt.Sprintf("%d more things were not checked. The result file lists them.", more))
	}
	return sentences
}

// Refusal describes a Run or Compare that could not start.
func Refusal(test string, cause error) *Report {
	shard, _ := settings.CurrentShard() // a bad one is the cause
	r := empty(test, shard)
	r.TestFailed, r.Error = true, cause.Error()
	return r
}

func empty(test string, shard settings.Shard) *Report {
	r := &Report{Package: gotest.Package(), Test: test, Metrics: []Metric{}, Systems: []System{}, Questions: []Question{}, Passages: []Passage{}}
	if shard.Partial() {
		r.Shard = shard.String()
	}
	return r
}

// New describes one Run or Compare. warnings concern all of its systems.
func New(results []*run.Result, gating map[*run.Result]Gating, testFailed bool, warnings []string) *Report {
	rk := run.Rank(slices.DeleteFunc(slices.Clone(results), func(r *run.Result) bool { return r.Facts.FilteredOut }))
	facts := results[0].Facts
	out := empty(facts.Test.Name, facts.Shard)
	out.TestFailed, out.Unchecked = testFailed, UncheckedIn(results, gating)
	out.Ranking = rankingOf(rk)
	passages := newPassageTable(&facts.Plan)
	asked := map[string]bool{}
	for i, r := range rk.Results {
		system := systemOf(r, gating[r])
		system.Warnings = append(system.Warnings, warnings...)
		system.place(rk, i)
		for j, q := range r.Questions {
			asked[q.Pair.ID] = true
			system.Answers[j].Contexts = passages.add(q)
			system.Answers[j].Citations = citationsOf(&r.Facts.Plan, q)
		}
		out.Systems = append(out.Systems, system)
	}
	out.Metrics, out.Passages, out.Questions = metricsOf(rk, out.Systems), passages.all, questionsOf(facts, asked)
	return out
}

var partKeys = map[metric.Part]string{metric.Retrieval: "retrieval", metric.Answer: "answer"}

func metricsOf(rk run.Ranking, systems []System) []Metric {
	metrics, shown := []Metric{}, run.Shown(rk.Results...)
	for _, m := range run.Metrics(rk.Results...) {
		def, key := m.Def(), m.String()
		gated := slices.ContainsFunc(systems, func(s System) bool {
			return slices.ContainsFunc(s.Gates, func(g Gate) bool { return slices.Contains(g.Limits, key) })
		})
		out := Metric{
			Key: key, Label: cmp.Or(def.Title, key), Max: def.Max, LowerIsBetter: def.LowerIsBetter, Composite: def.Source == metric.Composite,
			Count: def.Count, Part: partKeys[def.Part], Hidden: !gated && !slices.Contains(shown, m),
		}
		if def.Count {
			out.Max = largestScore(systems, key)
		}
		if def.Limits != nil {
			out.Target, out.Warning = new(def.Limits.Target), new(def.Limits.Warning)
		}
		if m == rk.Metric {
			metrics = slices.Insert(metrics, 0, out)
		} else {
			metrics = append(metrics, out)
		}
	}
	return metrics
}

// largestScore is at least 1, since readers divide by it.
func largestScore(systems []System, key string) float64 {
	largest := 1.0
	for _, s := range systems {
		for _, a := range s.Answers {
			largest = max(largest, a.Scores[key])
		}
	}
	return largest
}

func systemOf(r *run.Result, g Gating) System {
	out := System{
		Name: r.Name, Judge: r.JudgeID, Models: r.Facts.Models, Warnings: slices.Clone(r.Facts.Warnings), Unselected: r.Unselected,
		Scores: map[string]Score{}, Usage: Usage(r.Usage), Gates: append([]Gate{}, g.Gates...), Answers: []Answer{},
	}
	// Too many errors fail the test whether or not a gate ran.
	if err := gate.TooManyErrors(r); err != nil && !slices.ContainsFunc(g.Gates, func(g Gate) bool { return g.Status == Failed }) {
		out.Gates = append(out.Gates, GateOf(gate.Outcome{Name: "Evaluation", Err: err}))
	}
	for m, mean := range r.Means() {
		score := Score{Mean: mean}
		if lo, hi, ok := r.Interval(m); ok {
			score.Interval = &Interval{Low: lo, High: hi}
		}
		out.Scores[m.String()] = score
	}
	if median, p95, ok := r.Latencies(); ok {
		out.Latency = Latency{median.Seconds(), p95.Seconds()}
	}
	for _, q := range r.Questions {
		a := answerOf(q)
		a.ContextSources = contextSources(r.Facts.Corpus, q)
		for _, p := range r.Facts.Evidence[q.Pair.ID] {
			a.Evidence = append(a.Evidence, placeOf(p))
		}
		out.Answers = append(out.Answers, a)
	}
	out.addComparisons(r, g.Comparisons)
	if clamped, _ := r.Clamped(); clamped > 0 {
		out.Warnings = append(out.Warnings, "In "+r.Name+", "+wording.Clamped(clamped)+".")
	}
	return out
}

// GateOf describes an outcome in plain values, which keep no result alive.
func GateOf(o gate.Outcome) Gate {
	g := Gate{Name: o.Name, Status: Passed, Skipped: o.Skipped, Notes: o.Notes, scope: o.Scope}
	for _, m := range o.Limited {
		g.Limits = append(g.Limits, m.String())
	}
	if o.Err != nil {
		g.Status = Failed
		g.Error, g.Advice, g.Questions = o.Parts()
	}
	return g
}

func answerOf(q *run.Question) Answer {
	a := Answer{ID: q.Pair.ID, Text: q.Answer.Text, Usage: Usage(q.Usage)}
	for _, v := range q.Verdicts {
		a.Verdicts = append(a.Verdicts, Verdict(v))
	}
	if !q.Replayed {
		a.Latency = q.Latency.Seconds()
	}
	if q.Err != nil {
		a.Error = cmp.Or(q.Err.Error(), "an error with no message")
		return a
	}
	a.Bad, a.Scores = q.Bad(), map[string]float64{}
	a.Faults, a.FirstFault, a.Declined = q.Faults, firstFault(q), q.Declined
	for m, score := range q.Scores.All() {
		if m.OnScale(score) {
			a.Scores[m.String()] = score
		}
	}
	if d := q.Diagnosis; d.Stage != evidence.Unknown {
		a.Diagnosis = &Diagnosis{Stage: Stage(d.Stage.Public()), InPieces: d.Stage == evidence.InPieces, Rank: d.Rank, Detail: d.Detail}
	}
	return a
}

func firstFault(q *run.Question) FaultKind {
	imperfect := func(m metric.Name) bool {
		score, ok := q.Scores.Lookup(m)
		return ok && score != m.Best()
	}
	switch {
	case len(q.Faults) == 0:
		return ""
	case imperfect(metric.HitRate) && run.HasSources(q.Pair):
		return NoSource
	case imperfect(metric.WrongRefusalRate):
		return WrongRefusal
	case imperfect(metric.MissedRefusalRate):
		return MissedRefusal
	case imperfect(metric.CitationAccuracy):
		return WrongCitation
	case imperfect(metric.PhraseMatch):
		return BrokenPhrase
	}
	return ""
}
