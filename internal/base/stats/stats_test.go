package stats_test

import (
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/base/stats"
)

func TestMeanIntervalAgreesWithTables(t *testing.T) {
	for n, want := range map[int]float64{2: 12.7062, 5: 2.7764, 10: 2.2622, 11: 2.2281, 21: 2.0860, 101: 1.9840, 1001: 1.9623} {
		xs := make([]float64, n)
		xs[0] = float64(n) // a mean and a standard error of 1
		lo, hi := stats.MeanInterval(xs)
		assert.InDeltaSlice(t, []float64{1 - want, 1 + want}, []float64{lo, hi}, 1e-4, "n=%d", n)
	}
	lo, hi := stats.MeanInterval([]float64{0.8, 0.8, 0.8})
	assert.Equal(t, []float64{0.8, 0.8}, []float64{lo, hi})
}

func TestWilson(t *testing.T) {
	for counts, want := range map[[2]int][]float64{{0, 10}: {0, 0.2775}, {10, 10}: {0.7225, 1}, {5, 10}: {0.2366, 0.7634}, {1, 20}: {0.0089, 0.2361}} {
		lo, hi := stats.Wilson(counts[0], counts[1])
		assert.InDeltaSlice(t, want, []float64{lo, hi}, 1e-4, "%v", counts)
		assert.True(t, lo >= 0 && hi <= 1)
	}
}

func TestAUROCCountsPairs(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 100 {
		scores, good := []float64{1, 2}, []bool{true, false}
		for range random.IntN(20) {
			scores, good = append(scores, float64(random.IntN(5))), append(good, random.IntN(2) == 0)
		}
		var wins, pairs float64
		for i := range scores {
			for j := range scores {
				if !good[i] || good[j] {
					continue
				}
				if pairs++; scores[i] > scores[j] {
					wins++
				} else if scores[i] == scores[j] {
					wins += 0.5
				}
			}
		}
		assert.InDelta(t, wins/pairs, stats.AUROC(scores, good), 1e-12)
	}
}

func TestSpearman(t *testing.T) {
	assert.Equal(t, 1.0, stats.Spearman([]float64{1, 2, 3}, []float64{1, 10, 1000}))
	assert.Equal(t, -1.0, stats.Spearman([]float64{1, 2, 3}, []float64{3, 2, 1}))
	assert.InDelta(t, 2/math.Sqrt(5), stats.Spearman([]float64{1, 2, 3, 4}, []float64{0, 0, 1, 1}), 1e-12)
}

func TestWhatTheDataCannotGiveIsNaN(t *testing.T) {
	mean, _ := stats.MeanInterval([]float64{1})
	rate, _ := stats.Wilson(0, 0)
	oneGroup, _ := stats.Bootstrap([]string{"a", "a"}, func([]int) float64 { return 1 })
	undefined, _ := stats.Bootstrap([]string{"a", "b"}, func([]int) float64 { return math.NaN() })
	for i, v := range []float64{
		mean, rate, oneGroup, undefined,
		stats.AUROC([]float64{1, 2}, []bool{true, true}), stats.AUROC([]float64{math.NaN(), 2}, []bool{false, true}),
		stats.BalancedAccuracy([]bool{true}, []bool{true}),
		stats.Spearman([]float64{1, 1}, []float64{1, 2}), stats.Spearman(nil, nil),
	} {
		assert.True(t, math.IsNaN(v), "case %d is %v", i, v)
	}
}

func TestBootstrapDrawsWholeGroups(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var values, xs []float64
	var groups []string
	for g := range 100 {
		values = append(values, random.NormFloat64())
		for range 4 {
			xs, groups = append(xs, values[g]), append(groups, fmt.Sprint(g))
		}
	}
	lo, hi := stats.Bootstrap(groups, func(items []int) (mean float64) {
		for _, x := range stats.Pick(xs, items) {
			mean += x / float64(len(items))
		}
		return mean
	})
	wantLo, wantHi := stats.MeanInterval(values) // drawing single items would halve it
	assert.InDeltaSlice(t, []float64{wantLo, wantHi}, []float64{lo, hi}, 0.03)
}
