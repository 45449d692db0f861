package tuning

import (
	"context"
	"slices"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/eval/choice"
	"github.com/ragtest/ragtest/internal/eval/report"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/strategies"
)

// Outcome is what a search found. See tune.Report.
type Outcome struct {
	Metric          metric.Name
	Tried           int          // candidates within the budget
	Candidates      []*Candidate // those that have Metric, best first
	Best, Cheapest  *Candidate
	Expected        float64
	TooFewQuestions bool

	job      *job
	ran      []*run.Result // of every finalist, ranked or not
	usage    modelcall.Usage
	warnings []string
}

// choose takes the whole field, of which the ranked candidates may be a shortlist.
func (o *Outcome) choose(field []*Candidate) {
	o.Best, o.Cheapest = o.Candidates[0], cheapest(o.Candidates)
	o.TooFewQuestions = choice.TooFew(o.gaps(), top(o.Metric))
	o.Expected = crossValidate(o.Candidates, o.Metric)
	if len(field) > len(o.Candidates) {
		o.Expected -= o.narrowingLuck(field)
	}
	o.Expected = min(max(o.Expected, o.Metric.Def().Min), top(o.Metric))
}

func (o *Outcome) gaps() []choice.Gap {
	gaps := make([]choice.Gap, len(o.Candidates))
	for i, c := range o.Candidates {
		gaps[i] = c.gap
	}
	return gaps
}

// Whole reports whether every model call was made that the search would make if all went well.
func (o *Outcome) Whole() bool {
	return !slices.ContainsFunc(o.ran, func(r *run.Result) bool { return len(r.Errored()) > 0 })
}

// Results returns what a report shows question by question: the finalists, or
// else the two choices, which then only retrieve.
func (o *Outcome) Results(ctx context.Context, test string) ([]*run.Result, error) {
	if !o.job.goal.needsAnswers() {
		return o.job.runInFull(ctx, test, slices.Compact([]*Candidate{o.Best, o.Cheapest}), noAnswer{})
	}
	return o.ran, nil
}

type noAnswer struct{}

func (noAnswer) Generate(context.Context, rag.Query, []strategies.Chunk) (string, error) {
	return "", nil
}

// Section is the search's own part of a report.
func (o *Outcome) Section() *report.Search {
	s := &report.Search{
		Metric: o.Metric.String(), MaxContextTokens: o.job.MaxContextTokens, Tried: o.Tried,
		Best:     report.Choice{Name: o.Best.Name, Go: o.job.source(o.Best)},
		Cheapest: report.Choice{Name: o.Cheapest.Name, Go: o.job.source(o.Cheapest)},
		Expected: o.Expected, TooFewQuestions: o.TooFewQuestions,
	}
	shown := shortlist(o.Candidates)
	for _, c := range o.Candidates {
		s.Candidates = append(s.Candidates, report.Candidate{
			Name: c.Name, Kind: c.Kind(), Score: c.Score, ContextTokens: c.ContextTokens,
			Standing: c.gap.Standing, Shortlisted: slices.Contains(shown, c),
		})
	}
	return s
}
