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

func (b box) holds(a xy) bool { return b.nearest(a) == a }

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
	placed    []box // neither covered nor crossed by a pointer
}

func (l *labeller) avoid(from, to xy) { l.obstacles = append(l.obstacles, from.along(to)...) }

func (l *labeller) keepClear(at xy, radius float64) {
	l.clear = append(l.clear, box{xy: at}.grown(radius))
}

// place returns the box, between near and far from a point, that is closest to it and covers least.
func (l *labeller) place(at xy, width, height, near, far float64) (best box, ok bool) {
	const (
		step     = 3
		covering = 25  // an obstacle is as bad as being this much further away
		offside  = 0.1 // of the distance to its middle, so that a label sits square to its point
	)
	least := math.Inf(1)
	for y := l.area.y; y+height <= l.area.y+l.area.height; y += step {
		for x := l.area.x; x+width <= l.area.x+l.area.width; x += step {
			b := box{xy{x, y}, width, height}
			end := b.nearest(at)
			way := at.distance(end)
			cost := way + offside*at.distance(xy{x + width/2, y + height/2})
			if way < near || way > far || cost >= least || slices.ContainsFunc(l.clear, b.overlaps) {
				continue
			}
			for i, around := 0, b.grown(5); i < len(l.obstacles) && cost < least; i++ {
				if around.holds(l.obstacles[i]) && at.distance(l.obstacles[i]) > near {
					cost += covering
				}
			}
			if cost < least && !l.crossesLabel(at, end) {
				best, least, ok = b, cost, true
			}
		}
	}
	if ok {
		l.clear, l.placed = append(l.clear, best.grown(3)), append(l.placed, best)
		for _, p := range at.along(best.nearest(at)) {
			l.keepClear(p, 2)
		}
	}
	return best, ok
}

func (l *labeller) crossesLabel(from, to xy) bool {
	pointer := from.along(to)
	return slices.ContainsFunc(l.placed, func(b box) bool { return slices.ContainsFunc(pointer, b.holds) })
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
