package evaltest_test

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
)

// scoring gives question i the score f(i) on every metric.
func scoring(f func(i int) float64) *evaltest.Result {
	r := &evaltest.Result{JudgeID: "fake", Usage: evaltest.Usage{Calls: 2, Replayed: 8, InputTokens: 900, OutputTokens: 50, CostUSD: 0.001}}
	for i := range 10 {
		r.Questions = append(r.Questions, evaltest.QuestionResult{
			Pair:      golden.Pair{ID: fmt.Sprint(i), Question: "?", ExpectedAnswer: "!"},
			Verdicts:  []judge.Verdict{{ContextRelevance: f(i), AnswerSimilarity: f(i), Faithfulness: f(i), Clamped: f(i) == 1}},
			Diagnosis: evaltest.Diagnosis{Stage: []evaltest.Stage{evaltest.EvidenceCut, evaltest.EvidenceMissed, evaltest.EvidenceRetrieved}[i%3]},
		})
	}
	return r
}

func TestScoreboard(t *testing.T) {
	assert.Equal(t, `10 questions, judge fake

#  system  relevance         similarity        faithfulness      hallucination       overall
1  best    9.00 (9.0-9.0) ✓  9.00 (9.0-9.0) ✓  9.00 (9.0-9.0) ✓  0.00 (0.00-0.28) ✓  9.00 (9.0-9.0)
2  close   8.50 (7.4-9.6) ✓  8.50 (7.4-9.6) ✓  8.50 (7.4-9.6)    0.00 (0.00-0.28) ✓  8.50 (7.4-9.6)
3  bad     1.50 (1.1-1.9) !  1.50 (1.1-1.9) !  1.50 (1.1-1.9) !  0.00 (0.00-0.28) ✓  1.50 (1.1-1.9)
✓ meets its target; ! warning sign; in brackets: 95% interval

Best by overall: best, though more questions could change that.
Too few questions to tell (up to 3.28 behind): close.
Worse: bad.
bad: 10 bad questions; evidence: 4 cut by a chunk boundary, 3 not retrieved, 3 retrieved but answered badly
bad: warning: 5 verdicts had scores clamped to 1..10; the model may be using another scale
Model use: 6 calls, 24 replayed, 2700 tokens in and 150 out, $0.0030`, evaltest.Results{
		"bad":   scoring(func(i int) float64 { return float64(1 + i%2) }),
		"best":  scoring(func(int) float64 { return 9 }),
		"close": scoring(func(i int) float64 { return float64(7 + 3*(i%2)) }),
	}.String())
}
