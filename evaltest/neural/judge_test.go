package neural_test

import (
	"context"
	"fmt"
	"hash/crc32"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/neural"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/fakehub"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/internal/infer/hub"
	"github.com/ragtest/ragtest/internal/infer/model"
	"github.com/ragtest/ragtest/internal/score/entail"
)

const (
	tinyEntailment = "../../internal/infer/testdata/tiny-deberta-nli"
	answersFile    = "../judge/testdata/answers.jsonl"
)

func sampleOf(c testkit.AnswerCase) judge.Sample {
	return judge.Sample{Question: c.Question, Contexts: c.Contexts, Expected: c.Expected, Generated: c.Generated}
}

// Baselines hang on the ID. If only the scores' checksum changes here, raise entail's rulesVersion.
func TestVersionCoversTheScores(t *testing.T) {
	t.Setenv("RAGTEST_CACHE", "off")
	for want, j := range map[string]neural.Judge{
		"neural/v1-e64b62 scores 6b5a8c93":              {},
		"neural-multilingual/v1-951d80 scores 9de98772": {Multilingual: true},
	} {
		reranker, sum := tinyReranker, crc32.NewIEEE()
		if j.Multilingual {
			reranker = ""
		}
		for _, c := range testkit.AnswerCases(t, answersFile) {
			v, err := j.JudgeWith(t.Context(), tinyEntailment, tinyEmbedder, reranker, sampleOf(c))
			require.NoError(t, err)
			for _, score := range []float64{v.ContextRelevance, v.AnswerSimilarity, v.Faithfulness} {
				assert.True(t, score >= 1 && score <= 10, "%s: %+v", c.ID, v)
			}
			fmt.Fprintln(sum, v.ContextRelevance, v.AnswerSimilarity, v.Faithfulness, v.Hallucination)
		}
		assert.Equal(t, want, fmt.Sprintf("%s scores %08x", j.ID(), sum.Sum32()))
	}
}

func TestAJudgeWithoutItsModelsGivesNoVerdict(t *testing.T) {
	// The word rules alone would pass this answer.
	echo := evaltest.SystemFunc(func(context.Context, string) (string, []string, error) { return passages[0], passages, nil })
	pairs := []golden.Pair{{ID: "a", Question: "How long do refunds take?", ExpectedAnswer: passages[0]}}
	for offline, want := range map[string]error{"1": hub.ErrOffline, "": hub.ErrNotFound} {
		for _, j := range []neural.Judge{{}, {Multilingual: true}} {
			fakehub.Start(t)
			t.Setenv("HF_HUB_OFFLINE", offline)
			_, err := evaltest.Suite{Pairs: pairs, Judge: j}.Evaluate(t.Context(), echo)
			assert.ErrorIs(t, err, want)
		}
	}
}

func TestAModelWithOtherLabelsIsRefused(t *testing.T) {
	t.Setenv("RAGTEST_CACHE", "off")
	_, err := neural.Judge{}.JudgeWith(t.Context(), tinyReranker, tinyEmbedder, tinyReranker, judge.Sample{Contexts: passages, Generated: "It is quick."})
	assert.ErrorIs(t, err, model.ErrWrongKind)
}

func TestALongSampleIsRefusedBeforeAnyDownload(t *testing.T) {
	server := fakehub.Start(t)
	_, err := neural.Judge{}.Judge(t.Context(), judge.Sample{Generated: strings.Repeat("word ", entail.MaxTextBytes)})
	assert.ErrorIs(t, err, entail.ErrTooLong)
	assert.Empty(t, server.Requests())
}

func TestJudgeStopsWithItsContext(t *testing.T) {
	fakehub.Start(t)
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := neural.Judge{}.Judge(ctx, judge.Sample{})
	assert.ErrorIs(t, err, context.Canceled)
}
