package neural

import (
	"context"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/score/entail"
)

// Scorer returns what the fit needs of a judge.
func (j Judge) Scorer() entail.Judge { return j.variant().scorer }

// JudgeWith is Judge on other models.
func (j Judge) JudgeWith(ctx context.Context, entailment, embedding, reranking string, s judge.Sample) (judge.Verdict, error) {
	return newVariant("test", judgeModels{entailment, embedding, reranking}, j.Multilingual).judge(ctx, s)
}
