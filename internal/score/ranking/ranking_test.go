package ranking_test

import (
	"encoding/json"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/internal/score/ranking"
)

var fixture = flag.String("fixture", "testdata/trec_eval.json", "what .ci/ranking/fixtures.py printed")

func TestAgainstTrecEval(t *testing.T) {
	data, err := os.ReadFile(*fixture)
	require.NoError(t, err)
	var cases []struct {
		Retrieved string
		Grades    map[string]int
		ranking.Scores
	}
	require.NoError(t, json.Unmarshal(data, &cases))
	require.NotEmpty(t, cases)
	var largest float64
	for _, want := range cases {
		got := ranking.OfDocuments(strings.Fields(want.Retrieved), want.Grades)
		largest = max(largest, math.Abs(got.Hit-want.Hit), math.Abs(got.MRR-want.MRR), math.Abs(got.NDCG-want.NDCG))
		require.Less(t, largest, 1e-12, "got %+v, want %+v", got, want)
	}
	t.Logf("%d rankings, largest difference %g", len(cases), largest)
}

func TestNothingScoresZero(t *testing.T) {
	assert.Zero(t, ranking.OfDocuments(nil, map[string]int{"a": 1}))
	assert.Zero(t, ranking.OfDocuments([]string{"a"}, nil))
	assert.Zero(t, ranking.OfQuotes(nil))
}

func TestOfQuotes(t *testing.T) {
	second, third := 1/math.Log2(3), 0.5 // the discounts at those ranks
	for _, tc := range []struct {
		name           string
		ranks          []int
		hit, mrr, ndcg float64
	}{
		{"the first chunk holds all", []int{1, 1, 1}, 1, 1, 1},
		{"one chunk each", []int{2, 1}, 1, 1, 1},
		{"a later chunk holds all", []int{3, 3}, 1, 1.0 / 3, third},
		{"each missed quote wants a chunk", []int{1, 1, 0, 0}, 1, 1, 1 / (1 + second + third)},
		{"past the cut", []int{11}, 1, 0, 0},
		{"one of two past the cut", []int{11, 1}, 1, 1, 1 / (1 + second)},
		{"all missed", []int{0, 0}, 0, 0, 0},
	} {
		got := ranking.OfQuotes(tc.ranks)
		assert.InDeltaSlice(t, []float64{tc.hit, tc.mrr, tc.ndcg}, []float64{got.Hit, got.MRR, got.NDCG}, 1e-12, tc.name)
	}
}

func TestProperties(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 500 {
		var retrieved []string
		grades := map[string]int{}
		for i := range 2 + random.IntN(25) {
			retrieved = append(retrieved, fmt.Sprint(i))
			grades[fmt.Sprint(i)] = []int{-1, 0, 0, 0, 1, 2, math.MaxInt}[random.IntN(7)]
		}
		s := ranking.OfDocuments(retrieved, grades)
		require.True(t, 0 <= min(s.MRR, s.NDCG) && max(s.MRR, s.NDCG) <= s.Hit && s.Hit <= 1, "%+v", s)

		i := 1 + random.IntN(len(retrieved)-1)
		require.Equal(t, s, ranking.OfDocuments(slices.Concat(retrieved[:i], retrieved), grades), "repeats change nothing")

		if grades[retrieved[i]] > grades[retrieved[i-1]] {
			retrieved[i-1], retrieved[i] = retrieved[i], retrieved[i-1]
			require.GreaterOrEqual(t, ranking.OfDocuments(retrieved, grades).NDCG, s.NDCG-1e-15, "a better document moved up")
		}
		slices.SortFunc(retrieved, func(a, b string) int { return max(grades[b], 0) - max(grades[a], 0) })
		require.Equal(t, ranking.Scores{Hit: s.Hit, MRR: s.Hit, NDCG: s.Hit}, ranking.OfDocuments(retrieved, grades), "the ideal order")
	}
}
