package evaltest_test

import (
	"context"
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/internal/dev/testkit"
)

// quality is how good one answer is on each of qualityMetrics, from 0 to 1.
type quality [6]float64

var qualityMetrics = [...]evaltest.Metric{
	evaltest.ContextRelevance, evaltest.AnswerSimilarity, evaltest.Faithfulness, "tone", evaltest.HallucinationRate, evaltest.EvidenceRecall,
}

// randomSet is a golden set, with a judge and a system that give each question a chosen quality.
type randomSet struct {
	pairs  []golden.Pair
	step   float64 // of the judge's scores
	broken int     // the question that errors, or -1
}

func evidenceOf(question, piece int) string {
	return fmt.Sprintf("fact %d of topic %d.", piece, question)
}

func newRandomSet(rng *rand.Rand, n int) randomSet {
	s := randomSet{numberedPairs(n), []float64{1, 0.5, 0.01}[rng.IntN(3)], -1}
	for i := range s.pairs {
		p := &s.pairs[i]
		if i == 0 || rng.IntN(3) == 0 {
			p.Tags = []string{"some"}
		}
		if i > 0 && rng.IntN(12) == 0 {
			p.ExpectedAnswer = ""
		}
		for piece := range 4 {
			p.Evidence = append(p.Evidence, golden.Evidence{Text: evidenceOf(i, piece)})
		}
	}
	if n > 2 && rng.IntN(5) == 0 {
		s.broken = n - 1
	}
	return s
}

func (s randomSet) evaluate(t *testing.T, qualities []quality, broken int) *evaltest.Result {
	score := func(q float64) float64 { return math.Round((1+9*q)/s.step) * s.step }
	j := judgeBy(func(i int) judge.Verdict {
		q := qualities[i]
		v := verdictOf(score(q[0]), score(q[1]), score(q[2]), q[4] < 0.5)
		v.Extra = map[string]float64{"tone": score(q[3])}
		return v
	})
	system := evaltest.SystemFunc(func(_ context.Context, question string) (answer string, contexts []string, err error) {
		i := numberOf(question)
		if i == broken {
			return "", nil, errors.New("down")
		}
		for piece := range int(math.Round(4 * qualities[i][5])) {
			contexts = append(contexts, evidenceOf(i, piece))
		}
		return fmt.Sprint(qualities[i]), contexts, nil
	})
	return mustEvaluate(t, evaltest.Suite{Pairs: s.pairs, Judge: j, AllowFailed: 1, Concurrency: 1}, system)
}

// moved returns the qualities with by added to metric m of some of them.
func moved(rng *rand.Rand, qualities []quality, m int, share float64, by func() float64) []quality {
	qualities = slices.Clone(qualities)
	for i, surely := 0, rng.IntN(len(qualities)); i < len(qualities); i++ {
		if i == surely || rng.Float64() < share {
			qualities[i][m] = min(max(qualities[i][m]+by(), 0), 1)
		}
	}
	return qualities
}

// gatesOn returns every kind of gate on metric m, alone and inside those that narrow.
func gatesOn(t *testing.T, rng *rand.Rand, m evaltest.Metric, old *evaltest.Result) []evaltest.Gate {
	mean, _ := old.Score(m)
	limit := evaltest.AtLeast(m, mean*(1-rng.Float64()/5))
	if m == evaltest.HallucinationRate {
		limit = evaltest.AtMost(m, mean+rng.Float64()/5)
	}
	gates := []evaltest.Gate{
		limit, evaltest.AtLeast(evaltest.Overall, 5+3*rng.Float64()), evaltest.NoWarningSigns(), evaltest.MeetsTargets(),
		evaltest.NoWorseThan(old), evaltest.NoRegression(saved(t, old)),
	}
	for _, gate := range gates {
		gates = append(gates, evaltest.Tagged("some", gate), evaltest.EachQuestion(gate))
	}
	return gates
}

func TestWorseAnswersNeverTurnRedToGreen(t *testing.T) {
	testkit.SkipUnderRace(t)
	turnedRed := map[string]int{}
	for seed := range uint64(60) {
		rng := rand.New(rand.NewPCG(seed, 14))
		n, m := 1+rng.IntN(30), int(seed)%len(qualityMetrics)
		if seed%29 == 0 {
			n = 350 // more differences than the test of drift counts exactly
		}
		set, qualities := newRandomSet(rng, n), make([]quality, n)
		for i := range qualities {
			for k := range qualities[i] {
				qualities[i][k] = 1 - math.Pow(rng.Float64(), 3)/2
			}
		}
		gates := gatesOn(t, rng, qualityMetrics[m], set.evaluate(t, qualities, -1))
		qualities = moved(rng, qualities, m, 1, func() float64 { return rng.NormFloat64() / 200 })

		before := make([]error, len(gates))
		for step := range 6 {
			r := set.evaluate(t, qualities, set.broken)
			for i, gate := range gates {
				outcome := gate.Check(t.Context(), r)
				require.False(t, before[i] != nil && outcome.Err == nil, "seed %d, step %d: %s passes, after: %v", seed, step, outcome.Name, before[i])
				if name, _, _ := strings.Cut(outcome.Name, "("); step > 0 && before[i] == nil && outcome.Err != nil {
					turnedRed[name]++
				}
				before[i] = outcome.Err
			}
			if rng.IntN(2) == 0 {
				qualities = moved(rng, qualities, m, rng.Float64(), func() float64 { return -rng.Float64() / 50 })
			} else {
				qualities = moved(rng, qualities, m, 0, func() float64 { return -rng.Float64() })
			}
		}
	}
	assert.Len(t, turnedRed, 8, "each kind of gate must cross its line for this test to show anything: %v", turnedRed)
}

func TestOneLargerFallDoesNotHideADrift(t *testing.T) {
	gate := evaltest.NoWorseThan(judged(t, 400, always(verdictOf(10, 9, 9, false)), "old"))
	for _, first := range []float64{9.99, 6.1} {
		j := judgeBy(func(i int) judge.Verdict {
			if i == 0 {
				return verdictOf(first, 9, 9, false)
			}
			return verdictOf(9.99, 9, 9, false)
		})
		assert.ErrorContains(t, judged(t, 400, j, "new").Check(t.Context(), gate), "drift: context_relevance", first)
	}
}
