package choice

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/internal/base/stats"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

const trials = 500

// simulate has each system get a question right with its own chance. On the
// share alike of the questions they all have the same luck, as settings of one
// pipeline do. It returns the systems' standings.
func simulate(rng *rand.Rand, chances []float64, questions int, alike float64) (standings []Standing) {
	best := 0
	scores := make([][]float64, len(chances))
	for range questions {
		luck, shared := rng.Float64(), rng.Float64() < alike
		for s, chance := range chances {
			if !shared {
				luck = rng.Float64()
			}
			score := 0.0
			if luck < chance {
				score = 1
			}
			scores[s] = append(scores[s], score)
		}
	}
	for s := range scores {
		if stats.Mean(scores[s]) > stats.Mean(scores[best])+rounding {
			best = s
		}
	}
	var gains [][]float64
	for _, own := range slices.Delete(slices.Clone(scores), best, best+1) {
		for q := range own {
			own[q] -= scores[best][q]
		}
		gains = append(gains, own)
	}
	for _, gap := range Gaps(gains, 1) {
		standings = append(standings, gap.Standing)
	}
	return slices.Insert(standings, best, Best)
}

// rate is how often the last system gets a standing.
func rate(want Standing, chances []float64, questions int, alike float64) float64 {
	rng, last := rand.New(rand.NewPCG(uint64(len(chances)), uint64(questions))), chances[len(chances)-1]
	hits, total := 0, 0
	for range trials {
		standings := simulate(rng, chances, questions, alike)
		for s, standing := range standings {
			if chances[s] == last { // its like count too, for precision
				if total++; standing == want {
					hits++
				}
			}
		}
	}
	return float64(hits) / float64(total)
}

func TestErrorRates(t *testing.T) {
	testkit.SkipUnderRace(t)
	for _, alike := range []float64{0, 0.7} {
		for _, questions := range []int{10, 21, 100, 300} {
			for _, systems := range []int{2, 5, 54} {
				equal := rate(Worse, repeated(systems, 0.8), questions, alike)
				behind := rate(AboutAsGood, append(repeated(systems-1, 0.8), 0.74), questions, alike)
				t.Logf("alike %.1f, %3d questions, %2d systems: an equal one called worse %4.1f%%, one 0.06 behind called about as good %3.1f%%",
					alike, questions, systems, 100*equal, 100*behind)
				assert.Less(t, equal, 0.03)
				assert.Less(t, behind, 0.025)
			}
		}
	}
}

func TestPower(t *testing.T) {
	testkit.SkipUnderRace(t)
	for questions, least := range map[int]float64{10: 0.7, 21: 0.98} {
		found := rate(Worse, append(repeated(53, 0.96), 0.32), questions, 0)
		t.Logf("%d questions, 54 systems: a true 0.32 against 0.96 called worse %.1f%%", questions, 100*found)
		assert.Greater(t, found, least)
	}
	found := rate(AboutAsGood, []float64{0.8, 0.8}, 400, 0.7) * 2 // one of the two is the best
	t.Logf("400 questions, 2 systems: an equal one called about as good %.1f%%", 100*found)
	assert.Greater(t, found, 0.7)
}
