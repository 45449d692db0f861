package htmltext

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/net/html/atom"

	"github.com/ragtest/ragtest/internal/load/mdblock"
)

// lookAround is how many tokens of a superscript, and how many bytes around it, decide on its mark.
const lookAround = 32

var (
	// Run together, these would read as another number or word: 106, 45.1, (a+b)2, Paris1.
	beforeRaisedDigit = regexp.MustCompile(`(\d[.,]?|\)|\pL{4})$`)
	signed            = regexp.MustCompile(`^[-+−–][\pL\d]`)
	compound          = regexp.MustCompile(`[\pL\d] ?[-+−*/] ?[\pL\d]`)

	// suffixes are raised after a number, and are no power of it.
	suffixes = []string{"st", "nd", "rd", "th", "e", "er", "re", "ère", "ème", "es", "de", "ste", "o", "a", "º", "ª", "tm", "am", "pm"}
)

// openRaised marks a superscript or subscript where it would fuse with the text before it.
func (c *converter) openRaised(i int32) {
	e, before := &c.tokens[i], c.tail()
	text := c.beginning(i)
	if before == "" || text == "" || e.blank != notBlank {
		return
	}
	first, _ := utf8.DecodeRuneInString(text)
	last, _ := utf8.DecodeLastRuneInString(before)
	if e.traits.has(lowered) {
		c.joint = cmp.Or(mdblock.Joint(before, mdblock.OnBaseline, text, mdblock.Lowered), c.joint)
		return
	}
	var fuses bool
	switch note := c.tokens[e.parent].traits.has(fragmentLink) || c.tokens[i+1].traits.has(fragmentLink); {
	case isDigit(last) && c.isNumerator(e):
		c.joint = " "
	case isDigit(first):
		cents := !note && mdblock.IsCents(before, text)
		fuses = !cents && beforeRaisedDigit.MatchString(before) || note && unicode.IsLetter(last)
	case unicode.IsLetter(first):
		fuses = isDigit(last) && (note || !slices.Contains(suffixes, strings.ToLower(strings.TrimRight(text, ". "))))
	default:
		fuses = isDigit(last) && first == '-' || signed.MatchString(text) && (isDigit(last) || unicode.IsLetter(last) || last == ')')
	}
	if fuses {
		c.joint = "^"
		if e.closed && compound.MatchString(text) {
			c.joint, c.bracketed = "^(", i
		}
	}
}

// closeRaised keeps a number after a superscript or subscript apart from one in it.
func (c *converter) closeRaised(i int32) {
	c.joint = ""
	if c.bracketed == i {
		c.show(")")
	}
	last, _ := utf8.DecodeLastRuneInString(c.tail())
	if next := c.tokens[i].end; isDigit(last) && c.tokens[i].holds.has(words) && int(next) < len(c.tokens) && !c.tokens[next].traits.has(raised|lowered) {
		if first, _ := utf8.DecodeRuneInString(c.beginning(next)); isDigit(first) {
			c.joint = " "
		}
	}
}

// isNumerator reports whether e is the 1 of <sup>1</sup>/<sub>2</sub>.
func (c *converter) isNumerator(e *token) bool {
	rest := c.tokens[e.end:]
	return len(rest) > 1 && (rest[0].data == "/" || rest[0].data == "⁄") && rest[1].atom == atom.Sub
}

// beginning returns the first text of token i.
func (c *converter) beginning(i int32) string {
	var text string
	for _, t := range c.tokens[i:min(c.tokens[i].end, i+lookAround)] {
		if t.kind == textToken && len(text) < lookAround {
			text += t.data[:min(len(t.data), lookAround)]
		}
	}
	return text
}

// tail returns the end of the text that the next would touch.
func (c *converter) tail() string {
	text := c.out.String()
	if c.pre != nil {
		text = c.pre.String()
	} else if c.pending != none {
		return ""
	}
	return text[max(len(text)-lookAround, 0):]
}

func isDigit(r rune) bool { return '0' <= r && r <= '9' }
