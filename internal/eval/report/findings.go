package report

import (
	"cmp"
	"math"
	"slices"

	"github.com/ragtest/ragtest/internal/base/modelcall"
)

// finding is one system's answer to one question.
type finding struct {
	report *Report
	system int
	Question
	Answer   *Answer
	gate     Gate               // that blames it, if any
	baseline map[string]float64 // the scores to show as those before
}

// failure is a failed gate, with the answers behind it, worst first.
type failure struct {
	system   *System
	gate     Gate
	findings []finding
}

// finder returns a function that looks up one system's answer to a question.
func (r *Report) finder(system int) func(id string) (finding, bool) {
	questions, s := r.questionIndex(), &r.Systems[system]
	answers := make(map[string]*Answer, len(s.Answers))
	for i := range s.Answers {
		answers[s.Answers[i].ID] = &s.Answers[i]
	}
	return func(id string) (finding, bool) {
		q, asked := questions[id]
		if !asked || answers[id] == nil {
			return finding{}, false
		}
		return finding{report: r, system: system, Question: r.Questions[q], Answer: answers[id], baseline: answers[id].Baseline}, true
	}
}

func (r *Report) failures() []failure {
	var all []failure
	for i := range r.Systems {
		s, find := &r.Systems[i], r.finder(i)
		for _, g := range s.Gates {
			if g.Status != Failed {
				continue
			}
			f, fellFrom := failure{system: s, gate: g}, s.fellFrom(g)
			for _, id := range g.Questions {
				if found, ok := find(id); ok {
					found.gate = g
					if before, ok := fellFrom[id]; ok {
						found.baseline = before
					}
					f.findings = append(f.findings, found)
				}
			}
			all = append(all, f)
		}
	}
	return all
}

// blamed returns the questions that the system's failed gates name, each with
// the worst place that one gives it, from 1.
func (s *System) blamed() map[string]int {
	places := map[string]int{}
	for _, g := range s.Gates {
		for i, id := range g.Questions {
			if g.Status == Failed && (places[id] == 0 || i < places[id]) {
				places[id] = i + 1
			}
		}
	}
	return places
}

// failing needs more than blame: a drift blames a fall from 9.9 to 9.7 too.
func (a *Answer) failing(blamed map[string]int) bool {
	lostEvidence := a.Diagnosis != nil && a.Diagnosis.Stage != Retrieved
	return a.Bad || a.Error != "" || blamed[a.ID] > 0 && lostEvidence
}

func (s *System) errored() int {
	n := 0
	for _, a := range s.Answers {
		if a.Error != "" {
			n++
		}
	}
	return n
}

// change is how one metric moved on the questions that have a baseline.
type change struct {
	Metric
	before, now   float64
	worse, better int
}

// changes returns the metrics that moved on some question, hidden or not, and counts the rest.
func (r *Report) changes(against compared) (moved []change, still int) {
	for _, m := range r.Metrics {
		c, n := change{Metric: m}, 0.0
		for _, a := range r.Systems[against.system].Answers {
			before, now, ok := a.paired(m, against.Before[a.ID])
			if !ok {
				continue
			}
			n, c.before, c.now = n+1, c.before+before, c.now+now
			if gain := m.gain(now, before); gain < -tolerance {
				c.worse++
			} else if gain > tolerance {
				c.better++
			}
		}
		if c.worse+c.better > 0 {
			c.before, c.now = c.before/n, c.now/n
			moved = append(moved, c)
		} else if n > 0 {
			still++
		}
	}
	return moved, still
}

func (a *Answer) paired(m Metric, baseline map[string]float64) (before, now float64, ok bool) {
	before, had := baseline[m.Key]
	now, has := a.Scores[m.Key]
	return before, now, had && has && !m.Composite && !m.Count
}

// drop is the metric on which one answer fell furthest below its baseline.
type drop struct {
	finding
	metric      Metric
	before, now float64
}

func (d drop) size() float64 { return math.Abs(d.now-d.before) / d.metric.Max }

// compare puts the larger fall first, but a hidden metric's last: it mostly repeats another's.
func (d drop) compare(other drop) int {
	return cmp.Or(falseFirst(d.metric.Hidden, other.metric.Hidden), cmp.Compare(other.size(), d.size()))
}

func falseFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case b:
		return -1
	}
	return 1
}

// drops lists the answers that got worse, the largest fall first.
func (r *Report) drops(against compared) []drop {
	var all []drop
	find := r.finder(against.system)
	for _, a := range r.Systems[against.system].Answers {
		f, _ := find(a.ID)
		var worst drop
		for _, m := range r.Metrics {
			before, now, ok := a.paired(m, against.Before[a.ID])
			d := drop{f, m, before, now}
			if ok && m.gain(now, before) < -tolerance && (worst.Answer == nil || d.compare(worst) < 0) {
				worst = d
			}
		}
		if worst.Answer != nil {
			all = append(all, worst)
		}
	}
	slices.SortStableFunc(all, drop.compare)
	return all
}

func (r *Report) usage() Usage {
	var sum modelcall.Usage
	for _, s := range r.Systems {
		sum = sum.Plus(modelcall.Usage(s.Usage))
	}
	return Usage(sum)
}
