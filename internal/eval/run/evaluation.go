package run

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/internal/load/origin"
	"github.com/ragtest/ragtest/internal/score/evidence"
	"github.com/ragtest/ragtest/strategies"
)

// Batch is what the systems of one Evaluate, Run or Compare share.
type Batch struct {
	*Plan
	test    string // the top-level test's name; empty outside one
	ctx     context.Context
	cancel  context.CancelCauseFunc
	meter   *modelcall.Meter
	slots   chan struct{} // one per question under way
	stopErr atomic.Pointer[error]
	done    atomic.Int64 // questions
}

// Evaluate scores one system outside a test. A run that was stopped, or has
// stale questions, returns its error along with what it has.
func (s Suite) Evaluate(ctx context.Context, system System) (*Result, error) {
	p, err := s.Plan()
	if err != nil {
		return nil, err
	}
	if IsNil(system) {
		return nil, errors.New("the system is nil")
	}
	b := p.NewBatch(ctx, "")
	defer b.Close()
	e := b.NewEvaluation("", system)
	pool.Each(len(p.Pairs), p.Concurrency, func(i int) {
		if p.Shard.Holds(p.Pairs[i].ID) {
			e.Ask(i)
		}
	})
	r := e.Result(Test{})
	if len(r.Errored()) > 0 || p.HasStale() {
		modelcall.NoteUnmade()
	}
	if e.setUpErr != nil {
		return nil, e.setUpErr
	}
	if p.HasStale() {
		return r, errors.Join(append(p.StaleErrors(), r.Facts.Stopped)...)
	}
	return r, r.Facts.Stopped
}

// NewBatch starts a batch, which the caller must close. test names the top-level test, if there is one.
func (p *Plan) NewBatch(ctx context.Context, test string) *Batch {
	b := &Batch{Plan: p, test: test, slots: make(chan struct{}, p.Concurrency)}
	ctx, b.meter = modelcall.WithMeter(pool.WithTurns(ctx)) // its pipelines may share a chunker
	b.ctx, b.cancel = context.WithCancelCause(ctx)
	return b
}

// Close cancels whatever is still under way.
func (b *Batch) Close() { b.cancel(nil) }

// Progress returns how many questions are done, and what they have used.
func (b *Batch) Progress() (int, modelcall.Usage) { return int(b.done.Load()), b.meter.Read().Usage }

// stopIfFatal ends the batch if no later call could succeed either.
func (b *Batch) stopIfFatal(err error) {
	if !modelcall.Stops(err) {
		return
	}
	b.stopErr.CompareAndSwap(nil, &err)
	// Calls that a budget let through are paid for, so they finish and are recorded.
	if !errors.Is(err, modelcall.ErrBudget) {
		b.cancel(err)
	}
}

// stopped returns why no further question may start, or nil.
func (b *Batch) stopped() error {
	if err := b.stopErr.Load(); err != nil {
		return *err
	}
	return context.Cause(b.ctx)
}

// System is the RAG system under test.
type System interface {
	Answer(context.Context, rag.Query) (rag.Answer, error)
}

// indexed is a system whose index we can see: a [rag.Pipeline], or a type that embeds one.
type indexed interface {
	Chunks(context.Context) ([]strategies.Chunk, error)
	Search(ctx context.Context, q rag.Query, k int) ([]strategies.Chunk, error)
}

var _ indexed = (*rag.Pipeline)(nil)

