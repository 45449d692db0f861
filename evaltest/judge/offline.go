package judge

import (
	"context"

	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/score/offline"
	"github.com/ragtest/ragtest/internal/score/sample"
)

// Offline is a deterministic judge that needs no model, key or network.
//
// It checks the answer claim by claim against the contexts, and flags a changed
// number, date or name, a flipped negation, a fact given to the wrong subject
// and an added claim. Citations, courtesies and refusals are no claims, and a
// table is read with its headers. It reads English, German and Chinese. It
// compares words, not meanings: docs/choosing-a-judge.md says how often it agrees
// with people, and what it cannot see.
//
// AnswerSimilarity is not measured without an expected or accepted answer, nor
// ContextRelevance if there is no question either.
type Offline struct {
	_ [0]func()
}

// ID names the judge, the version of its rules and a checksum of its constants.
func (Offline) ID() string { return "offline/" + offline.Version() }

// Judge scores one sample. It fails only on a turn of an unknown role, or if ctx is done.
func (Offline) Judge(ctx context.Context, s Sample) (Verdict, error) {
	if err := ctx.Err(); err != nil {
		return Verdict{}, err
	}
	tidy, err := sample.Tidy(ctx, sample.Sample(s))
	if err != nil {
		return Verdict{}, err
	}
	scores, reason := offline.Fitted().Grade(offline.Examine(tidy))
	return Verdict{
		ContextRelevance: scores[metric.ContextRelevance],
		AnswerSimilarity: scores[metric.AnswerSimilarity],
		Faithfulness:     scores[metric.Faithfulness],
		Hallucination:    scores[metric.HallucinationRate] == 1,
		Reasoning:        reason,
	}, nil
}
