package report

import (
	"math"
	"slices"
)

// axis runs from its first tick to end.
type axis struct {
	ticks []float64
	end   float64
	log   bool
}

// share is how far along the axis v lies, from 0 to 1.
func (a axis) share(v float64) float64 {
	start := a.ticks[0]
	if a.log {
		return math.Log(max(v, start)/start) / math.Log(a.end/start)
	}
	return (v - start) / (a.end - start)
}

// linearAxis covers low to high in at most about steps round steps.
func linearAxis(low, high float64, steps int) axis {
	rough := (high - low) / float64(steps)
	step := math.Pow(10, math.Floor(math.Log10(rough)))
	for _, times := range []float64{1, 2, 2.5, 5, 10} {
		if step*times >= rough*(1-tolerance) {
			step *= times
			break
		}
	}
	a := axis{end: high}
	for i := math.Floor(low/step + tolerance); i*step <= high+tolerance; i++ {
		a.ticks = append(a.ticks, math.Round(i*step/tolerance)/math.Round(1/tolerance))
	}
	return a
}

// outlier is how many times the median a point must be to squeeze the rest into a corner.
const outlier = 8

func (s scatter) tokenAxis(steps int) axis {
	var tokens []float64
	for _, p := range s.points {
		if p.tokens > 0 {
			tokens = append(tokens, p.tokens)
		}
	}
	if len(tokens) == 0 {
		tokens = []float64{max(s.budget, 1)}
	}
	slices.Sort(tokens)
	most := max(tokens[len(tokens)-1], s.budget)
	if most < outlier*tokens[(len(tokens)-1)/2] {
		return linearAxis(0, max(most*1.04, float64(10*steps)), steps)
	}
	a := axis{end: most * 1.3, log: true}
	for tick := math.Pow(10, math.Floor(math.Log10(max(tokens[0], 1)))); tick <= a.end || len(a.ticks) < 2; tick *= 10 {
		a.ticks, a.end = append(a.ticks, tick), max(a.end, tick)
	}
	return a
}

// scoreAxis spans a fifth of the scale at least, so that noise does not look like a gap.
func (s scatter) scoreAxis() axis {
	low, high := math.Inf(1), math.Inf(-1)
	for _, p := range s.points {
		low, high = min(low, p.score), max(high, p.score)
	}
	top := max(s.metric.Max, high, 1)
	room := max((top/5-(high-low))/2, (high-low)/20)
	return linearAxis(max(low-room, 0), min(high+room, top), 6)
}
