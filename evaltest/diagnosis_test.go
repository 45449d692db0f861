package evaltest_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

func TestDiagnosisNamesTheStage(t *testing.T) {
	suite := evaltest.Suite{
		Docs: []strategies.Document{
			{ID: "kiosk", Text: "The kiosk sells tea|and buns at noon."},
			{ID: "news", Text: "Bicycle fare news: the bicycle fare is under review."},
			{ID: "fares", Text: "A fare of two crowns applies."},
			{ID: "dogs", Text: "Dogs travel free."},
		},
		Pairs: []golden.Pair{
			{ID: "cut", Question: "What does the kiosk sell?", Evidence: []golden.Evidence{{Text: "sells tea|and buns"}}},
			{ID: "missed", Question: "What is the bicycle fare?", Evidence: []golden.Evidence{{Text: "two crowns"}}},
			{ID: "retrieved", Question: "Do dogs travel free?", Evidence: []golden.Evidence{{Text: "Dogs travel free."}}},
		},
		Judge: always(verdictOf(9, 0, 2, false)),
	}
	pipeline := suite.Pipeline(strategies.FromSplitter(func(text string) ([]string, error) { return strings.SplitAfter(text, "|"), nil }))
	pipeline.TopK = 1
	r := mustEvaluate(t, suite, pipeline)

	assert.Equal(t, evaltest.EvidenceCut, r.Questions[0].Diagnosis.Stage)
	assert.Equal(t, evaltest.EvidenceMissed, r.Questions[1].Diagnosis.Stage)
	assert.Equal(t, 2, r.Questions[1].Diagnosis.Rank)
	assert.Equal(t, evaltest.EvidenceRetrieved, r.Questions[2].Diagnosis.Stage)
	err := r.Check(t.Context(), evaltest.AtLeast(evaltest.Faithfulness, 7))
	for _, want := range []string{`"sells tea|" ✂ "and buns"`, "at rank 2", "evidence retrieved"} {
		assert.ErrorContains(t, err, want)
	}
}

func TestLostEvidenceIsARegressionWithNoJudge(t *testing.T) {
	suite := evaltest.Suite{Pairs: numberedPairs(21)}
	for i := range suite.Pairs {
		suite.Pairs[i].Evidence = []golden.Evidence{{Text: "context of " + suite.Pairs[i].Question}}
	}
	forgetful := evaltest.SystemFunc(func(ctx context.Context, q string) (string, []string, error) {
		if numberOf(q) == 4 {
			return "answer", nil, nil
		}
		return saying("answer")(ctx, q)
	})
	old := mustEvaluate(t, suite, saying("answer"))
	err := mustEvaluate(t, suite, forgetful).Check(t.Context(), evaltest.NoWorseThan(old))
	assert.ErrorContains(t, err, "evidence_recall fell by 0.5 or more on 1 question")
	assert.ErrorContains(t, err, "[q4]")
}

func publicSuite(t testing.TB, name string, j judge.Judge) evaltest.Suite {
	t.Helper()
	return evaltest.Suite{
		Pairs: golden.Pairs(t, testkit.Data(t, name, "questions.jsonl")),
		Docs:  golden.Docs(t, testkit.Data(t, name, "corpus")),
		Judge: j,
	}
}

var xquadChunkers = map[string]strategies.Chunker{"Recursive500": strategies.Recursive{Size: 500}, "Fixed20": strategies.Fixed{Size: 20}}

func TestWarningSignsOnXQuAD(t *testing.T) {
	suite := publicSuite(t, "xquad-en", judge.Offline{})
	for name, want := range map[string]string{"Recursive500": "", "Fixed20": "below the warning line"} {
		assertOutcome(t, mustEvaluate(t, suite, suite.Pipeline(xquadChunkers[name])).Check(t.Context(), evaltest.NoWarningSigns()), want)
	}
}

func BenchmarkXQuAD(b *testing.B) {
	for name, chunker := range xquadChunkers {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				suite := publicSuite(b, "xquad-en", judge.Offline{})
				mustEvaluate(b, suite, suite.Pipeline(chunker))
			}
		})
	}
}

func TestChunkerRegressionOnChroma(t *testing.T) {
	suite := publicSuite(t, "chroma", nil)
	gate := evaltest.NoRegression(saved(t, mustEvaluate(t, suite, suite.Pipeline(strategies.Recursive{Size: 800}))))
	require.NoError(t, mustEvaluate(t, suite, suite.Pipeline(strategies.Recursive{Size: 800})).Check(t.Context(), gate))
	assert.ErrorContains(t, mustEvaluate(t, suite, suite.Pipeline(strategies.Fixed{Size: 300})).Check(t.Context(), gate), "✂")
}
