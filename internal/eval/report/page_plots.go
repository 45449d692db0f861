package report

import (
	"fmt"
	"math"
	"strconv"
)

const (
	plotRow = 24 // pixels a system takes
	plotTop = 18 // pixels above the rows, for the limits' labels
)

func (r *Report) plots() markup {
	var plots []markup
	for _, m := range r.shown() {
		plots = append(plots, r.plot(m))
	}
	if len(plots) == 0 {
		return ""
	}
	legend := markup("A dot is a mean, and its bar the 95% interval.")
	if r.graded() {
		legend += " The dashed line is the target. Beyond the solid line, in the shade, is a warning sign."
	}
	return el(`div class="plots"`, plots...) + el(`p class="legend"`, legend)
}

// plot places everything by percentages, so it fits any width without scaling its text.
func (r *Report) plot(m Metric) markup {
	end := r.axisEnd(m)
	x := func(name markup, v float64) markup { return attr(name, percent(v/end)) }
	y := func(name markup, px int) markup { return attr(name, strconv.Itoa(px)) }
	bottom := plotTop + plotRow*len(r.Systems)
	rule := func(class string, v float64) markup {
		return el("line" + attr("class", class) + x("x1", v) + x("x2", v) + y("y1", plotTop) + y("y2", bottom))
	}
	// The two labels lean away from each other.
	limit := func(class string, v float64, leansRight bool) markup {
		anchor := markup(` text-anchor="end" dx="4"`)
		if leansRight {
			anchor = ` dx="-4"`
		}
		return rule(class, v) + el("text"+anchor+x("x", v)+y("y", plotTop-5), text(class))
	}

	var shapes, names, values []markup
	if m.Warning != nil {
		from, to := 0.0, *m.Warning
		if m.LowerIsBetter {
			from, to = *m.Warning, end
		}
		shapes = append(shapes, el(`rect class="zone"`+x("x", from)+x("width", to-from)+y("y", plotTop)+y("height", bottom-plotTop)))
	}
	for i := range 6 {
		v := end * float64(i) / 5
		shapes = append(shapes, rule("grid", v),
			el(`text text-anchor="middle"`+x("x", v)+y("y", bottom+14), text(shortest(math.Round(v*1000)/1000))))
	}
	if m.Warning != nil {
		shapes = append(shapes, limit("warning", *m.Warning, m.LowerIsBetter))
	}
	if m.Target != nil {
		shapes = append(shapes, limit("target", *m.Target, !m.LowerIsBetter))
	}
	description := m.Label + "."
	for i, s := range r.Systems {
		names = append(names, el("li"+attr("title", s.Name), foreign(s.Name)))
		values = append(values, el("li", m.meanOf(&s).markup()))
		score, ok := s.Scores[m.Key]
		if !ok {
			continue
		}
		mid := plotTop + plotRow*i + plotRow/2
		words, mark := s.Name+": "+m.format(score.Mean), el(`circle r="4"`+x("cx", score.Mean)+y("cy", mid))
		if in := score.Interval; in != nil {
			words += fmt.Sprintf(", 95%% interval %s to %s", m.format(in.Low), m.format(in.High))
			mark = el("line"+x("x1", in.Low)+x("x2", in.High)+y("y1", mid)+y("y2", mid)) + mark
		}
		shapes = append(shapes, el("g"+attr("class", "mean "+m.grade(score.Mean).class), el("title", text(words)), mark))
		description += " " + words + "."
	}
	return el(`figure class="card"`,
		el("figcaption", foreign(m.Label), " ", el(`span class="quiet"`, text(m.limits()))),
		el(`div class="plot"`,
			el(`ul aria-hidden="true"`, names...),
			el(`svg role="img"`+attr("aria-label", description)+y("height", bottom+18), shapes...),
			el(`ul aria-hidden="true"`, values...)))
}

// axisEnd is the metric's maximum, or less for shares that are all small. A
// count's is a round number above its means.
func (r *Report) axisEnd(m Metric) float64 {
	largest := 0.0
	if m.Warning != nil {
		largest = *m.Warning
	}
	for _, s := range r.Systems {
		score := s.Scores[m.Key]
		largest = max(largest, score.Mean)
		if score.Interval != nil {
			largest = max(largest, score.Interval.High)
		}
	}
	if m.Count {
		step := math.Pow(10, math.Floor(math.Log10(max(largest/5, 1))))
		return 5 * step * max(math.Ceil(largest/5/step), 1)
	}
	for _, end := range []float64{0.05, 0.1, 0.25, 0.5} {
		if m.Max == 1 && largest < end && (m.Warning == nil || end >= 2**m.Warning) {
			return end
		}
	}
	return m.Max
}

func (m Metric) limits() string {
	switch {
	case m.Target == nil && m.LowerIsBetter:
		return "lower is better"
	case m.Target == nil || m.Warning == nil:
		return ""
	case m.LowerIsBetter:
		return fmt.Sprintf("target ≤ %s, warning > %s", shortest(*m.Target), shortest(*m.Warning))
	}
	return fmt.Sprintf("target ≥ %s, warning < %s", shortest(*m.Target), shortest(*m.Warning))
}

func percent(share float64) string { return fixed(100*min(max(share, 0), 1), 2) + "%" }
