package pdf

import (
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/klippa-app/go-pdfium/structs"
	"golang.org/x/text/unicode/norm"

	"github.com/ragtest/ragtest/internal/load/pdftext"
	"github.com/ragtest/ragtest/internal/load/symbolfont"
)

// lineEndHyphen is what PDFium puts for a hyphen at the end of a line, in place of the line end too.
const lineEndHyphen = '\x02'

// unknown stands for characters in a word that cannot be read.
const unknown = string(unicode.ReplacementChar)

// newPage groups glyphs into words, and turns the page so that most of them run from left to right.
func newPage(glyphs []glyph, box structs.FPDF_FS_RECTF) page {
	var p page
	mendRightToLeft(glyphs)
	mendSizes(glyphs)
	readable := unmappedLooksReadable(glyphs)
	angle := mainAngle(glyphs)
	_, _, top, bottom := turn(box, angle)
	p.Height = bottom - top

	var word pdftext.Word
	var text strings.Builder
	spaced := true
	endWord := func() {
		if word.Text = text.String(); word.Text != "" {
			p.Words = append(p.Words, word)
		}
		text.Reset()
	}
	for i, g := range glyphs {
		if g.font == nil {
			endWord()
			spaced = true
			continue
		}
		s, ok := spell(g, spaced && (i+1 == len(glyphs) || glyphs[i+1].font == nil))
		if !ok || g.font.unmapped && !readable {
			p.garbled++
			if text.Len() > 0 && !strings.HasSuffix(text.String(), unknown) {
				text.WriteString(unknown) // or 5≥18 would read as 518
			}
			continue
		}
		if s == "" {
			continue
		}
		p.chars, p.guessed = p.chars+1, p.guessed || g.font.unmapped
		own := angle
		if degrees(g.font.angle) != degrees(angle) {
			own = g.font.angle
		}
		left, right, _, _ := turn(g.box, own)
		sin, cos := math.Sincos(own)
		next := pdftext.Word{
			Left: left, Right: right, Baseline: g.font.x*sin - g.font.y*cos - top, Size: g.font.size,
			Bold: g.font.bold, Mono: g.font.mono, Attached: !spaced, Turned: own != angle,
		}
		if text.Len() == 0 || !continues(word, next) {
			endWord()
			word = next
		}
		word.Left, word.Right = min(word.Left, left), max(word.Right, right)
		word.Bold = word.Bold && next.Bold
		text.WriteString(s)
		if spaced = g.char == lineEndHyphen; spaced {
			endWord()
		}
	}
	endWord()
	return p
}

// mendSizes goes by the width of the letters where a font has its own unit of size, as old TeX's bitmaps do.
func mendSizes(glyphs []glyph) {
	const leastSize, letterWidth = 2, 0.5 // in points, and in ems
	var fonts []*font
	width := 0.0
	for _, g := range glyphs {
		if g.font != nil && g.font.size < leastSize {
			fonts, width = append(fonts, g.font), width+float64(g.box.Right-g.box.Left)
		}
	}
	for _, f := range fonts {
		f.size = max(math.Round(width/float64(len(fonts))/letterWidth), 1)
	}
}

// mendRightToLeft turns round the Arabic and Hebrew words that PDFium left in the order of drawing.
func mendRightToLeft(glyphs []glyph) {
	for start, end := 0, 0; start < len(glyphs); start = end + 1 {
		for end = start; end < len(glyphs) && unicode.In(glyphs[end].char, unicode.Arabic, unicode.Hebrew) && !unicode.IsDigit(glyphs[end].char); {
			end++
		}
		if word := glyphs[start:end]; len(word) > 1 && degrees(word[0].font.angle) == 0 && word[0].box.Left < word[len(word)-1].box.Left {
			slices.Reverse(word)
		}
	}
}

func continues(word, next pdftext.Word) bool {
	near := word.Size / 10
	return math.Abs(word.Baseline-next.Baseline) < near && math.Abs(word.Size-next.Size) < near && word.Turned == next.Turned
}

// spell returns the text of a glyph, and whether it is known. alone means that it has white space on both sides.
func spell(g glyph, alone bool) (string, bool) {
	switch c := shown(g, alone); {
	case c == lineEndHyphen:
		return "-", true
	case c == '\u200b', c == '\ufeff':
		return "", true
	case unicode.Is(unicode.Co, c) && alone: // Word's bullets are in symbol fonts
		return "•", true
	case !unicode.IsGraphic(c) && !unicode.Is(unicode.Cf, c), c == unicode.ReplacementChar:
		return "", false
	case 'ﬀ' <= c && c <= '\ufdff', '\ufe70' <= c && c <= '\ufefc', '⺀' <= c && c <= '⿕':
		// Ligatures, the joined forms of Arabic, and radicals that stand for the same Chinese character.
		return norm.NFKC.String(string(c)), true
	default:
		return string(c), true
	}
}

// shown returns the character that a glyph draws. For a symbol font, a file may give that or only the font's code.
func shown(g glyph, alone bool) rune {
	font := g.font.symbols
	if font == symbolfont.None || font != symbolfont.Wingdings && symbolfont.Draws(g.char) {
		return g.char
	}
	if alone && font.MayBeBullet(g.char) {
		return '•'
	}
	c, _ := font.Shown(g.char)
	return c
}

// unmappedLooksReadable tells fonts whose codes are ASCII, as in old TeX
// files, from those whose codes are glyph numbers and spell nothing.
func unmappedLooksReadable(glyphs []glyph) bool {
	var all, lower, vowels int
	for _, g := range glyphs {
		if g.font == nil || !g.font.unmapped {
			continue
		}
		all++
		if 'a' <= g.char && g.char <= 'z' {
			lower++
		}
		if strings.ContainsRune("aeiou", g.char) {
			vowels++
		}
	}
	return 2*lower > all && 4*vowels > lower
}

func degrees(angle float64) int {
	const step = 10 // a scan's text layer is a little askew
	return (int(math.Round(angle*180/math.Pi/step))*step + 360) % 360
}

// mainAngle returns the direction in which most of the glyphs run.
func mainAngle(glyphs []glyph) float64 {
	counts := map[int]int{}
	best := 0
	for _, g := range glyphs {
		if g.font != nil {
			d := degrees(g.font.angle)
			if counts[d]++; counts[d] > counts[best] {
				best = d
			}
		}
	}
	return float64(best) * math.Pi / 180
}

// turn returns the bounds of a box along a baseline at an angle, and downward across it.
func turn(box structs.FPDF_FS_RECTF, angle float64) (left, right, top, bottom float64) {
	sin, cos := math.Sincos(angle)
	left, right, top, bottom = math.Inf(1), math.Inf(-1), math.Inf(1), math.Inf(-1)
	for _, x := range []float64{float64(box.Left), float64(box.Right)} {
		for _, y := range []float64{float64(box.Top), float64(box.Bottom)} {
			along, down := x*cos+y*sin, x*sin-y*cos
			left, right, top, bottom = min(left, along), max(right, along), min(top, down), max(bottom, down)
		}
	}
	return left, right, top, bottom
}
