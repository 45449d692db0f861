// Package choice holds the arithmetic of choosing among systems that were asked
// the same questions: who is behind the best, and who is worth its tokens.
package choice

import (
	"cmp"
	"math"
	"slices"

	"github.com/ragtest/ragtest/internal/base/stats"
)

// Standing is what the questions show of a rival beside the best.
type Standing string

// The standings. They are written to the result file.
const (
	Best        Standing = "best"
	AboutAsGood Standing = "about_as_good" // shown to be within the margin of the best
	Undecided   Standing = "undecided"     // too few questions to tell
	Worse       Standing = "worse"

	// Gaps gives neither of these, which scores alone do not show.
	RetrievesMore Standing = "retrieves_more" // the highest score, which more context may explain
	Errored       Standing = "errored"        // too many errors for its mean to be compared
)

// Words says the standing as a table does.
func (s Standing) Words() string {
	switch s {
	case AboutAsGood:
		return "about as good"
	case Undecided:
		return "too few questions to tell"
	case RetrievesMore:
		return "highest, but retrieves more"
	case Errored:
		return "not ranked: errors"
	}
	return string(s)
}

// Margin is how far behind still counts as about as good, on a scale that ends at top.
func Margin(top float64) float64 { return top / 20 }

// falseAlarms is the share of the rivals called worse that may not be. It is
// half of 5%, because the data picked which side is the best.
const falseAlarms = 0.025

// farBehind is a share of the scale that a lucky best seldom leads by.
const farBehind = 0.4

// Gap is a rival's score minus the best's, with its 95% interval.
type Gap struct {
	Standing        Standing
	Mean, Low, High float64
	Behind          bool // by more than chance, though perhaps within the margin
}

// Gaps places each rival. gains has a row for each, with what it gains over the
// best on every question that both answered; top is the end of the scale.
func Gaps(gains [][]float64, top float64) []Gap {
	gaps, chances := make([]Gap, len(gains)), make([]float64, len(gains))
	for i, row := range gains {
		gaps[i], chances[i] = gapOf(row, top), stats.SignFlipFall(row)
	}
	limit := discoveryLimit(chances)
	for i := range gaps {
		// Ten questions cannot give a p-value small enough for one rival among
		// fifty, however far behind it is. The interval can still show that.
		gaps[i].Behind = chances[i] <= limit || gaps[i].High < 0 && gaps[i].Mean < -farBehind*top
		switch {
		case gaps[i].Low >= -Margin(top):
			gaps[i].Standing = AboutAsGood
		case gaps[i].Behind:
			gaps[i].Standing = Worse
		default:
			gaps[i].Standing = Undecided
		}
	}
	return gaps
}

// gapOf adds one question wholly lost and one wholly won to the interval.
// Without them, three equal answers would show two systems to be equal.
func gapOf(gains []float64, top float64) Gap {
	var g Gap
	for _, gain := range gains {
		g.Mean += gain / float64(len(gains))
	}
	low, high := stats.MeanInterval(append(slices.Clip(gains), -top, top))
	g.Low, g.High = max(min(low, g.Mean), -top), min(max(high, g.Mean), top)
	return g
}

// discoveryLimit is the largest p-value that Benjamini and Yekutieli's rule
// accepts. Unlike an even share of the risk, it hardly shrinks when plainly bad
// rivals are added. Benjamini and Hochberg's is too eager here: a lucky best
// lowers every p-value at once.
func discoveryLimit(chances []float64) float64 {
	harmonic := 0.0
	for i := range chances {
		harmonic += 1 / float64(i+1)
	}
	for i, p := range slices.Backward(slices.Sorted(slices.Values(chances))) {
		if p <= falseAlarms*float64(i+1)/float64(len(chances))/harmonic {
			return p
		}
	}
	return -1
}

// TooFew reports whether a rival could yet turn out ahead of the best by more
// than the margin, so that the questions do not settle the choice.
func TooFew(gaps []Gap, top float64) bool { return LargestUpset(gaps) > Margin(top) }

// LargestUpset is the most by which a rival that is not shown to be worse may be ahead.
func LargestUpset(gaps []Gap) (most float64) {
	for _, g := range gaps {
		if g.Standing != Worse && g.High > most {
			most = g.High
		}
	}
	return most
}

// Point is what a system achieves and what it pays. Higher Quality is better.
type Point struct{ Quality, Tokens float64 }

// BestFirst orders points by quality, and equal ones by their tokens.
func BestFirst(a, b Point) int {
	return cmp.Or(cmp.Compare(math.Round(b.Quality/rounding), math.Round(a.Quality/rounding)), cmp.Compare(a.Tokens, b.Tokens))
}

// Frontier returns the indexes of the points that no other matches in quality
// for fewer tokens or beats for as many, the cheapest first.
func Frontier(points []Point) []int {
	order := make([]int, len(points))
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int {
		return cmp.Or(cmp.Compare(points[a].Tokens, points[b].Tokens), cmp.Compare(points[b].Quality, points[a].Quality))
	})
	var frontier []int
	reached := math.Inf(-1)
	for _, i := range order {
		if points[i].Quality > reached+rounding {
			frontier, reached = append(frontier, i), points[i].Quality
		}
	}
	return frontier
}

// rounding is the most that two sums of the same scores differ by.
const rounding = 1e-9
