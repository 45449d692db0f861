package metric

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestEveryRowIsComplete(t *testing.T) {
	for i, d := range table {
		assert.Equal(t, i, d.Name.position(), "%s is in the table twice", d.Name)
		assert.NotContains(t, []string{string(d.Name), d.Title, d.Short}, "", d.Name)
		assert.Less(t, d.Min, d.Max, d.Name)
		if l := d.Limits; l != nil {
			assert.True(t, d.Name.OnScale(l.Target) && d.Name.OnScale(l.Warning), d.Name)
			assert.Positive(t, d.Name.Gain(l.Warning, l.Target), "%s: the target must be better than the warning line", d.Name)
		}
	}
}

// A metric that joined either list would fail users' baselines or their gates.
func TestOnlyTheFirstReleasesMetricsAreDemanded(t *testing.T) {
	judged := []Name{ContextRelevance, AnswerSimilarity, Faithfulness, HallucinationRate}
	assert.Equal(t, judged, WithLimits())
	required := slices.DeleteFunc(All(), func(n Name) bool { return n.Def().Baseline != Required })
	assert.Equal(t, append(judged, EvidenceRecall), required)
}

func TestCriteriaSortAfterTheTable(t *testing.T) {
	assert.Equal(t, []Name{Faithfulness, EvidenceIoU, "brevity", Scorer("links"), "tone"},
		Sorted(Scores{"tone": 1, EvidenceIoU: 1, "brevity": 1, Scorer("links"): 1, Faithfulness: 1}))
}

func TestOwnMetricsKeepTheirScale(t *testing.T) {
	own := Own{"mrr": Criterion("mrr"), "links": Scorer("links")}
	scores := ViewOf(map[string]float64{"mrr": 8, "links": 0.5, "tone": 7, "ndcg": 0.5}, own)
	for m, score := range scores.All() {
		assert.True(t, m.OnScale(score), m)
		assert.Equal(t, score, scores.Of(m), m)
		assert.Equal(t, m, own.Name(m.String()))
	}
	_, builtIn := scores.Lookup(MRR)
	assert.False(t, builtIn)
}
