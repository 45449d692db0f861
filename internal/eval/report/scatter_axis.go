package report

import (
	"math"
	"slices"
)

type axis struct {
	ticks      []float64
	start, end float64
	log        bool
}

// share is how far along the axis v lies, from 0 to 1.
func (a axis) share(v float64) float64 {
	if a.log {
		return math.Log(max(v, a.start)/a.start) / math.Log(a.end/a.start)
	}
	return (v - a.start) / (a.end - a.start)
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
	var ticks []float64
	for i := math.Floor(low/step + tolerance); (i-0.5)*step < high; i++ {
		ticks = append(ticks, math.Round(i*step*1e6)/1e6)
	}
	return axis{ticks: ticks, start: ticks[0], end: max(high, ticks[len(ticks)-1])}
}

// logAxis has ticks at the powers of ten and, if there is room, at twice and five times each.
func logAxis(low, high float64, steps int) axis {
	a, multiples := axis{start: low, end: high, log: true}, []float64{1}
	if math.Log10(high/low) < float64(steps)/2 {
		multiples = []float64{1, 2, 5}
	}
	for power := 1.0; power <= high; power *= 10 {
		for _, times := range multiples {
			if tick := power * times; low <= tick && tick <= high {
				a.ticks = append(a.ticks, tick)
			}
		}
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
		return linearAxis(0, max(most*1.02, float64(10*steps)), steps)
	}
	const room = 1.3
	return logAxis(tokens[0]/room, most*room, steps)
}

// scoreAxis spans a fifth of the scale at least, so that noise does not look like a gap.
func (s scatter) scoreAxis() axis {
	low, high := math.Inf(1), math.Inf(-1)
	for _, p := range s.points {
		low, high = min(low, p.score), max(high, p.score)
	}
	top := max(s.metric.Max, high, 1)
	room := max((top/5-(high-low))/2, (high-low)/20)
	return linearAxis(max(low-room, 0), min(high+room, top), 8)
}
