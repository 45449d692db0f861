package report

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/base/safetext"
)

type xy struct{ x, y float64 }

func (a xy) distance(b xy) float64 { return math.Hypot(b.x-a.x, b.y-a.y) }

// toward returns the place that is some way from a in the direction of b.
func (a xy) toward(b xy, way float64) xy {
	share := way / max(a.distance(b), tolerance)
	return xy{a.x + (b.x-a.x)*share, a.y + (b.y-a.y)*share}
}

// along returns places a few pixels apart, from a to b.
func (a xy) along(b xy) []xy {
	var places []xy
	for way := 0.0; way < a.distance(b); way += 4 {
		places = append(places, a.toward(b, way))
	}
	return places
}

// box starts at its top left corner.
type box struct {
	xy
	width, height float64
}

func (b box) nearest(to xy) xy {
	return xy{min(max(to.x, b.x), b.x+b.width), min(max(to.y, b.y), b.y+b.height)}
}

func (b box) holds(a xy) bool {
	return b.x <= a.x && a.x <= b.x+b.width && b.y <= a.y && a.y <= b.y+b.height
}

func (b box) grown(by float64) box {
	return box{xy{b.x - by, b.y - by}, b.width + 2*by, b.height + 2*by}
}

func (b box) overlaps(o box) bool {
	return b.x < o.x+o.width && o.x < b.x+b.width && b.y < o.y+o.height && o.y < b.y+b.height
}

// labeller finds room for one label after another.
type labeller struct {
	area      box
	obstacles []xy  // better not covered
	clear     []box // never covered
	placed    []box // labels
	pointers  []xy  // along the lines to them
}

func (l *labeller) avoid(from, to xy) { l.obstacles = append(l.obstacles, from.along(to)...) }

func (l *labeller) keepClear(at xy, radius float64) {
	l.clear = append(l.clear, box{xy: at}.grown(radius))
}

// label is what needs room, at least near from its point.
type label struct {
	at                            xy
	width, height, near, mostCost float64
}

// A place costs its distance from the point, and more for its faults.
const (
	covering = 25 // for each obstacle
	tangling = 1000
	anyCost  = 1e9
)

// place takes the room that costs least. If there is none, the box is empty.
func (l *labeller) place(want label) (best box, least float64) {
	const step = 3
	least = want.mostCost
	for y := l.area.y; y+want.height <= l.area.y+l.area.height; y += step {
		for x := l.area.x; x+want.width <= l.area.x+l.area.width; x += step {
			b := box{xy{x, y}, want.width, want.height}
			way := want.at.distance(b.nearest(want.at))
			// A label should sit square to its point.
			cost := way + want.at.distance(xy{x + b.width/2, y + b.height/2})/10
			if way < want.near || cost >= least || slices.ContainsFunc(l.clear, b.overlaps) {
				continue
			}
			for i, around := 0, b.grown(6); i < len(l.obstacles) && cost < least; i++ {
				if around.holds(l.obstacles[i]) && want.at.distance(l.obstacles[i]) > want.near {
					cost += covering
				}
			}
			if cost < least && l.tangles(b, want.at) {
				cost += tangling
			}
			if cost < least {
				best, least = b, cost
			}
		}
	}
	if least < want.mostCost {
		l.clear, l.placed = append(l.clear, best.grown(want.near/2)), append(l.placed, best.grown(4))
		l.pointers = append(l.pointers, want.at.along(best.nearest(want.at))...)
	}
	return best, least
}

// placeAll places labels that must all be shown. Whichever goes first may shut
// in the points of the others, so it tries each as the first, and leaves a way
// down from the points that are still waiting.
func (l *labeller) placeAll(wanted []label) []box {
	var best []box
	before, least := *l, math.Inf(1)
	for first := range wanted {
		try, boxes, total := before, make([]box, len(wanted)), 0.0
		try.clear, try.placed, try.pointers = slices.Clone(try.clear), slices.Clone(try.placed), slices.Clone(try.pointers)
		for n := range wanted {
			try.obstacles = slices.Clone(before.obstacles)
			for later := n + 1; later < len(wanted); later++ {
				at := wanted[(first+later)%len(wanted)].at
				try.avoid(at, xy{at.x, l.area.y + l.area.height})
			}
			i := (first + n) % len(wanted)
			b, cost := try.place(wanted[i])
			boxes[i], total = b, total+cost
		}
		if total < least {
			*l, best, least = try, boxes, total
		}
	}
	return best
}

// tangles reports whether a label would cover a pointer, or its own pointer cross a label.
func (l *labeller) tangles(label box, at xy) bool {
	pointer := at.along(label.nearest(at))
	return slices.ContainsFunc(l.pointers, label.grown(6).holds) || slices.ContainsFunc(l.placed, func(b box) bool { return slices.ContainsFunc(pointer, b.holds) })
}

// textWidth errs on the wide side, since the reader's font is unknown.
func textWidth(s string) (width float64) {
	const fontSize = 12
	for _, r := range s {
		switch {
		case r > unicode.MaxLatin1 && !unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic):
			width += 1.25
		case strings.ContainsRune("MWmw@%", r):
			width++
		case strings.ContainsRune(" ,.:;'|ijl", r):
			width += 0.3
		case strings.ContainsRune("frt-()", r):
			width += 0.42
		case unicode.IsUpper(r):
			width += 0.75
		default:
			width += 0.63
		}
	}
	return width * fontSize
}

// fitted returns a name on one line, cut to a width.
func fitted(name string, width float64) string {
	for most := nameLimit; ; most-- {
		if cut := safetext.Clip(name, most); textWidth(cut) <= width {
			return cut
		}
	}
}
