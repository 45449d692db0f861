package report

import (
	"cmp"
	"slices"

	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/internal/eval/baseline"
	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/wording"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// Gating is what a system's gates came to.
type Gating struct {
	Gates      []Gate
	Comparison *baseline.Comparison // the last that covered every question; may be nil
	Unchecked  []string             // a sentence on each thing that no gate decided on
}

// UncheckedIn returns all that was left unchecked in one Run or Compare.
func UncheckedIn(results []*run.Result, gating map[*run.Result]Gating) []string {
	var sentences []string
	for _, r := range results {
		sentences = append(sentences, gating[r].Unchecked...)
	}
	return wording.Distinct(sentences)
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
	out.TestFailed, out.Unchecked, out.Metrics = testFailed, UncheckedIn(results, gating), metricsOf(rk)
	passages := newPassageTable(&facts.Plan)
	asked := map[string]bool{}
	for i, r := range rk.Results {
		system := systemOf(r, gating[r])
		system.Warnings = append(system.Warnings, warnings...)
		system.TiedWithBest = i == 0 || slices.Contains(rk.Tied, r)
		for j, q := range r.Questions {
			asked[q.Pair.ID] = true
			system.Answers[j].Contexts = passages.add(q)
		}
		out.Systems = append(out.Systems, system)
	}
	out.Passages, out.Questions = passages.all, questionsOf(facts, asked)
	return out
}

func metricsOf(rk run.Ranking) []Metric {
	metrics := []Metric{}
	for _, m := range run.Metrics(rk.Results...) {
		def := m.Def()
		out := Metric{Key: m.String(), Label: cmp.Or(def.Title, m.String()), Max: def.Max, LowerIsBetter: def.LowerIsBetter, Composite: def.Source == metric.Composite}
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

func systemOf(r *run.Result, g Gating) System {
	out := System{
		Name: r.Name, Judge: r.JudgeID, Models: r.Facts.Models, Warnings: slices.Clone(r.Facts.Warnings), Unselected: r.Unselected,
		Scores: map[string]Score{}, Usage: Usage(r.Usage), Gates: append([]Gate{}, g.Gates...), Answers: []Answer{},
	}
	// Too many errors fail the test whether or not a gate ran.
	if err := gate.TooManyErrors(r); err != nil && !slices.ContainsFunc(g.Gates, func(g Gate) bool { return g.Status == Failed }) {
		out.Gates = append(out.Gates, GateOf(gate.Outcome{Name: "Evaluation", Err: err}))
	}
	var before map[string]metric.Scores
	if g.Comparison != nil {
		out.Baseline, before = g.Comparison.Reference.Label, g.Comparison.ScoresBefore()
	}
	for m, mean := range r.Means() {
		score := Score{Mean: mean}
		if lo, hi, ok := r.Interval(m); ok {
			score.Interval = &Interval{Low: lo, High: hi}
		}
		out.Scores[m.String()] = score
	}
	for _, q := range r.Questions {
		a := answerOf(q, before[q.Pair.ID])
		for _, p := range r.Facts.Evidence[q.Pair.ID] {
			a.Evidence = append(a.Evidence, placeOf(p))
		}
		out.Answers = append(out.Answers, a)
	}
	if clamped, _ := r.Clamped(); clamped > 0 {
		out.Warnings = append(out.Warnings, "In "+r.Name+", "+wording.Clamped(clamped)+".")
	}
	return out
}

// GateOf describes an outcome in plain values, which keep no result alive.
func GateOf(o gate.Outcome) Gate {
	g := Gate{Name: o.Name, Status: Passed, Skipped: o.Skipped, Notes: o.Notes}
	if o.Err != nil {
		g.Status = Failed
		g.Error, g.Advice, g.Questions = o.Parts()
	}
	return g
}

func answerOf(q *run.Question, before metric.Scores) Answer {
	a := Answer{ID: q.Pair.ID, Text: q.Answer.Text, Usage: Usage(q.Usage)}
	for _, v := range q.Verdicts {
		a.Verdicts = append(a.Verdicts, Verdict(v))
	}
	if q.Err != nil {
		a.Error = cmp.Or(q.Err.Error(), "an error with no message")
		return a
	}
	a.Bad, a.Scores, a.Baseline = q.Bad(), map[string]float64{}, map[string]float64{}
	for m, score := range q.Scores.All() {
		if m.OnScale(score) {
			a.Scores[m.String()] = score
		}
	}
	was := metric.Scores{}
	for m, score := range before {
		// What a baseline lost to rounding is no change.
		if now, ok := a.Scores[m.String()]; ok && baseline.Round(now) == score {
			score = now
		}
		was[m], a.Baseline[m.String()] = score, score
	}
	if overall, ok := was.Overall(); ok {
		a.Baseline[string(metric.Overall)] = overall
	}
	if d := q.Diagnosis; d.Stage != evidence.Unknown {
		a.Diagnosis = &Diagnosis{Stage: Stage(d.Stage), Rank: d.Rank, Detail: d.Detail}
	}
	return a
}

// passageTable holds each retrieved text once, with its place in the documents.
type passageTable struct {
	corpus  *evidence.Corpus
	docs    map[string]string
	targets map[string]evidence.Target // by question ID
	indexes map[Passage]int
	all     []Passage
}

func newPassageTable(p *run.Plan) *passageTable {
	table := &passageTable{
		corpus: p.Corpus, docs: docTexts(p.Docs), targets: map[string]evidence.Target{},
		indexes: map[Passage]int{}, all: []Passage{},
	}
	for i, target := range p.Targets {
		table.targets[p.Pairs[i].ID] = target
	}
	return table
}

// add returns the indexes of a question's contexts.
func (t *passageTable) add(q *run.Question) []int {
	var indexes []int
	for _, c := range q.Answer.Contexts {
		p := Passage{Place: t.locate(c, t.targets[q.Pair.ID]), Text: c.Text}
		i, ok := t.indexes[p]
		if !ok {
			i = len(t.all)
			t.indexes[p], t.all = i, append(t.all, p)
		}
		indexes = append(indexes, i)
	}
	return indexes
}

// locate finds a context as the evidence metrics did. Of one that was put
// together from distant pieces, it gives the longest.
func (t *passageTable) locate(c strategies.Chunk, target evidence.Target) Place {
	doc := t.docs[c.Doc]
	if len(t.docs) == 0 || 0 <= c.Start && c.Start < c.End && c.End <= len(doc) && doc[c.Start:c.End] == c.Text {
		return Place{Doc: c.Doc, Start: c.Start, End: c.End}
	}
	best := evidence.Place{Doc: c.Doc}
	for _, piece := range t.corpus.Measure(target, []strategies.Chunk{c}).Retrieved {
		if best.Len() > 0 && piece.Doc == best.Doc && best.End <= piece.Start && piece.End-best.Start <= 2*len(c.Text) {
			best.End = piece.End
		} else if piece.Len() > best.Len() {
			best = piece
		}
	}
	return placeOf(best)
}

func placeOf(p evidence.Place) Place { return Place{Doc: p.Doc, Start: p.Start, End: p.End} }

// SourcesOf returns the documents and chunks of one Run or Compare.
func SourcesOf(results []*run.Result) Sources {
	src := Sources{Chunks: map[string][]Place{}}
	for _, r := range results {
		if src.Docs == nil {
			src.Docs = docTexts(r.Facts.Docs)
		}
		places := make([]Place, len(r.Facts.Chunks))
		for i, c := range r.Facts.Chunks {
			places[i] = Place{Doc: c.Doc, Start: c.Start, End: c.End}
		}
		src.Chunks[r.Name] = places
	}
	return src
}

func docTexts(docs []strategies.Document) map[string]string {
	texts := make(map[string]string, len(docs))
	for _, d := range docs {
		texts[d.ID] = d.Text
	}
	return texts
}
