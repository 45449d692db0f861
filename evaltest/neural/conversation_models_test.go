//go:build models

package neural_test

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/neural"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/score/labelled"
	"github.com/ragtest/ragtest/internal/score/offline"
	"github.com/ragtest/ragtest/internal/score/sample"
)

func forBothJudges(t *testing.T, test func(t *testing.T, verdict func(judge.Sample) judge.Verdict)) {
	for name, j := range map[string]neural.Judge{"english": {}, "multilingual": {Multilingual: true}} {
		t.Run(name, func(t *testing.T) {
			test(t, func(s judge.Sample) judge.Verdict {
				v, err := j.Judge(t.Context(), s)
				require.NoError(t, err)
				return v
			})
		})
	}
}

func TestRealJudgesGoByTheClosestRightAnswer(t *testing.T) {
	forBothJudges(t, func(t *testing.T, verdict func(judge.Sample) judge.Verdict) {
		s := judge.Sample{
			Question: "How can I get my money back?", Contexts: []string{"For a refund, telephone our support team. Vouchers are sold online."},
			Expected: "Fill in the form.", Accept: []string{"Visit a shop.", "Send a letter.", "The", "Use the app.", "Ask the driver.", "Write an email.", "Telephone the support team."},
		}
		for generated, isRight := range map[string]bool{"Give support a call.": true, "Ask for a cheque at the bank.": false, "You cannot telephone the support team.": false} {
			s.Generated = generated
			v := verdict(s)
			alone := s
			if alone.Accept = nil; isRight {
				alone.Expected = s.Accept[len(s.Accept)-1]
			}
			assert.Equal(t, verdict(alone).AnswerSimilarity, v.AnswerSimilarity, "%s: %+v", generated, v)
			assert.Equal(t, !isRight, v.Hallucination, "%s: %+v", generated, v)
			assert.GreaterOrEqual(t, v.ContextRelevance, 6.0, "%s: %+v", generated, v)
		}
	})
}

// TestFollowUps prints the figures in docs/choosing-a-judge.md.
func TestFollowUps(t *testing.T) {
	for _, name := range []string{"dialogues.txt", "dialogues_unseen.txt", "conversations"} {
		t.Run(name, func(t *testing.T) {
			items := followUps(t, name)
			forBothJudges(t, func(t *testing.T, verdict func(judge.Sample) judge.Verdict) {
				grade := func(s sample.Sample) (float64, bool) {
					v := verdict(judge.Sample(s))
					return v.ContextRelevance, v.Hallucination
				}
				var before, after labelled.Tally
				for _, expected := range []bool{true, false} {
					before, after = labelled.Try(items, expected, false, grade), labelled.Try(items, expected, true, grade)
					t.Logf("with expected answers: %v\nwithout history %+v\nwith history    %+v", expected, before, after)
				}
				assert.Greater(t, after.AUROC, before.AUROC)
			})
		})
	}
}

func followUps(t *testing.T, name string) []labelled.Item {
	if name != "conversations" {
		items, err := labelled.Read("../../internal/score/offline/testdata/" + name)
		require.NoError(t, err)
		return items
	}
	items, err := labelled.Conversations(t.Context(), testkit.Data(t, name))
	require.NoError(t, err)
	// History does not move the others' relevance.
	return slices.DeleteFunc(items, func(item labelled.Item) bool { return offline.Mean(item.Sample()).Topic == "" })
}
