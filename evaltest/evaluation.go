package evaltest

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"sync"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
	engine "github.com/ragtest/ragtest/internal/eval/run"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// indexed is a system whose index we can see: a [rag.Pipeline], or a type that embeds one.
type indexed interface {
	Chunks(context.Context) ([]strategies.Chunk, error)
	Search(ctx context.Context, q rag.Query, k int) ([]strategies.Chunk, error)
}

var _ indexed = (*rag.Pipeline)(nil)

// evaluation is one system's way through a batch.
type evaluation struct {
	batch  *batch
	name   string
	system System

	ctx         context.Context
	meter       *modelcall.Meter // of all its calls
	judgeModels modelcall.Meter

	setUp    sync.Once
	setUpErr error
	chunks   []strategies.Chunk
	layout   *evidence.Layout

	answers []*answered // by pair; nil if not selected
}

// answered is a question's result, and what only reports need of it.
type answered struct {
	QuestionResult
	places  evidence.Measurement
	stopped bool // its error is the batch's, not its own
	late    bool // it was under way when time ran out
}

func (b *batch) newEvaluation(name string, system System) *evaluation {
	e := &evaluation{batch: b, name: name, system: system, answers: make([]*answered, len(b.Pairs))}
	e.ctx, e.meter = modelcall.WithMeter(b.ctx)
	return e
}

// index builds a pipeline's index ahead of its first question, so that a bad
// chunker is one set-up error and a system that -run leaves out costs nothing.
func (e *evaluation) index() {
	system, ok := e.system.(indexed)
	if !ok {
		return
	}
	// Systems may share a chunker or an embedder, so Concurrency bounds this too.
	e.batch.slots <- struct{}{}
	defer func() { <-e.batch.slots }()
	chunks, err := pool.Guard(e.ctx, system.Chunks)
	if err = e.meter.Read().Explain(err); err != nil {
		e.batch.stopIfFatal(err)
		if e.batch.stopped() == nil {
			e.setUpErr = err
		}
		return
	}
	e.chunks, e.layout = chunks, e.batch.corpus.Layout(chunks)
}

// ask evaluates pair i.
func (e *evaluation) ask(i int) *answered {
	b := e.batch
	e.setUp.Do(e.index)
	b.slots <- struct{}{}
	defer func() { <-b.slots }()
	defer b.done.Add(1)

	a := &answered{QuestionResult: QuestionResult{Pair: b.Pairs[i], Err: e.setUpErr}}
	e.answers[i] = a
	if a.Err != nil {
		return a
	}
	if a.Err = b.stopped(); a.Err != nil {
		a.stopped = true
		return a
	}

	ctx, meter := modelcall.WithMeter(e.ctx)
	if a.Err = e.answerAndJudge(ctx, &a.QuestionResult); a.Err != nil {
		b.stopIfFatal(a.Err)
		a.stopped = modelcall.Stops(a.Err) || b.ctx.Err() != nil
		a.late = errors.Is(b.ctx.Err(), context.DeadlineExceeded)
	} else {
		a.Scores = meanScores(a.Verdicts)
		e.measureEvidence(a, b.targets[i])
	}
	a.Usage = Usage(meter.Read().Usage)
	return a
}

// query copies Meta, which every system of a Compare would otherwise share.
func (q *QuestionResult) query() rag.Query {
	return rag.Query{ID: q.Pair.ID, Text: q.Pair.Question, Meta: maps.Clone(q.Pair.Meta)}
}

func (e *evaluation) answerAndJudge(ctx context.Context, q *QuestionResult) error {
	query := q.query()
	answer, err := pool.Guard(ctx, func(ctx context.Context) (rag.Answer, error) { return e.system.Answer(ctx, query) })
	q.Answer = answer
	q.Answer.Contexts = slices.Clone(answer.Contexts) // the system may use its slice again
	if err = modelcall.MeterOf(ctx).Read().Explain(err); err != nil {
		return fmt.Errorf("system: %w", err)
	}
	if e.batch.Judge == nil {
		return nil
	}

	ctx, meter := modelcall.WithMeter(ctx)
	for attempt := range e.batch.Samples {
		v, err := e.batch.verdict(ctx, q, attempt)
		if err != nil {
			return err
		}
		q.Verdicts = append(q.Verdicts, v)
	}
	for _, model := range meter.Read().Models {
		e.judgeModels.Model(model)
	}
	return nil
}

// verdict asks the judge. Each attempt number is recorded on its own.
func (p *plan) verdict(ctx context.Context, q *QuestionResult, attempt int) (judge.Verdict, error) {
	fields, err := engine.Ask(modelcall.WithAttempt(ctx, attempt), p.Judge, q.sample())
	if err != nil {
		return judge.Verdict{}, fmt.Errorf("judge: %w", err)
	}
	if !AnswerSimilarity.appliesTo(q.Pair) {
		fields.AnswerSimilarity = 0
	}
	return fields, nil
}

func (e *evaluation) result() *Result {
	seen := e.meter.Read()
	r := &Result{Name: e.name, JudgeID: e.batch.judgeID, Usage: Usage(seen.Usage), run: &run{
		plan:        e.batch.plan,
		chunks:      e.chunks,
		places:      map[string]evidence.Measurement{},
		models:      seen.Models,
		judgeModels: e.judgeModels.Read().Models,
		warnings:    seen.Warnings,
	}}
	for _, a := range e.answers {
		if a == nil {
			r.Unselected++
			continue
		}
		r.Questions = append(r.Questions, a.QuestionResult)
		r.run.places[a.Pair.ID] = a.places
		if a.stopped {
			r.run.stopped = e.batch.stopped()
		}
		if a.late {
			r.run.late = append(r.run.late, a.label())
		}
	}
	return r
}
