package docx

import (
	"cmp"
	"strings"
	"unicode"

	"github.com/ragtest/ragtest/internal/load/mdblock"
	"github.com/ragtest/ragtest/internal/load/symbolfont"
)

// setting holds the properties of a run that change how it reads. An empty one is inherited.
type setting struct{ asciiFont, otherFont, vertAlign string }

func settingOf(properties *node) setting {
	fonts := properties.child("rFonts")
	return setting{
		asciiFont: cmp.Or(fonts.attr("asciiTheme"), fonts.attr("ascii")),
		otherFont: cmp.Or(fonts.attr("hAnsiTheme"), fonts.attr("hAnsi")),
		vertAlign: properties.value("vertAlign"),
	}
}

func (s setting) over(base setting) setting {
	return setting{cmp.Or(s.asciiFont, base.asciiFont), cmp.Or(s.otherFont, base.otherFont), cmp.Or(s.vertAlign, base.vertAlign)}
}

// setting returns that of a run with these properties.
func (all styles) setting(properties *node, paragraph style) setting {
	return settingOf(properties).over(all[properties.value("rStyle")].setting).over(paragraph.setting)
}

func (s setting) position() mdblock.Position {
	switch s.vertAlign {
	case "superscript":
		return mdblock.Raised
	case "subscript":
		return mdblock.Lowered
	}
	return mdblock.OnBaseline
}

// shown returns what a run's fonts draw for its text.
func (s setting) shown(text string) string {
	ascii, other := symbolfont.Named(s.asciiFont), symbolfont.Named(cmp.Or(s.otherFont, s.asciiFont))
	return strings.Map(func(r rune) rune {
		font := other
		if r <= unicode.MaxASCII {
			font = ascii
		}
		if font != symbolfont.OpenSymbol { // by its own name, it is a Unicode font
			r, _ = font.Shown(r)
		}
		return r
	}, text)
}
