package evaltest_test

import (
	"cmp"
	"context"
	"flag"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/ragtest/ragtest/evaltest"
	"github.com/ragtest/ragtest/evaltest/judge"
	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/internal/dev/testkit"
	"github.com/ragtest/ragtest/strategies"
)

// world is a judge with noise of sd 1 around each question's true scores,
// whose flags flip 2% of the time. It needs a Concurrency of 1 to be repeatable.
type world struct {
	rng    *rand.Rand
	truth  [][3]float64
	change func(question int, truth *[3]float64) // applies to the answer "new"

	fractional bool // otherwise scores are whole, as an LLM gives them
	shaky      bool // the system varies too: its source moves among the top three, and 1% of answers read as refusals
}

func (*world) ID() string { return "simulated" }

func (w *world) Judge(_ context.Context, s judge.Sample) (judge.Verdict, error) {
	i := numberOf(s.Question)
	scores := w.truth[i]
	if s.Generated == "new" {
		w.change(i, &scores)
	}
	for m := range scores {
		scores[m] = min(max(scores[m]+w.rng.NormFloat64(), 1), 10)
		if !w.fractional {
			scores[m] = math.Round(scores[m])
		}
	}
	return verdictOf(scores[0], scores[1], scores[2], w.rng.Float64() < 0.02), nil
}

// trial rewords every answer, so that no question is excused as unchanged.
func (w *world) trial(t testing.TB, n, samples int) (old, now *evaltest.Result) {
	w.truth = make([][3]float64, n)
	for i := range w.truth {
		for m := range w.truth[i] {
			w.truth[i][m] = 7 + 2*w.rng.Float64()
		}
	}
	w.truth[0][1] = 9
	suite := evaltest.Suite{Pairs: numberedPairs(n), Judge: w, Samples: samples, Concurrency: 1}
	if !w.shaky {
		return mustEvaluate(t, suite, saying("old")), mustEvaluate(t, suite, saying("new"))
	}
	for i := range suite.Pairs {
		suite.Pairs[i].Sources = map[string]int{"right": 1}
	}
	return mustEvaluate(t, suite, w.shakySystem("old")), mustEvaluate(t, suite, w.shakySystem("new"))
}

func (w *world) shakySystem(text string) evaltest.QueryFunc {
	return func(context.Context, rag.Query) (rag.Answer, error) {
		answer := rag.Answer{Text: text, Contexts: []strategies.Chunk{{Doc: "a", Text: "a"}, {Doc: "b", Text: "b"}, {Doc: "c", Text: "c"}}}
		answer.Contexts[w.rng.IntN(3)].Doc = "right"
		if w.rng.Float64() < 0.01 {
			answer.Text = "I don't know."
		}
		return answer, nil
	}
}

func noChange(int, *[3]float64)         {}
func onePointDown(_ int, s *[3]float64) { s[1]-- }
func oneCollapse(i int, s *[3]float64) {
	if i == 0 {
		s[1] = 2
	}
}

var simulatedRuns = flag.Int("runs", 0, "how often to simulate each case; 0 is enough to check the limits")

// docs/regression.md quotes this test's log.
func TestRegressionRuleInSimulation(t *testing.T) {
	testkit.SkipUnderRace(t)
	for _, c := range []struct {
		name             string
		world            world
		n, samples, runs int
		least, most      float64
	}{
		{"no change", world{change: noChange}, 21, 1, 1000, 0, 0.05},
		{"no change, 3 samples", world{change: noChange}, 21, 3, 400, 0, 0.05},
		{"no change, 100 questions", world{change: noChange}, 100, 1, 300, 0, 0.05},
		{"no change, fractional scores", world{change: noChange, fractional: true}, 21, 1, 2500, 0, 0.05},
		{"no change, shaky system", world{change: noChange, shaky: true}, 21, 1, 1000, 0, 0.05},
		{"one point down, shaky system", world{change: onePointDown, shaky: true}, 21, 1, 200, 0.60, 1},
		{"one collapse, shaky system", world{change: oneCollapse, shaky: true}, 21, 1, 200, 0.90, 1},
		{"one point down", world{change: onePointDown}, 21, 1, 400, 0.60, 1},
		{"one point down, 3 samples", world{change: onePointDown}, 21, 3, 200, 0.90, 1},
		{"one point down, 100 questions", world{change: onePointDown}, 100, 1, 100, 0.99, 1},
		{"one point down, fractional scores", world{change: onePointDown, fractional: true}, 21, 1, 200, 0.60, 1},
		{"one collapse", world{change: oneCollapse}, 21, 1, 400, 0.90, 1},
		{"one collapse, 3 samples", world{change: oneCollapse}, 21, 3, 200, 0.90, 1},
		{"one collapse, 100 questions", world{change: oneCollapse}, 100, 1, 100, 0.90, 1},
		{"one collapse, fractional scores", world{change: oneCollapse, fractional: true}, 21, 1, 400, 0.90, 1},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			runs := cmp.Or(*simulatedRuns, c.runs)
			share := failureShare(t, &c.world, c.n, c.samples, runs)
			t.Logf("failed %.1f%% of %d runs", 100*share, runs)
			assert.GreaterOrEqual(t, share, c.least)
			assert.LessOrEqual(t, share, c.most)
		})
	}
}

func failureShare(t *testing.T, w *world, n, samples, runs int) float64 {
	w.rng = rand.New(rand.NewPCG(1, 2))
	failed := 0
	for range runs {
		if old, now := w.trial(t, n, samples); now.Check(t.Context(), evaltest.NoWorseThan(old)) != nil {
			failed++
		}
	}
	return float64(failed) / float64(runs)
}

func BenchmarkRegressionCheck(b *testing.B) {
	w := &world{rng: rand.New(rand.NewPCG(1, 2)), change: onePointDown, fractional: true}
	old, now := w.trial(b, 100, 1)
	for b.Loop() {
		if now.Check(b.Context(), evaltest.NoWorseThan(old)) == nil {
			b.Fatal("the drop was missed")
		}
	}
}

func BenchmarkEachQuestion(b *testing.B) {
	for name, j := range map[string]judge.Judge{"passing": always(goodVerdict), "collapsed": always(verdictOf(1, 1, 1, true))} {
		for _, n := range []int{600, 6000} {
			b.Run(fmt.Sprintf("%s/%d", name, n), func(b *testing.B) {
				gate := evaltest.EachQuestion(evaltest.NoRegression(saved(b, judged(b, n, always(goodVerdict), "old"))))
				for b.Loop() {
					if err := judged(b, n, j, "new").Check(b.Context(), gate); (err == nil) != (name == "passing") {
						b.Fatal("the gate decided wrongly:", err)
					}
				}
			})
		}
	}
}