// Evaluation is one system's way through a batch.
type Evaluation struct {
	batch  *Batch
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

// answered is a question, and what goes into the run's [Facts].
type answered struct {
	Question
	scores     metric.Scores
	sourcesErr error // why its sources were not ranked, where that is no error
	evidence   []evidence.Place
	stopped    bool // its error is the batch's, not its own
	late       bool // it was under way when time ran out
}

// NewEvaluation adds a system to the batch.
func (b *Batch) NewEvaluation(name string, system System) *Evaluation {
	e := &Evaluation{batch: b, name: name, system: system, answers: make([]*answered, len(b.Pairs))}
	e.ctx, e.meter = modelcall.WithMeter(b.ctx)
	return e
}

// index builds a pipeline's index ahead of its first question, so that a bad
// chunker is one set-up error and a system that -run leaves out costs nothing.
func (e *Evaluation) index() {
	system, ok := e.system.(indexed)
	if !ok {
		return
	}
	// Systems may share an embedder, so Concurrency bounds this too.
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
	e.chunks, e.layout = chunks, e.batch.Corpus.Layout(chunks)
}

// SetUpErr returns why the system could not be indexed, once its questions are done.
func (e *Evaluation) SetUpErr() error { return e.setUpErr }

// Ask evaluates pair i. own is false if the question only shares the error of
// a stopped batch or a failed set-up.
func (e *Evaluation) Ask(i int) (q *Question, own bool) {
	b := e.batch
	defer b.done.Add(1)
	if err := b.staleByPair[i]; err != nil {
		e.answers[i] = &answered{Question: Question{Pair: b.Pairs[i], Err: err}}
		return &e.answers[i].Question, true
	}
	e.setUp.Do(e.index)
	b.slots <- struct{}{}
	defer func() { <-b.slots }()

	a := &answered{Question: Question{Pair: b.Pairs[i], Err: e.setUpErr}}
	e.answers[i], q = a, &a.Question
	if a.Err != nil {
		return q, false
	}
	if a.Err = b.stopped(); a.Err != nil {
		a.stopped = true
		return q, false
	}

	ctx, meter := modelcall.WithMeter(e.ctx)
	a.Err = e.evaluate(ctx, a, b.Targets[i])
	if errors.Is(a.Err, modelcall.ErrMiss) {
		e.replayAsFirstRecorded(ctx, a, b.Targets[i])
	}
	if a.Err != nil {
		b.stopIfFatal(a.Err)
		a.stopped = modelcall.Stops(a.Err) || b.ctx.Err() != nil
		a.late = errors.Is(b.ctx.Err(), context.DeadlineExceeded)
	}
	seen := meter.Read()
	a.Usage, a.CutPrompt = seen.Usage, seen.CutPrompt
	return q, !a.stopped
}

// replayAsFirstRecorded serves recordings from when a file's history and other
// answers were not read yet, and so were in no request.
func (e *Evaluation) replayAsFirstRecorded(ctx context.Context, a *answered, target evidence.Target) {
	_, _, fromFile := origin.Lookup(a.Pair.ID, a.Pair.Question)
	if !fromFile || len(a.Pair.History)+len(a.Pair.Accept) == 0 {
		return
	}
	bare := &answered{Question: Question{Pair: a.Pair, Detail: Detail{EarlierRecording: true}}}
	if e.evaluate(ctx, bare, target) == nil {
		*a = *bare
		e.meter.Warn("some questions replayed without their history and other right answers, which their recordings lack")
	}
}

// evaluate measures before it judges, so that no verdict is paid for in vain.
func (e *Evaluation) evaluate(ctx context.Context, a *answered, target evidence.Target) error {
	if err := e.answer(ctx, &a.Question); err != nil {
		return fmt.Errorf("system: %w", err)
	}
	if err := e.measure(a, target); err != nil {
		return err
	}
	if err := e.judge(ctx, &a.Question); err != nil {
		return err
	}
	for m, score := range MeanScores(a.Verdicts) {
		if e.batch.Scorers[m.String()] != nil {
			return fmt.Errorf("%s is both one of Suite.Scorers and a criterion of the judge: rename one", m.Label())
		}
		a.scores[m] = score
	}
	if overall, ok := a.Overall(a.scores); ok {
		a.scores[metric.Overall] = overall
	}
	a.Scores = a.scores
	return nil
}

func (e *Evaluation) answer(ctx context.Context, q *Question) error {
	query := q.Query()
	ctx, meter := modelcall.WithMeter(ctx)
	ctx, clock := modelcall.StartClock(ctx, e.batch.test)
	answer, err := pool.Guard(ctx, func(ctx context.Context) (rag.Answer, error) { return e.system.Answer(ctx, query) })
	if q.Latency, q.Replayed = clock.Read(); q.Replayed {
		q.Latency = 0 // since Usage will not show why it is short
	}
	q.Answer = answer
	q.Answer.Contexts = slices.Clone(answer.Contexts) // the system may use its slice again
	seen := meter.Read()
	q.Replayed = q.Replayed || seen.Usage.Replayed > 0
	return seen.Explain(err)
}

func (e *Evaluation) judge(ctx context.Context, q *Question) error {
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

// Result ends the evaluation. Call it when the whole batch is done.
func (e *Evaluation) Result(test Test) *Result {
	seen := e.meter.Read()
	facts := &Facts{
		Plan: *e.batch.Plan, Test: test, Chunks: e.chunks, Evidence: map[string][]evidence.Place{}, Details: map[string]Detail{},
		Models: seen.Models, JudgeModels: e.judgeModels.Read().Models, Warnings: slices.Concat(e.batch.warnings, seen.Warnings),
	}
	r := &Result{Name: e.name, JudgeID: e.batch.judgeID, Usage: seen.Usage, Facts: facts}
	for _, a := range e.answers {
		if a == nil {
			r.Unselected++
			continue
		}
		r.Questions = append(r.Questions, &a.Question)
		facts.Evidence[a.Pair.ID], facts.Details[a.Pair.ID] = a.evidence, a.Detail
		if a.stopped {
			facts.Stopped = e.batch.stopped()
		}
		if a.late {
			facts.Late = append(facts.Late, a.Label())
		}
	}
	r.Own = r.Facts.OwnMetrics(r.Questions)
	e.dropUnsound(r)
	facts.FilteredOut = len(r.Questions) == 0 && e.batch.done.Load() > 0
	return r
}
