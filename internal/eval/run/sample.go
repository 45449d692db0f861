package run

import (
	"cmp"
	"context"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/gotest"
	"github.com/ragtest/ragtest/internal/base/modelcall"
	"github.com/ragtest/ragtest/internal/load/dataset"
	"github.com/ragtest/ragtest/strategies"
)

// EvaluateSample scores an answer that is already there, as a run of one
// question. If its expected answer is a refusal, the question is unanswerable.
func EvaluateSample(ctx context.Context, j judge.Judge, s judge.Sample) (*Result, error) {
	gotest.Uncache()
	suite := Suite{Judge: j, Pairs: []golden.Pair{{
		ID: dataset.DeriveID(cmp.Or(s.Question, s.Generated)), Question: s.Question, ExpectedAnswer: s.Expected, Accept: s.Accept, History: s.History,
		Unanswerable: expectsRefusal(s.Question, s.Expected) && len(s.Accept) == 0,
	}}}
	p, err := suite.prepare(suite.settingProblems())
	if err != nil {
		return nil, err
	}
	b := p.NewBatch(ctx, "")
	defer b.Close()
	e := b.NewEvaluation("the answer", givenAnswer(s))
	e.Ask(0)
	return e.Result(Test{}), nil
}

type givenAnswer judge.Sample

func (s givenAnswer) Answer(ctx context.Context, _ rag.Query) (rag.Answer, error) {
	modelcall.ClockOf(ctx).NoteStored()
	answer := rag.Answer{Text: s.Generated}
	for _, text := range s.Contexts {
		answer.Contexts = append(answer.Contexts, strategies.Chunk{Text: text})
	}
	return answer, nil
}
