package evaltest

import (
	"context"
	"slices"
	"sync"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/eval/gate"
	"github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/eval/session"
	"github.com/ragtest/ragtest/internal/score/evidence"
)

// The public types are declared here so that go doc shows their fields. This
// file copies them to and from the records that the internal packages read.

// part ties a narrowed Result to the check that it belongs to.
type part struct {
	whole   *Result
	subject *gate.Subject
}

// usageMu guards every Result's Usage, to which gates may add side by side.
// A Result cannot hold the lock, since users copy it.
var usageMu sync.Mutex

func newResult(record *run.Result, h *session.History) *Result {
	r := &Result{
		Name: record.Name, JudgeID: record.JudgeID, Unselected: record.Unselected, Usage: Usage(record.Usage),
		facts: record.Facts, history: h,
	}
	r.Questions = slices.Grow(r.Questions, len(record.Questions))
	for _, q := range record.Questions {
		out := QuestionResult{
			Pair: q.Pair, Answer: q.Answer, Verdicts: q.Verdicts, Usage: Usage(q.Usage), Err: q.Err,
			Diagnosis: Diagnosis{Stage(q.Diagnosis.Stage), q.Diagnosis.Rank, q.Diagnosis.Detail},
		}
		if q.Scores != nil && !q.UserVerdicts {
			out.Scores = rekey[Metric](q.Scores)
		}
		r.Questions = append(r.Questions, out)
	}
	return r
}

// record copies the result as it stands. It is nil for a nil result.
func (r *Result) record() *run.Result {
	if r == nil {
		return nil
	}
	record := &run.Result{
		Name: r.Name, JudgeID: r.JudgeID, Unselected: r.Unselected, Facts: r.facts,
		Questions: make([]*run.Question, len(r.Questions)),
	}
	if r.facts == nil {
		record.Facts = &run.Facts{}
	}
	if r.part != nil {
		record.Of = r.part.subject.Whole()
	}
	usageMu.Lock()
	record.Usage = modelcall.Usage(r.Usage)
	usageMu.Unlock()
	for i, q := range r.Questions {
		out := &run.Question{
			Pair: q.Pair, Answer: q.Answer, Verdicts: q.Verdicts, Usage: modelcall.Usage(q.Usage), Err: q.Err,
			Diagnosis: run.Diagnosis{Stage: evidence.Stage(q.Diagnosis.Stage), Rank: q.Diagnosis.Rank, Detail: q.Diagnosis.Detail},
		}
		if out.UserVerdicts = q.Scores == nil; out.UserVerdicts {
			out.Scores = run.MeanScores(q.Verdicts)
		} else {
			out.Scores = rekey[metric.Name](q.Scores)
		}
		record.Questions[i] = out
	}
	return record
}

func rekey[To, From ~string](scores map[From]float64) map[To]float64 {
	out := make(map[To]float64, len(scores))
	for name, score := range scores {
		out[To(name)] = score
	}
	return out
}

// subject starts a check of r, or goes on with the one that r is a part of.
func (r *Result) subject() (*gate.Subject, *session.History) {
	h := &session.History{}
	if r != nil && r.history != nil {
		h = r.history
	}
	if r != nil && r.part != nil {
		return r.part.subject.Part(r.record()), h
	}
	return h.Subject(r.record()), h
}

func (r *Result) whole() *Result {
	if r.part != nil {
		return r.part.whole
	}
	return r
}

// exported makes a built-in gate a [Gate].
func exported(g gate.Gate) Gate {
	return GateFunc(func(ctx context.Context, r *Result) Outcome {
		s, h := r.subject()
		o := g(ctx, s)
		if o.Spent != (modelcall.Usage{}) {
			usageMu.Lock()
			r.whole().Usage = Usage(o.Spent.Plus(modelcall.Usage(r.whole().Usage)))
			usageMu.Unlock()
		}
		return Outcome{Name: o.Name, Notes: h.Note(s, o), Err: o.Err}
	})
}

// adapt lets the internal packages apply gates to r and its parts. A nil gate stays nil.
func (r *Result) adapt(gates []Gate) []gate.Gate {
	adapted := make([]gate.Gate, len(gates))
	for i, g := range gates {
		if run.IsNil(g) {
			continue
		}
		adapted[i] = func(ctx context.Context, s *gate.Subject) gate.Outcome {
			checked := r
			if s.Of != nil {
				checked = newResult(s.Result, r.history)
				checked.part = &part{r.whole(), s}
			}
			o := g.Check(ctx, checked)
			return gate.Outcome{Name: o.Name, Notes: o.Notes, Err: o.Err}
		}
	}
	return adapted
}
