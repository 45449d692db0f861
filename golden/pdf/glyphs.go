package pdf

import (
	"fmt"
	"math"
	"regexp"
	"unicode"
	"unicode/utf16"

	"github.com/klippa-app/go-pdfium/references"
	"github.com/klippa-app/go-pdfium/requests"
	"github.com/klippa-app/go-pdfium/structs"
)

// glyph is a character on a page, in the page's own coordinates.
type glyph struct {
	char rune
	box  structs.FPDF_FS_RECTF // as high as its font, whatever its shape
	font *font                 // nil for white space
}

// font is how a run of glyphs is set.
type font struct {
	size       float64
	angle      float64 // of the baseline, counterclockwise
	x, y       float64 // a point on the baseline
	bold, mono bool
	unmapped   bool // its characters are only codes, since it has no Unicode map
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
	var glyphs []glyph
	var last glyph // that was not white space
	for i := range count.Count {
		char, err := r.FPDFText_GetUnicode(&requests.FPDFText_GetUnicode{TextPage: text, Index: i})
		if err != nil {
			return nil, err
		}
		g := glyph{char: rune(char.Unicode)}
		if n := len(glyphs) - 1; n >= 0 && utf16.IsSurrogate(glyphs[n].char) && utf16.IsSurrogate(g.char) {
			glyphs[n].char = utf16.DecodeRune(glyphs[n].char, g.char)
			continue
		}
		if !unicode.IsSpace(g.char) {
			if g, err = r.place(text, i, g.char, last); err != nil {
				return nil, err
			}
			last = g
		}
		glyphs = append(glyphs, g)
	}
	_, err = r.FPDFText_ClosePage(&requests.FPDFText_ClosePage{TextPage: text})
	return glyphs, err
}

// place finds where a character is. Asking for its font is slow, so that is
// done only where the height shows that the font or the line has changed.
func (r *reader) place(text references.FPDF_TEXTPAGE, index int, char rune, last glyph) (glyph, error) {
	box, err := r.FPDFText_GetLooseCharBox(&requests.FPDFText_GetLooseCharBox{TextPage: text, Index: index})
	if err != nil {
		return glyph{}, err
	}
	g := glyph{char: char, box: box.Rect, font: last.font}
	if last.font == nil || g.box.Top != last.box.Top || g.box.Bottom != last.box.Bottom || g.box.Left > last.box.Right+1 {
		g.font, err = r.font(text, index)
	}
	return g, err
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
			known = face{boldName.MatchString(info.FontName), monoName.MatchString(info.FontName)}
			r.faces[info.FontName] = known
		}
		f.bold, f.mono = known.bold, known.mono
	}
	return f, nil
}

// face is what a font's name says of it.
type face struct{ bold, mono bool }
