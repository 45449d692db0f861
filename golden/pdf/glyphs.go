package pdf

import (
	"fmt"
	"math"
	"regexp"
	"slices"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"

	"github.com/ragtest/ragtest/internal/load/symbolfont"
)

// glyph is a character on a page, in the page's own coordinates.
type glyph struct {
	char rune
	box  structs.FPDF_FS_RECTF // as high as its font, whatever its shape
	font *font                 // nil for white space
}

// font is how a run of glyphs is set.
type font struct {
	size  float64
	angle float64 // of the baseline, counterclockwise
	x, y  float64 // a point on the baseline
	face
	unmapped bool // its characters are only codes, since it has no Unicode map
}

// glyphs returns a page's characters in the order in which they are drawn.
func (r *reader) glyphs(ref requests.Page) ([]glyph, error) {
	loaded, err := r.FPDFText_LoadPage(&requests.FPDFText_LoadPage{Page: ref})
	if err != nil {
		return nil, err
	}
	text := loaded.TextPage
	count, err := r.FPDFText_CountChars(&requests.FPDFText_CountChars{TextPage: text})
	if err != nil {
		return nil, err
	}
	if r.charsRead += count.Count; count.Count > r.pageChars || r.charsRead > r.chars {
		return nil, limitError(fmt.Sprintf("has more than the limit of %d characters on a page or %d in all", r.pageChars, r.chars))
	}
	glyphs := make([]glyph, max(count.Count, 0))
	for i := range glyphs {
		char, err := r.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text, Index: i})
		if err != nil {
			return nil, err
		}
		glyphs[i].char = rune(char.Unicode)
	}
	if err := r.place(text, glyphs); err != nil {
		return nil, err
	}
	_, err = r.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text})
	return joinSurrogates(glyphs), err
}

// place sets the boxes and fonts. Every call to PDFium is slow, so the letters
// inside a word that is drawn at once take the box of the one before, and a font is asked for only
// at the end of a line, after a gap, or where the height changes.
func (r *reader) place(text references.FPDF_TEXTPAGE, glyphs []glyph) error {
	isLetter := func(i int) bool {
		return 0 <= i && i < len(glyphs) && unicode.In(glyphs[i].char, unicode.Latin, unicode.Cyrillic, unicode.Greek)
	}
	var last glyph
	oneFont := true // in the word being read
	for i := range glyphs {
		g := &glyphs[i]
		if unicode.IsSpace(g.char) {
			continue
		}
		inside := isLetter(i-1) && isLetter(i) && isLetter(i+1)
		if inside && !isLetter(i-2) {
			end := i + 2
			for isLetter(end) {
				end++
			}
			// PDFium has a rectangle for each piece of text that is drawn.
			pieces, err := r.FPDFText_CountRects(&requests.FPDFText_CountRects{TextPage: text, StartIndex: i - 1, Count: end - i + 1})
			if err != nil {
				return err
			}
			oneFont = pieces.Count <= 1
		}
		if g.box, g.font = last.box, last.font; inside && oneFont {
			continue
		}
		box, err := r.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: i})
		if err != nil {
			return err
		}
		g.box = box.Rect
		afterGap := !isLetter(i-1) && g.box.Left-last.box.Right > (g.box.Top-g.box.Bottom)/2
		endsLine := i+1 == len(glyphs) || slices.ContainsFunc(glyphs[i+1:min(i+3, len(glyphs))], func(g glyph) bool { return g.char == '\r' })
		if g.font == nil || afterGap || endsLine || g.box.Top != last.box.Top || g.box.Bottom != last.box.Bottom {
			if g.font, err = r.font(text, i); err != nil {
				return err
			}
		}
		last = *g
	}
	return nil
}

// joinSurrogates makes one glyph of the two that PDFium has for a character such as an emoji.
func joinSurrogates(glyphs []glyph) []glyph {
	joined := glyphs[:0]
	for _, g := range glyphs {
		if n := len(joined) - 1; n >= 0 && utf16.IsSurrogate(joined[n].char) && utf16.IsSurrogate(g.char) {
			joined[n].char = utf16.DecodeRune(joined[n].char, g.char)
		} else {
			joined = append(joined, g)
		}
	}
	return joined
}

var (
	boldName = regexp.MustCompile(`(?i)bold|black|heavy|demi|-medi(?:ital)?$|(?:cm|sf|cmss)bx`)
	monoName = regexp.MustCompile(`(?i)mono(?:[^t]|$)|courier|consol|menlo|monaco|nimbusmon|cmtt|sftt|cmsltt`)
)

func (r *reader) font(text references.FPDF_TEXTPAGE, index int) (*font, error) {
	size, err := r.FPDFText_GetFontSize(&requests.FPDFText_GetFontSize{TextPage: text, Index: index})
	if err != nil {
		return nil, err
	}
	matrix, err := r.FPDFText_GetMatrix(&requests.FPDFText_GetMatrix{TextPage: text, Index: index})
	if err != nil {
		return nil, err
	}
	origin, err := r.FPDFText_GetCharOrigin(&requests.FPDFText_GetCharOrigin{TextPage: text, Index: index})
	if err != nil {
		return nil, err
	}
	mapping, err := r.FPDFText_HasUnicodeMapError(&requests.FPDFText_HasUnicodeMapError{TextPage: text, Index: index})
	if err != nil {
		return nil, err
	}
	m := matrix.Matrix
	f := &font{
		size:  math.Abs(size.FontSize) * math.Hypot(float64(m.C), float64(m.D)),
		angle: math.Atan2(size.FontSize*float64(m.B), size.FontSize*float64(m.A)),
		x:     origin.X, y: origin.Y, unmapped: mapping.HasUnicodeMapError,
	}
	// A font may have no name.
	if info, err := r.FPDFText_GetFontInfo(&requests.FPDFText_GetFontInfo{TextPage: text, Index: index}); err == nil {
		known, ok := r.faces[info.FontName]
		if !ok {
			known = face{boldName.MatchString(info.FontName), monoName.MatchString(info.FontName), symbolfont.Named(info.FontName)}
			r.faces[info.FontName] = known
		}
		f.face = known
	}
	return f, nil
}

// face is what a font's name says of it.
type face struct {
	bold, mono bool
	symbols    symbolfont.Font
}
