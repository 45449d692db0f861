package run

import (
	"cmp"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/settings"
	"github.com/ragtest/ragtest/strategies"
)

// This file has what a search for settings needs of a plan.

// MeasureContexts scores contexts against the evidence and sources of pair i.
func (p *Plan) MeasureContexts(i int, contexts []strategies.Chunk) (metric.Scores, error) {
	a := &answered{Question: Question{Pair: p.Pairs[i]}, scores: metric.Scores{}}
	a.Answer.Contexts = contexts
	err := p.measureContexts(a, p.Targets[i])
	return a.scores, cmp.Or(err, a.sourcesErr)
}

// Whole returns the plan for every question, whatever the shard, with or without its judge.
func (p Plan) Whole(judged bool) *Plan {
	p.Shard = settings.Shard{}
	if !judged {
		p.Judge, p.judgeID = nil, ""
	}
	return &p
}

// Warnings returns what was doubtful in the pairs.
func (p *Plan) Warnings() []string { return p.warnings }

// SourcesErr returns why the pairs' sources cannot be ranked, or nil.
func (p *Plan) SourcesErr() error { return p.sourcesErr }
