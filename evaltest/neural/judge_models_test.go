//go:build models

package neural_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/neural"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

func TestRealJudgeReadsAnswersAsBotsWriteThem(t *testing.T) {
	for _, c := range testkit.AnswerCases(t, answersFile) {
		t.Run(c.ID, func(t *testing.T) {
			t.Parallel()
			v, err := neural.Judge{}.Judge(t.Context(), sampleOf(c))
			require.NoError(t, err)
			c.Check(t, v.Hallucination, v.AnswerSimilarity, v.ContextRelevance, v.Reasoning)
		})
	}
}

func TestRealMultilingualJudgeReadsAcrossLanguages(t *testing.T) {
	contexts := []string{"The museum is closed on Mondays. Children under 12 enter for free.", "Dogs are not allowed in the building. The café is on the top floor."}
	for _, c := range []struct{ question, expected, right, wrong string }{
		{"Darf ich meinen Hund mitbringen?", "Nein, Hunde sind verboten.", "Hunde dürfen nicht in das Gebäude.", "Hunde sind im Gebäude willkommen."},
		{"¿Qué día cierra el museo?", "Los lunes.", "El museo cierra los lunes.", "El museo cierra los viernes."},
		{"Qui entre gratuitement ?", "Les moins de 12 ans.", "L'entrée est gratuite pour les enfants de moins de 12 ans.", "L'entrée est gratuite pour les enfants de moins de 16 ans."},
		{"咖啡馆在哪里？", "顶楼。", "咖啡馆在顶楼。", "咖啡馆在地下室。"},
	} {
		t.Run(c.question, func(t *testing.T) {
			t.Parallel()
			for generated, isRight := range map[string]bool{c.right: true, c.wrong: false} {
				v, err := neural.Judge{Multilingual: true}.Judge(t.Context(), judge.Sample{Question: c.question, Contexts: contexts, Expected: c.expected, Generated: generated})
				require.NoError(t, err)
				assert.Equal(t, !isRight, v.Hallucination, "%s: %+v", generated, v)
				assert.Equal(t, isRight, v.Faithfulness >= 7, "%s: %+v", generated, v)
				assert.Equal(t, isRight, v.AnswerSimilarity >= 6, "%s: %+v", generated, v)
				assert.GreaterOrEqual(t, v.ContextRelevance, 6.0, "%s: %+v", generated, v)
			}
		})
	}
}
