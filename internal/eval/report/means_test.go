package report

import (
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

// headings has a line for each table of the ranking.
func headings(r *Report) (lines []string) {
	for _, table := range r.meansTables() {
		var labels []string
		for _, c := range table.columns {
			labels = append(labels, c.label)
		}
		lines = append(lines, table.title+": "+strings.Join(labels, ", "))
	}
	return lines
}

func TestTheRankingIsSplitRatherThanWidened(t *testing.T) {
	tokens := Metric{Label: "tokens", Part: "retrieval", Count: true}
	r := &Report{Metrics: []Metric{{Label: "nDCG", Part: "retrieval"}, {Label: "faith"}, {Label: "MRR", Part: "retrieval", Hidden: true}, tokens}}
	for i := range 11 {
		r.Metrics = append(r.Metrics, Metric{Label: fmt.Sprint(i), Part: "answer"})
	}
	assert.Equal(t, []string{"Retrieval: nDCG, tokens", "Quality: faith", "Answers: 0, 1, 2", "Answers: 3, 4, 5, 6", "Answers: 7, 8, 9, 10"}, headings(r))

	r = &Report{Metrics: []Metric{tokens}, Systems: []System{{Latency: Latency{0.01, 0.099}}}}
	assert.Equal(t, []string{"Running: tokens"}, headings(r))
	r.Systems = append(r.Systems, System{Latency: Latency{0.01, 0.1}, Answers: []Answer{{Error: "broken"}}}, System{Name: "replayed"})
	assert.Equal(t, []string{"Running: tokens, Median latency, p95 latency, Errors"}, headings(r))
	assert.Contains(t, r.markdownRanking(), "| replayed | – | – | – | 0 |")
}

func TestAHiddenMetricShowsWhereItMoved(t *testing.T) {
	r := sample(t)
	r.Metrics[2].Hidden = true
	assert.NotContains(t, r.markdownRanking()+string(r.plots()), "Hallucination")
	assert.Contains(t, r.markdownChanges(r.comparisons()[0]), "| Hallucination rate | 0.000 | 0.500 |")
	assert.Equal(t, "faithfulness", r.drops(r.comparisons()[0])[0].metric.Key, "though it fell less")

	r.Systems[1].Answers[0].Scores["faithfulness"] = 10
	assert.Equal(t, "hallucination_rate", r.drops(r.comparisons()[0])[0].metric.Key)
}

func TestACountsAxisComesFromItsMeans(t *testing.T) {
	m := Metric{Key: "tokens", Max: 1e6, Count: true}
	for mean, want := range map[float64]float64{0: 5, 3: 5, 26: 30, 334: 350, 626: 1000, 12_345: 15_000} {
		r := &Report{Systems: []System{{Scores: map[string]Score{"tokens": {Mean: mean}}}}}
		assert.InDelta(t, want, r.axisEnd(m), 0, mean)
	}
}
