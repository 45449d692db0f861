package report

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/metric"
	"github.com/ragtest/ragtest/internal/eval/run"
)

func resultOf(scores ...metric.Scores) *run.Result {
	r := &run.Result{Facts: &run.Facts{}}
	for i, s := range scores {
		r.Questions = append(r.Questions, &run.Question{Pair: golden.Pair{ID: grouped(i)}, Scores: s, Latency: time.Duration(i+1) * time.Second})
	}
	return r
}

func TestAReplayHasNoLatency(t *testing.T) {
	r := resultOf(nil, nil, nil)
	assert.Equal(t, Latency{Median: 2, P95: 3}, systemOf(r, Gating{}).Latency)
	r.Questions[0].Replayed = true
	s := systemOf(r, Gating{})
	assert.Zero(t, s.Latency)
	assert.Equal(t, []float64{0, 2}, []float64{s.Answers[0].Latency, s.Answers[1].Latency})
}

func TestAMetricIsHiddenUnlessItMattersOrAGateLimitsIt(t *testing.T) {
	r := resultOf(metric.Scores{metric.NDCG: 1, metric.HitRate: 1, metric.MRR: 1, metric.Criterion("phrase_match"): 7})
	gating := map[*run.Result]Gating{r: {Gates: []Gate{{Limits: []string{"mrr"}}}}}
	assert.Equal(t, []Metric{
		{Key: "ndcg", Label: "nDCG", Max: 1, Part: "retrieval"},
		{Key: "hit_rate", Label: "Hit rate", Max: 1, Part: "retrieval", Hidden: true},
		{Key: "mrr", Label: "MRR", Max: 1, Part: "retrieval"},
		{Key: "phrase_match", Label: "phrase_match", Max: 10, Part: "answer"},
	}, New([]*run.Result{r}, gating, false, nil).Metrics)
}
