package report

import (
	"fmt"
	"math"
	"math/rand/v2"
	"regexp"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

var (
	calloutPattern = regexp.MustCompile(`<rect rx="6" x="([\d.]+)" y="([\d.]+)" width="([\d.]+)" height="([\d.]+)"`)
	dotPattern     = regexp.MustCompile(`<circle class="\w+" cx="([^"]+)" cy="([^"]+)"`)
)

func number(t *testing.T, s string) float64 {
	v, err := strconv.ParseFloat(s, 64)
	require.NoError(t, err)
	return v
}

func TestEveryChoiceIsLabelledAndEveryPointInView(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for name, place := range map[string]func(i int) (score, tokens float64){
		"equal points":     func(int) (float64, float64) { return 1, 500 },
		"nothing found":    func(int) (float64, float64) { return 0, 0 },
		"all over":         func(int) (float64, float64) { return rng.Float64(), 1000 * rng.Float64() },
		"a whole corpus":   func(i int) (float64, float64) { return 1 - float64(i)/100, 1e6 / (1 + 500*float64(i)) },
		"one without text": func(i int) (float64, float64) { return 0.5, float64(i * i * i * i) },
		"less than one":    func(i int) (float64, float64) { return 0.001 * float64(i), 0.3 },
	} {
		for _, n := range []int{1, 3, 40} {
			s := scatter{metric: Metric{Max: 1}, budget: float64(1000 * (n % 2))}
			for i := range n {
				p := point{name: fmt.Sprint("a rather long name for the setting with the number ", i), class: "kind0"}
				if p.score, p.tokens = place(i); i < 3 {
					p.role = cheapestWords
				}
				s.points = append(s.points, p)
			}
			for _, l := range []layout{wide, narrow} {
				svg, about := string(s.draw(l, s.frontier())), fmt.Sprint(name, ", ", n, " points, ", l.class)
				assert.NotRegexp(t, "NaN|Inf", svg, about)
				view := box{width: l.width, height: l.height}
				for _, m := range dotPattern.FindAllStringSubmatch(svg, -1) {
					assert.True(t, view.holds(xy{number(t, m[1]), number(t, m[2])}), "%s: %s", about, m[0])
				}
				var boxes []box
				for _, m := range calloutPattern.FindAllStringSubmatch(svg, -1) {
					b := box{xy{number(t, m[1]), number(t, m[2])}, number(t, m[3]), number(t, m[4])}
					for _, other := range boxes {
						assert.False(t, b.overlaps(other), about)
					}
					boxes = append(boxes, b)
				}
				assert.Len(t, boxes, min(n, 3), about)
			}
		}
	}
}

func TestTheFrontierFollowsTheMetricsDirection(t *testing.T) {
	s := scatter{points: []point{{score: 0.3, tokens: 100}, {score: 0.1, tokens: 200}, {score: 0.5, tokens: 300}, {score: 1, tokens: 10, unranked: true}}}
	assert.Equal(t, []int{0, 2}, s.frontier())
	s.metric.LowerIsBetter = true
	assert.Equal(t, []int{0, 1}, s.frontier())
	assert.Contains(t, s.figure(), "lower is better")
}

func TestAxes(t *testing.T) {
	s := scatter{metric: Metric{Max: 1}, points: []point{{score: 0.9, tokens: 300}, {score: 0.91, tokens: 950}}, budget: 1000}
	assert.Equal(t, []float64{0, 200, 400, 600, 800, 1000}, s.tokenAxis(6).ticks)
	assert.Less(t, math.Abs(s.scoreAxis().share(0.91)-s.scoreAxis().share(0.9)), 0.06, "a hundredth is not a gulf")

	s.points = append(s.points, point{score: 1, tokens: 300_000})
	assert.Equal(t, []float64{1000, 10_000, 100_000}, s.tokenAxis(6).ticks)
	assert.Greater(t, s.tokenAxis(6).share(950)-s.tokenAxis(6).share(300), 0.1, "the outlier leaves room for the rest")
}

func BenchmarkScatter(b *testing.B) {
	for _, n := range []int{1000, 10_000} {
		b.Run(strconv.Itoa(n), func(b *testing.B) {
			rng, s := rand.New(rand.NewPCG(1, 2)), scatter{metric: Metric{Max: 1}}
			for range n {
				s.points = append(s.points, point{score: rng.Float64(), tokens: 1000 * rng.Float64()})
			}
			s.points[0].role, s.points[1].role = "best", cheapestWords
			for b.Loop() {
				s.figure()
			}
		})
	}
}
