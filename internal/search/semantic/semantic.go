// Package semantic groups neighbouring sentences that resemble each other.
//
// Each pair of nearby sentences scores by how much more alike they are than the
// text's usual pair, so no threshold depends on the model or the language.
// Dynamic programming then finds the groups whose inner pairs score the most.
//
// Products are converted before they are added, which forbids fused
// multiply-adds: the groups must be the same on every processor.
package semantic

import (
	"math"
	"slices"

	"github.com/ragtest/ragtest/internal/text/span"
)

// MaxDistance is the greatest distance, in sentences, at which two are compared.
const MaxDistance = 24

const (
	// minSpread keeps noise among near-equal similarities from looking like topics.
	minSpread = 0.01
	// singleSentenceCost discourages a group of one sentence.
	singleSentenceCost = 2
	// minGroupLen is the length in bytes below which a group says too little to be
	// retrieved, unless the whole text is short.
	minGroupLen = 120
)

// Similarities has a row per sentence: how alike it is to the one before, the
// one before that, and so on.
type Similarities [][MaxDistance]float32

// Groups returns the index after the last sentence of each group. It rescales s.
//
// Sentence i lies at places[i], and cost[i] is the price, in standard deviations,
// of starting a group there. fits reports whether sentences from up to but not
// including to fit in a group; it must hold for each sentence alone.
func (s Similarities) Groups(places []span.Span, cost []float32, fits func(from, to int) bool) []int {
	s.standardise()
	// What too short a group could gain grows with the number of pairs that it is in.
	minLen := min(minGroupLen, 1+(places[len(s)-1].End-places[0].Start)/10)
	costPerMissingByte := float64(min(len(s), MaxDistance)) / 2 / float64(minLen)
	price := func(first, last int) float64 {
		short := max(0, minLen-(places[last].End-places[first].Start))
		return float64(cost[first]) + float64(costPerMissingByte*float64(short))
	}
	type plan struct {
		score float64
		from  int // where the last group begins
	}
	best := make([]plan, len(s)+1)
	var inner [MaxDistance + 1]float64 // inner[d]: the score of the last d+1 sentences as a group
	first := 0
	for i := range s {
		first = max(first, i-MaxDistance)
		for first < i && !fits(first, i+1) {
			first++
		}
		copy(inner[1:], inner[:])
		inner[0] = 0
		best[i+1] = plan{best[i].score - price(i, i) - singleSentenceCost, i}
		added := 0.0
		for d := 1; d <= i-first; d++ {
			added += float64(s[i][d-1])
			inner[d] += added
			if score := best[i-d].score - price(i-d, i) + inner[d]; score > best[i+1].score {
				best[i+1] = plan{score, i - d}
			}
		}
	}
	var ends []int
	for end := len(s); end > 0; end = best[end].from {
		ends = append(ends, end)
	}
	slices.Reverse(ends)
	return s.rejoinLongGroups(ends, cost, fits)
}

// rejoinLongGroups undoes the cuts that were made only because a group outgrew MaxDistance.
func (s Similarities) rejoinLongGroups(ends []int, cost []float32, fits func(from, to int) bool) []int {
	var kept []int
	start := 0
	for i, end := range ends {
		if i+1 < len(ends) && ends[i+1]-start > MaxDistance &&
			s.scoreAcross(start, end, ends[i+1])+cost[end] > 0 && fits(start, ends[i+1]) {
			continue
		}
		kept, start = append(kept, end), end
	}
	return kept
}

// scoreAcross sums the scores of the pairs between from and to that a cut parts.
func (s Similarities) scoreAcross(from, cut, to int) float32 {
	var sum float32
	for i := cut; i < to; i++ {
		for j := max(from, i-MaxDistance); j < cut; j++ {
			sum += s[i][i-j-1]
		}
	}
	return sum
}

// standardise turns similarities into standard scores.
func (s Similarities) standardise() {
	var n, sum, squares float64
	for i := range s {
		for _, x := range s[i][:min(i, MaxDistance)] {
			n, sum, squares = n+1, sum+float64(x), squares+float64(x*x)
		}
	}
	mean := sum / max(n, 1)
	spread := max(math.Sqrt(max(0, squares/max(n, 1)-float64(mean*mean))), minSpread)
	for i := range s {
		for d, x := range s[i] {
			s[i][d] = float32((float64(x) - mean) / spread)
		}
	}
}
