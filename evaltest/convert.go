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
// file converts them to and from the records that the internal packages read.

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
			Pair: q.Pair, Answer: q.Answer, Verdicts: q.Verdicts, Usage: Usage(q.Usage), Err: q.Err, Latency: q.Latency,
			Diagnosis: Diagnosis{Stage(q.Diagnosis.Stage.Public()), q.Diagnosis.Rank, q.Diagnosis.Detail},
		}
		if q.Err == nil {
			out.Scores = map[Metric]float64{}
			for m, score := range q.Scores.All() {
				out.Scores[Metric(m.String())] = score
			}
		}
		r.Questions = append(r.Questions, out)
	}
	return r
}

// record shows the result as it stands, and shares its scores. It is nil for a nil result.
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
	questions := make([]run.Question, len(r.Questions))
	for i := range r.Questions {
		q := &r.Questions[i]
		questions[i] = run.Question{
			Pair: q.Pair, Answer: q.Answer, Verdicts: q.Verdicts, Usage: modelcall.Usage(q.Usage), Err: q.Err, Latency: q.Latency,
			Diagnosis: run.Diagnosis{Stage: evidence.Stage(q.Diagnosis.Stage), Rank: q.Diagnosis.Rank, Detail: q.Diagnosis.Detail},
			Position:  i, UserVerdicts: q.Scores == nil,
		}
		var known bool
		if questions[i].Detail, known = record.Facts.Details[q.Pair.ID]; !known {
			questions[i].Replayed = q.Usage.Replayed > 0 // perhaps only by the judge, but nothing tells
		}
		if questions[i].InPieces && q.Diagnosis.Stage == EvidenceRetrieved {
			questions[i].Diagnosis.Stage = evidence.InPieces
		}
		record.Questions[i] = &questions[i]
	}
	if record.Of != nil {
		record.Own = record.Of.Own
	} else {
		record.Own = r.ownMetrics(record)
	}
	for i, q := range record.Questions {
		if q.UserVerdicts {
			q.Scores = run.MeanScores(q.Verdicts)
		} else {
			q.Scores = metric.ViewOf(r.Questions[i].Scores, record.Own)
		}
	}
	return record
}

// ownMetrics adds to the run's what only the scores tell: 1 to 10 under a name that
// later became a built-in metric from 0 to 1, and a scorer's in a result that was rebuilt.
func (r *Result) ownMetrics(record *run.Result) metric.Own {
	own := record.Facts.OwnMetrics(record.Questions)
	aboveOne := map[Metric]bool{}
	for _, q := range r.Questions {
		for key, score := range q.Scores {
			if !aboveOne[key] {
				aboveOne[key] = score > 1+metric.Tolerance
			}
		}
	}
	for key, above := range aboveOne {
		judged := func(q QuestionResult) bool { return len(q.Verdicts) > 0 && q.Verdicts[0].Extra[string(key)] != 0 }
		switch m := metric.Name(key); {
		case above && m.BuiltIn() && !m.IsReserved() && !m.Def().Count:
			own[string(key)] = metric.Criterion(string(key))
		case !above && !m.BuiltIn() && record.BuiltByUser() && !slices.ContainsFunc(r.Questions, judged):
			own[string(key)] = metric.Scorer(string(key))
		}
	}
	return own
}

func (s Suite) record() run.Suite {
	return run.Suite{
		Pairs: s.Pairs, Docs: s.Docs, Judge: s.Judge, Scorers: run.ByName(s.Scorers),
		Samples: s.Samples, Concurrency: s.Concurrency, AllowFailed: s.AllowFailed,
	}
}

// narrow returns the part of r that s is. It shares r's scores.
func (r *Result) narrow(s *gate.Subject) *Result {
	narrowed := &Result{Name: r.Name, JudgeID: r.JudgeID, Unselected: r.Unselected, facts: r.facts, history: r.history, part: &part{r.whole(), s}}
	for _, q := range s.Questions {
		narrowed.Questions = append(narrowed.Questions, r.Questions[q.Position])
	}
	return narrowed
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
		h.Note(o)
		if inner, ok := ctx.Value(innerGatesKey{}).(*innerGates); ok {
			inner.add(o)
		}
		return Outcome{Name: o.Name, Notes: o.Notes, Err: o.Err}
	})
}

// innerGates learns through the context what the built-in gates inside a
// [Gate] limited or left unchecked, which an [Outcome] has no field for.
type innerGates struct {
	mu               sync.Mutex
	skipped, checked bool
	unchecked        []string
	limited          []metric.Name
}

type innerGatesKey struct{}

func (g *innerGates) add(o gate.Outcome) {
	g.mu.Lock()
	defer g.mu.Unlock()
	g.skipped, g.checked, g.unchecked = g.skipped || o.Skipped, g.checked || !o.Skipped, append(g.unchecked, o.Unchecked...)
	for _, m := range o.Limited {
		if !slices.Contains(g.limited, m) {
			g.limited = append(g.limited, m)
		}
	}
}

// complete returns the outer gate's outcome, with what the inner ones told.
func (g *innerGates) complete(o Outcome) gate.Outcome {
	g.mu.Lock()
	defer g.mu.Unlock()
	return gate.Outcome{Name: o.Name, Notes: o.Notes, Err: o.Err, Skipped: g.skipped && !g.checked && o.Err == nil, Unchecked: g.unchecked, Limited: g.limited}
}

// adapt lets the internal packages apply gates to r, or to one part of it after
// another. A nil gate stays nil.
func (r *Result) adapt(gates []Gate) []gate.Gate {
	adapted := make([]gate.Gate, len(gates))
	checked := r // the same for all the gates of a part, so that each sees the last one's edits
	for i, g := range gates {
		if run.IsNil(g) {
			continue
		}
		adapted[i] = func(ctx context.Context, s *gate.Subject) gate.Outcome {
			if s.Narrowed && (checked == r || checked.part.subject != s) {
				checked = r.narrow(s)
			}
			var inner innerGates
			return inner.complete(g.Check(context.WithValue(ctx, innerGatesKey{}, &inner), checked))
		}
	}
	return adapted
}
