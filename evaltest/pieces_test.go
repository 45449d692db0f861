package evaltest_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

func TestEvidenceInPiecesIsRetrievedAndSaysSo(t *testing.T) {
	const left, right = "The kiosk on the north pier sells", "tea and cinnamon buns until noon."
	suite := evaltest.Suite{Pairs: numberedPairs(5), Judge: allBut(4, verdictOf(9, 2, 9, false))}
	for i := range suite.Pairs {
		suite.Pairs[i].Evidence = []golden.Evidence{{Text: left + " " + right}}
	}
	r := mustEvaluate(t, suite, evaltest.SystemFunc(func(_ context.Context, question string) (string, []string, error) {
		if numberOf(question) == 0 {
			return "Tea.", []string{left + " " + right}, nil
		}
		return "Tea.", []string{right, left}, nil
	}))

	for _, q := range r.Questions {
		assert.Equal(t, evaltest.EvidenceRetrieved, q.Diagnosis.Stage)
	}
	assert.Contains(t, evaltest.Results{"mine": r}.String(), "4 bad questions; evidence: 3 arrived in pieces, 1 retrieved but answered badly", "the good answer is not counted")
	require.NoError(t, r.Check(t.Context(), evaltest.AtLeast(evaltest.EvidenceRecall, 1)))

	gate := evaltest.AtLeast(evaltest.AnswerSimilarity, 8)
	assert.ErrorContains(t, r.Check(t.Context(), gate), `arrived in pieces, so try larger chunks or more overlap: "`+left+`" ✂ "`+right+`"`)

	r.Questions[1].Diagnosis = evaltest.Diagnosis{Stage: evaltest.EvidenceMissed}
	assert.ErrorContains(t, r.Check(t.Context(), gate), "1 not retrieved, 2 arrived in pieces", "gates read a result as it stands")
}

func TestAnUnbrokenAnswerDoesNotDisplaceLostEvidence(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(12), Judge: always(goodVerdict)}
	for i := range suite.Pairs {
		suite.Pairs[i].Evidence = []golden.Evidence{{Text: "context of " + suite.Pairs[i].Question}}
	}
	old := mustEvaluate(t, suite, saying("old"))
	suite.Judge = judgeBy(func(i int) judge.Verdict { return verdictOf(9, 7+float64(i)/10, 9, false) })
	now := mustEvaluate(t, suite, evaltest.SystemFunc(func(ctx context.Context, question string) (string, []string, error) {
		if numberOf(question) < 3 {
			return "new", nil, nil
		}
		return saying("new")(ctx, question)
	}))
	assert.Regexp(t, `(?s)\[q0\].*\[q1\].*\[q2\]`, now.Check(t.Context(), evaltest.NoWorseThan(old)))
}
