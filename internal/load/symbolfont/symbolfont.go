// Package symbolfont knows the fonts that draw other characters than a file
// stores. In Symbol, "m" is μ.
package symbolfont

import (
	"regexp"
	"slices"
	"strings"
)

// Font is a symbol font, or None.
type Font uint8

// The fonts that are known.
const (
	None Font = iota
	Symbol
	Wingdings
	OpenSymbol // LibreOffice draws both of the others with it, and keeps their codes
)

// A PDF adds a tag for a subset, and a style.
var namePattern = regexp.MustCompile(`^(?:[a-z]{6}\+)?(symbol|standardsym(?:l|bolsps)|wingdings|opensymbol)(?:mt)?(?:[-,].*)?$`)

// Named returns the font with a name.
func Named(name string) Font {
	if name == "" { // as for most runs of a Word document
		return None
	}
	switch m := namePattern.FindStringSubmatch(strings.ToLower(name)); {
	case m == nil:
		return None
	case m[1] == "wingdings":
		return Wingdings
	case m[1] == "opensymbol":
		return OpenSymbol
	}
	return Symbol
}

// symbol is Adobe's encoding from code 0x20 on. A space stands for a gap, or a piece of a tall bracket.
var symbol = []rune(` !∀#∃%&∋()*+,−./0123456789:;<=>?` + `≅ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ[∴]⊥_` + `‾αβχδεφγηιϕκλμνοπθρστυϖωξψζ{|}~ ` +
	strings.Repeat(" ", 0x20) + `€ϒ′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…  ↵` + `ℵℑℜ℘⊗⊕∅∩∪⊃⊇⊄⊂⊆∈∉∠∇®©™∏√⋅¬∧∨⇔⇐⇑⇒⇓` + `◊⟨®©™∑           ⟩∫`)

// wingdings holds the pictures that change what a text says.
var wingdings = map[rune]rune{0x6f: '☐', 0xa8: '☐', 0xe0: '→', 0xe8: '→', 0xfb: '✗', 0xfc: '✓', 0xfd: '☒', 0xfe: '☑'}

// privateUse is where Windows puts the codes of a symbol font.
const privateUse = 0xf000

func codeOf(stored rune) rune {
	if stored&^0xff == privateUse {
		return stored - privateUse
	}
	return stored
}

// Shown returns the character that the font draws for a stored one, if that is known, or else the stored one.
func (f Font) Shown(stored rune) (shown rune, known bool) {
	code := codeOf(stored)
	if f == Wingdings || f == OpenSymbol {
		if r, ok := wingdings[code]; ok {
			return r, true
		}
	}
	if i := int(code - ' '); (f == Symbol || f == OpenSymbol) && 0 <= i && i < len(symbol) && (i == 0 || symbol[i] != ' ') {
		return symbol[i], true
	}
	return stored, false
}

// Draws reports whether Symbol has a glyph for r. Where a PDF gives one, such as ×, it is no code.
func Draws(r rune) bool { return r == '-' || r == 'µ' || slices.Contains(symbol, r) }

// MayBeBullet reports whether a stored character is one of those that Word offers as a bullet.
func (f Font) MayBeBullet(stored rune) bool {
	return f != Symbol && strings.ContainsRune("\u006c\u006e\u0071\u0075\u0076\u00a7\u00d8", codeOf(stored))
}
