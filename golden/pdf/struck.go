package pdf

import (
	"cmp"
	"math"
	"slices"
	"unicode"

	"github.com/klippa-app/go-pdfium/enums"
	"github.com/klippa-app/go-pdfium/requests"
)

// Past these, struck text is kept. Each object that is looked at takes time, and memory until the file is closed.
const maxPageObjects, maxFileObjects = 5000, 500_000

// rule is a thin, level line, in the page's own coordinates.
type rule struct{ left, right, y float64 }

// rules returns the lines that are drawn on a page, from the bottom up.
func (r *reader) rules(ref requests.Page) (rules []rule, err error) {
	const maxThickness = 3 // points; the bounds of a stroke are twice its width
	count, err := r.FPDFPage_CountObjects(&requests.FPDFPage_CountObjects{Page: ref})
	if err != nil || count.Count > maxPageObjects || r.objectsRead+count.Count > maxFileObjects {
		return nil, err
	}
	r.objectsRead += count.Count
	for i := range count.Count {
		b, ok, err := r.objectBounds(ref, i, func(kind enums.FPDF_PAGEOBJ) bool { return kind == enums.FPDF_PAGEOBJ_PATH })
		if err != nil {
			return nil, err
		}
		if !ok {
			continue
		}
		if thickness := b.Top - b.Bottom; thickness <= maxThickness && b.Right-b.Left > 2*thickness {
			rules = append(rules, rule{float64(b.Left), float64(b.Right), float64(b.Top+b.Bottom) / 2})
		}
	}
	slices.SortFunc(rules, func(a, b rule) int { return cmp.Compare(a.y, b.y) })
	return rules, nil
}

// withoutStruck drops the text that a rule runs through from its first glyph to
// its last. A rule that goes on past the text, as in a chart, strikes nothing.
func withoutStruck(glyphs []glyph, rules []rule) []glyph {
	kept := glyphs[:0]
	var room glyph // spans the struck text that the next glyph may follow
	follows := func(g glyph) bool {
		const space = 0.8 // ems, at most
		return room.font != nil && math.Abs(float64(g.box.Left-room.box.Right)) < space*g.font.size && math.Abs(g.font.y-room.font.y) < g.font.size/2
	}
	for i := 0; i < len(glyphs); i++ {
		g := glyphs[i]
		if g.font != nil {
			n := struckLength(glyphs[i:], rules)
			if follows(g) { // it takes over the room, which would pass for the gap between two cells
				g.box.Left = room.box.Left
			}
			if room = (glyph{}); n > 0 {
				i += n - 1
				g.box.Right = glyphs[i].box.Right
				room = g
				continue
			}
		}
		kept = append(kept, g)
	}
	return kept
}

// struckLength returns how many of the first glyphs one rule strikes.
func struckLength(glyphs []glyph, rules []rule) int {
	const low, high = 0.18, 0.42 // ems above the baseline
	const maxTried = 50          // more rules at one height are a drawing
	f := glyphs[0].font
	if f == nil || degrees(f.angle) != 0 {
		return 0
	}
	first, _ := slices.BinarySearchFunc(rules, f.y+low*f.size, func(r rule, y float64) int { return cmp.Compare(r.y, y) })
	for _, r := range rules[first:min(first+maxTried, len(rules))] {
		if r.y > f.y+high*f.size {
			break
		}
		if n := r.strikes(glyphs); n > 0 {
			return n
		}
	}
	return 0
}

func (r rule) strikes(glyphs []glyph) (n int) {
	const short, long = 0.15, 0.5 // ems by which a rule may miss an end of its text; it may strike a space too
	const maxGlyphs = 300         // in a line
	f := glyphs[0].font
	fits := func(past float64) bool { return -short*f.size < past && past < long*f.size }
	if !fits(float64(glyphs[0].box.Left) - r.left) {
		return 0
	}
	hasWord := false
	for i, g := range glyphs[:min(len(glyphs), maxGlyphs)] {
		if g.font == nil {
			continue
		}
		if middle := float64(g.box.Left+g.box.Right) / 2; middle < r.left || middle > r.right || g.font.y > r.y || g.font.y < r.y-f.size/2 {
			break
		}
		n, hasWord = i+1, hasWord || unicode.IsLetter(g.char) || unicode.IsDigit(g.char)
	}
	if !hasWord || !fits(r.right-float64(glyphs[n-1].box.Right)) {
		return 0
	}
	return n
}
