//go:build realserver

package realserver_test

import (
	"bytes"
	"crypto/sha256"
	"flag"
	"fmt"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/calibrate"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

var perClass = flag.Int("per-class", 5, "good samples, and as many bad ones, to draw from each labelled set")

// TestLabelledSets measures the local model as a judge. It reports whatever the
// model scores, and asserts no floor.
func TestLabelledSets(t *testing.T) {
	llm := judge.LLM{API: evaltest.OpenAI(t), Model: *chatModel}
	for _, row := range []struct {
		metric string
		sets   []string
	}{
		{calibrate.AnswerSimilarity, []string{"nq301", "evouna_nq"}},
		{calibrate.ContextRelevance, []string{"clapnq", "noveleval"}},
		{calibrate.Faithfulness, []string{"ragtruth_qa", "mtrag"}},
	} {
		var samples []calibrate.Sample
		for _, set := range row.sets {
			samples = append(samples, draw(calibrate.Samples(t, testkit.Data(t, "labelled", set+".jsonl")), row.metric)...)
		}
		report, err := calibrate.Suite{Judge: llm, Samples: samples, Concurrency: 4}.Evaluate(t.Context())
		require.NoError(t, err)
		failed := 0
		for _, r := range report.Results {
			if r.Err != nil {
				failed++
				t.Logf("%s: %v", r.Sample.ID, r.Err)
			}
		}
		require.Less(t, failed, len(samples), "no sample was judged")
		for _, m := range report.Metrics {
			fmt.Fprintf(t.Output(), "%s on %v: %d good, %d bad, %d without a verdict, AUROC %v, balanced accuracy %v\n",
				m.Metric, row.sets, m.Good, m.Bad, failed, m.AUROC, m.BalancedAccuracy)
		}
	}
}

// draw takes as many good samples as bad ones, in the order of a seeded hash,
// so that a larger draw holds every smaller one and reuses its recordings.
func draw(all []calibrate.Sample, metric string) []calibrate.Sample {
	const seed = "1"
	slices.SortFunc(all, func(a, b calibrate.Sample) int {
		x, y := sha256.Sum256([]byte(seed+a.ID)), sha256.Sum256([]byte(seed+b.ID))
		return bytes.Compare(x[:], y[:])
	})
	taken := map[bool]int{}
	return slices.DeleteFunc(all, func(s calibrate.Sample) bool {
		good := s.Scores[metric] >= 5.5
		taken[good]++
		return taken[good] > *perClass
	})
}
