package tune_test

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/evaltest/tune"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/base/progress"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

func publicSet(t testing.TB, name string) evaltest.Suite {
	return evaltest.Suite{
		Pairs: golden.Pairs(t, testkit.Data(t, name, "questions.jsonl")),
		Docs:  golden.Docs(t, testkit.Data(t, name, "corpus")),
	}
}

func TestChroma(t *testing.T) {
	suite := publicSet(t, "chroma")
	report := tune.Search{Suite: suite, MaxContextTokens: 1000}.Run(t)

	assert.GreaterOrEqual(t, len(report.Candidates), 200)
	assert.False(t, report.TooFewQuestions)
	assert.Less(t, report.Cheapest.ContextTokens, report.Best.ContextTokens)
	assert.Greater(t, 100*report.Expected, recallOf(t, suite, tune.Candidate{})+2, "the default pipeline's")
}

// recallOf takes the zero candidate for the default pipeline.
func recallOf(t testing.TB, suite evaltest.Suite, c tune.Candidate) float64 {
	t.Helper()
	result, err := suite.Evaluate(t.Context(), &rag.Pipeline{Docs: suite.Docs, Chunker: c.Chunker, Retriever: c.Retriever, TopK: c.TopK})
	require.NoError(t, err)
	recall, _ := result.Score(evaltest.EvidenceRecall)
	return 100 * recall
}

func searchUnder1000(b *testing.B, suite evaltest.Suite) *tune.Report {
	progress.Capture(b)
	report, err := tune.Search{Suite: suite, MaxContextTokens: 1000}.Evaluate(b.Context())
	require.NoError(b, err)
	return report
}

func BenchmarkSearch(b *testing.B) {
	suite := publicSet(b, "chroma")
	for b.Loop() {
		b.ReportMetric(float64(len(searchUnder1000(b, suite).Candidates)), "candidates")
	}
}

// BenchmarkSearchBesideRuns times the search, and then a run of each of its candidates.
func BenchmarkSearchBesideRuns(b *testing.B) {
	suite := publicSet(b, "chroma")
	for b.Loop() {
		start := time.Now()
		report := searchUnder1000(b, suite)
		searching, start := time.Since(start), time.Now()
		for _, c := range report.Candidates {
			require.InDelta(b, 100*c.Score, recallOf(b, suite, c), 1e-6, c.Name)
		}
		b.ReportMetric(searching.Seconds(), "search-s")
		b.ReportMetric(float64(time.Since(start))/float64(searching), "times-faster")
	}
}

// BenchmarkSearchOnUnseen chooses on one half of the questions and scores on the
// other, both ways round. Each iteration draws other halves. Figures are recall in percent.
func BenchmarkSearchOnUnseen(b *testing.B) {
	for _, name := range []string{"chroma", "xquad-de"} {
		b.Run(name, func(b *testing.B) {
			suite, random := publicSet(b, name), rand.New(rand.NewPCG(1, 2))
			sums, n := map[string]float64{}, 0.0
			for b.Loop() {
				random.Shuffle(len(suite.Pairs), func(i, j int) { suite.Pairs[i], suite.Pairs[j] = suite.Pairs[j], suite.Pairs[i] })
				halves := slices.Collect(slices.Chunk(suite.Pairs, (len(suite.Pairs)+1)/2))
				for i := range halves {
					seen, unseen := evaltest.Suite{Docs: suite.Docs, Pairs: halves[i]}, evaltest.Suite{Docs: suite.Docs, Pairs: halves[1-i]}
					report := searchUnder1000(b, seen)
					sums["best-seen"] += 100 * report.Best.Score
					sums["expected"] += 100 * report.Expected
					sums["best-unseen"] += recallOf(b, unseen, report.Best)
					sums["cheapest-unseen"] += recallOf(b, unseen, report.Cheapest)
					sums["default-unseen"] += recallOf(b, unseen, tune.Candidate{})
					n++
				}
			}
			for unit, sum := range sums {
				b.ReportMetric(sum/n, unit)
			}
		})
	}
}
