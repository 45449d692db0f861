package report

import (
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

// layout is a size at which the plot is drawn. Font sizes are those of assets/choice.css.
type layout struct {
	class         string
	width, height float64
	steps         int     // of the token axis
	nameWidth     float64 // in a label, beyond which a name is cut
	tooltips      bool
}

var (
	wide   = layout{class: "wide", width: 720, height: 400, steps: 6, nameWidth: 300, tooltips: true}
	narrow = layout{class: "narrow", width: 340, height: 420, steps: 4, nameWidth: 210}
)

const (
	fewPoints  = 12  // are all named
	manyPoints = 100 // are drawn small
	ringRadius = 8
)

func px(name markup, v float64) markup { return attr(name, fixed(v, 1)) }

func (a xy) attrs(x, y markup) markup { return px(x, a.x) + px(y, a.y) }

func line(class string, from, to xy) markup {
	return el("line" + attr("class", class) + from.attrs("x1", "y1") + to.attrs("x2", "y2"))
}

func words(class string, at xy, s string) markup {
	return el("text"+attr("class", class)+at.attrs("x", "y"), text(s))
}

// canvas places scores and tokens.
type canvas struct {
	layout
	area           box
	tokens, scores axis
}

func (c canvas) x(tokens float64) float64 { return c.area.x + c.area.width*c.tokens.share(tokens) }

func (c canvas) y(score float64) float64 { return c.area.y + c.area.height*(1-c.scores.share(score)) }

func (s scatter) draw(l layout, frontier []int) markup {
	const left, right, top, bottom = 44, 16, 26, 46
	c := canvas{l, box{xy{left, top}, l.width - left - right, l.height - top - bottom}, s.tokenAxis(l.steps), s.scoreAxis()}
	spots := make([]xy, len(s.points))
	for i, p := range s.points {
		spots[i] = xy{c.x(p.tokens), c.y(p.score)}
	}
	labels := labeller{area: box{xy{left + 2, top - 6}, l.width - left - 4, c.area.height + 4}}
	for i := 0; i < len(spots); i += 1 + len(spots)/2000 { // a sample shows where a great many are
		labels.obstacles = append(labels.obstacles, spots[i])
	}

	shapes := c.axes()
	if s.budget > 0 {
		from, to := xy{c.x(s.budget), top - 6}, xy{c.x(s.budget), top + c.area.height}
		shapes = append(shapes, line("budget", from, to), words("end", xy{from.x + 4, top - 12}, "budget: "+tokenCount(s.budget)))
		labels.avoid(from, to)
	}
	var path []string
	for n, i := range frontier {
		path = append(path, fixed(spots[i].x, 1)+","+fixed(spots[i].y, 1))
		labels.avoid(spots[frontier[max(n-1, 0)]], spots[i])
	}
	shapes = append(shapes, el(`polyline class="frontier"`+attr("points", strings.Join(path, " "))), s.dots(l, spots))
	shapes = append(shapes, s.labels(l, &labels, spots, frontier)...)
	return el(`svg role="img"`+attr("class", l.class)+attr("aria-label", s.description(frontier))+
		attr("viewBox", "0 0 "+shortest(l.width)+" "+shortest(l.height)), shapes...)
}

func (c canvas) axes() []markup {
	var shapes []markup
	right, bottom := c.area.x+c.area.width, c.area.y+c.area.height
	decimals := 0
	for _, tick := range c.scores.ticks {
		_, fraction, _ := strings.Cut(shortest(tick), ".")
		decimals = max(decimals, len(fraction))
	}
	for _, tick := range c.scores.ticks {
		y := c.y(tick)
		shapes = append(shapes, line("grid", xy{c.area.x, y}, xy{right, y}), words("end", xy{c.area.x - 8, y + 4}, fixed(tick, decimals)))
	}
	for _, tick := range c.tokens.ticks {
		x, label := c.x(tick), tokenCount(tick)
		if tick >= 10_000 || tick >= 1000 && c.tokens.log {
			label = shortest(tick/1000) + "k"
		}
		shapes = append(shapes, line("rule", xy{x, bottom}, xy{x, bottom + 5}), words("middle", xy{x, bottom + 19}, label))
	}
	title := "context tokens per question"
	if c.tokens.log {
		title += " (log scale)"
	}
	return append(shapes, line("rule", xy{c.area.x, bottom}, xy{right, bottom}), words("middle", xy{(c.area.x + right) / 2, bottom + 40}, title))
}

// dots draws the best last, so that it is on top.
func (s scatter) dots(l layout, spots []xy) markup {
	class, radius := "dots", 5.0
	if len(spots) > manyPoints {
		class, radius = "dots many", 1.3+l.width/400
	}
	var dots []markup
	for i, p := range slices.Backward(s.points) {
		var tooltip markup
		if l.tooltips {
			tooltip = el("title", text(safetext.Clip(p.name, nameLimit)+": "+s.figures(p)))
		}
		dots = append(dots, el("circle"+attr("class", p.class)+spots[i].attrs("cx", "cy")+px("r", radius), tooltip))
	}
	return el("g"+attr("class", class), dots...)
}

// labels rings and describes the points that have a role. It names the others
// where there is room: all of a few, or else those on the frontier.
func (s scatter) labels(l layout, labels *labeller, spots []xy, frontier []int) []markup {
	const pad, lineHeight = 9, 16
	var marked, named []int
	var callouts []label
	for i, p := range s.points {
		switch {
		case p.role != "":
			width := max(1.06*textWidth(p.role), textWidth(fitted(p.name, l.nameWidth)), textWidth(s.figures(p)))
			marked = append(marked, i)
			callouts = append(callouts, label{at: spots[i], width: width + 2*pad, height: 3*lineHeight + pad + 2, near: 22, mostCost: anyCost})
			labels.keepClear(spots[i], ringRadius+3)
		case len(s.points) <= fewPoints || len(s.points) <= manyPoints && slices.Contains(frontier, i):
			named = append(named, i)
			labels.keepClear(spots[i], 6)
		}
	}
	var shapes []markup
	for n, b := range labels.placeAll(callouts) {
		p, at := s.points[marked[n]], spots[marked[n]]
		row := func(n float64) xy { return xy{b.x + pad, b.y + 2 + n*lineHeight} }
		shapes = append(shapes, el(`circle class="ring"`+at.attrs("cx", "cy")+px("r", ringRadius)),
			el("circle"+attr("class", p.class)+at.attrs("cx", "cy")+px("r", 5)))
		if b.width == 0 {
			continue
		}
		shapes = append(slices.Insert(shapes, 0, line("pointer", at, b.nearest(at))), // below every label
			el(`g class="label callout"`,
				el(`rect rx="6"`+b.attrs("x", "y")+px("width", b.width)+px("height", b.height)),
				words("role", row(1), capital(p.role)), words("name", row(2), fitted(p.name, l.nameWidth)), words("figures", row(3), s.figures(p))))
	}
	mostCost := float64(3 * covering)
	if len(s.points) > fewPoints {
		mostCost = covering // in a crowd, a name must be right beside its point
	}
	for _, i := range named {
		name := fitted(s.points[i].name, l.nameWidth*2/3)
		b, _ := labels.place(label{at: spots[i], width: textWidth(name) + 4, height: lineHeight, near: 7, mostCost: mostCost})
		if b.width == 0 {
			continue
		}
		if end := b.nearest(spots[i]); end.distance(spots[i]) > 12 {
			shapes = append(shapes, line("rule", spots[i].toward(end, 6), end))
		}
		shapes = append(shapes, el(`g class="label"`, words("name middle", xy{b.x + b.width/2, b.y + 12}, name)))
	}
	return shapes
}
