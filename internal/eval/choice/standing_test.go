package choice

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
)

// row is n gains: some, and then zeros.
func row(n int, some ...float64) []float64 { return append(some, make([]float64, n-len(some))...) }

func repeated(n int, gain float64) []float64 { return slices.Repeat([]float64{gain}, n) }

func TestGaps(t *testing.T) {
	for name, c := range map[string]struct {
		gains  []float64
		top    float64
		want   Standing
		behind bool
	}{
		"no question in common":               {nil, 1, Undecided, false},
		"equal, but on too few":               {row(55), 1, Undecided, false},
		"equal on enough":                     {row(56), 1, AboutAsGood, false},
		"the margin follows the scale":        {repeated(200, -0.3), 10, AboutAsGood, true},
		"the same gap on a smaller scale":     {repeated(200, -0.3), 1, Worse, true},
		"five losses could be chance":         {row(21, repeated(5, -1)...), 1, Undecided, false},
		"six could not":                       {row(21, repeated(6, -1)...), 1, Worse, true},
		"equal means, but on other questions": {row(60, slices.Repeat([]float64{1, -1}, 10)...), 1, Undecided, false},
	} {
		gap := Gaps([][]float64{c.gains}, c.top)[0]
		assert.Equal(t, c.want, gap.Standing, name)
		assert.Equal(t, c.behind, gap.Behind, name)
		assert.True(t, -c.top <= gap.Low && gap.Low <= gap.Mean && gap.Mean <= gap.High && gap.High <= c.top, "%s: %+v", name, gap)
	}
}

func TestAFarWorseRivalIsCalledWorseInAnyCrowd(t *testing.T) {
	for n := 10; n <= 21; n++ {
		// Recall of 0.32 against 0.96, lost on as few questions as it can be.
		lost := 0.64 * float64(n)
		far := row(n, append(repeated(int(lost), -1), float64(int(lost))-lost)...)
		for name, other := range map[string][]float64{"equal": row(n), "close": row(n, -1), "as bad": far} {
			gaps := Gaps(append(slices.Repeat([][]float64{other}, 52), far), 1)
			assert.Equal(t, Worse, gaps[52].Standing, "%d questions, the other rivals %s", n, name)
		}
	}
}

func TestTooFew(t *testing.T) {
	tooFew := func(gains ...[]float64) bool { return TooFew(Gaps(gains, 1), 1) }
	assert.False(t, tooFew())
	assert.True(t, tooFew(row(10)))
	assert.False(t, tooFew(row(100), repeated(10, -1)))
	assert.False(t, tooFew(row(100, repeated(4, -1)...)), "it may be well behind, but not well ahead")
}

func TestFrontier(t *testing.T) {
	assert.Empty(t, Frontier(nil))
	assert.Equal(t, []int{3, 1, 5}, Frontier([]Point{
		{0.5, 200}, // beaten for as many tokens
		{0.8, 200},
		{0.8 + 1e-12, 300}, // matched for fewer
		{0, 10},
		{0.8, 200}, // a copy
		{1, 90_000},
	}))
}
