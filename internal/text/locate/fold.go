package locate

import (
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/ragtest/ragtest/internal/text/span"
)

// Text is a string together with its folded form.
type Text struct {
	src         string
	folded      []byte
	checkpoints []checkpoint // where the two forms line up, about every checkpointEvery bytes
}

type checkpoint struct{ src, folded int }

const checkpointEvery = 128

// Fold prepares s for searching, or for being searched for.
func Fold(s string) *Text {
	folded, checkpoints := appendFolded(nil, s)
	return &Text{s, folded, checkpoints}
}

// String returns the text as it was given.
func (t *Text) String() string { return t.src }

// Len is the length of the folded form, which is 0 for text that shows nothing.
func (t *Text) Len() int { return len(t.folded) }

// asciiFolds holds the folded form of each ASCII byte, or 0 to drop it.
var asciiFolds = func() (folds [utf8.RuneSelf]byte) {
	for c := byte('!'); c <= '~'; c++ {
		folds[c] = c
		if 'A' <= c && c <= 'Z' {
			folds[c] += 'a' - 'A'
		}
	}
	folds['*'], folds['`'], folds['"'] = 0, 0, '\''
	return folds
}()

// appendFolded appends the folded form of s to dst. The checkpoints count from the old end of dst.
func appendFolded(dst []byte, s string) ([]byte, []checkpoint) {
	base := len(dst)
	checkpoints := make([]checkpoint, 0, len(s)/checkpointEvery+1)
	for i := 0; i < len(s); {
		checkpoints = append(checkpoints, checkpoint{i, len(dst) - base})
		for stop := min(i+checkpointEvery, len(s)); i < stop; {
			if s[i] >= utf8.RuneSelf {
				var size int
				dst, size = appendRune(dst, s[i:])
				i += size
				continue
			}
			n := len(dst)
			dst = slices.Grow(dst, stop-i)[:n+stop-i]
			for ; i < stop && s[i] < utf8.RuneSelf; i++ {
				c := asciiFolds[s[i]]
				dst[n] = c
				n += (int(c) + 0xff) >> 8 // a branch on spaces would be mispredicted at every word
			}
			dst = dst[:n]
		}
	}
	return dst, checkpoints
}

// appendRune appends the folded form of the first rune of s, and returns that rune's size.
func appendRune(dst []byte, s string) ([]byte, int) {
	r, size := utf8.DecodeRuneInString(s)
	// Superscripts and fractions stay: 10² is not 102.
	if r < utf8.RuneSelf || isHan(r) || r == utf8.RuneError || r == '´' || unicode.Is(unicode.No, r) {
		return appendSimple(dst, r), size
	}
	parts := norm.NFKD.PropertiesString(s).Decomposition()
	if isHangul(r) { // it is decomposed by rule and is not in that table
		parts = norm.NFD.AppendString(nil, s[:size])
	}
	if parts == nil {
		return appendSimple(dst, r), size
	}
	for _, part := range string(parts) {
		dst = appendSimple(dst, part)
	}
	return dst, size
}

func appendSimple(dst []byte, r rune) []byte {
	switch {
	case r < utf8.RuneSelf:
		if c := asciiFolds[r]; c != 0 {
			return append(dst, c)
		}
		return dst
	case isHan(r):
		return utf8.AppendRune(dst, r)
	case unicode.IsLetter(r) && r != 'ʼ':
		return utf8.AppendRune(dst, unicode.ToLower(unicode.ToUpper(r)))
	case invisible(r):
		return dst
	case strings.ContainsRune("‘’‚‛“”„‟«»‹›′´ʼ", r):
		return append(dst, '\'')
	case r == '−' || unicode.Is(unicode.Pd, r):
		return append(dst, '-')
	}
	return utf8.AppendRune(dst, r)
}

func isHan(r rune) bool    { return 0x4E00 <= r && r <= 0x9FFF }
func isHangul(r rune) bool { return 0xAC00 <= r && r <= 0xD7A3 }

func invisible(r rune) bool {
	if r < utf8.RuneSelf {
		return r <= ' ' || r == 0x7f
	}
	return unicode.IsSpace(r) || unicode.In(r, unicode.Cc, unicode.Cf, unicode.Variation_Selector)
}

// dropped reports whether r has no folded form.
func dropped(r rune) bool { return invisible(r) || r == '*' || r == '`' }

// Blank reports whether s holds only whitespace and other characters that show nothing.
func Blank(s string) bool { return strings.TrimLeftFunc(s, invisible) == "" }

// Trim returns s without the blank text at its ends.
func Trim(text string, s span.Span) span.Span {
	s.Start = s.End - len(strings.TrimLeftFunc(s.Of(text), invisible))
	s.End = s.Start + len(strings.TrimRightFunc(s.Of(text), invisible))
	return s
}

// source maps a span of the folded form, which must not be empty, back to the original.
func (t *Text) source(s span.Span) span.Span {
	return span.Span{Start: t.runeAt(s.Start).Start, End: t.runeAt(s.End - 1).End}
}

// runeAt returns the original rune that gave the folded byte at offset.
func (t *Text) runeAt(offset int) span.Span {
	m := t.checkpoints[sort.Search(len(t.checkpoints), func(i int) bool { return t.checkpoints[i].folded > offset })-1]
	var scratch [64]byte
	for {
		size := 1
		if c := t.src[m.src]; c < utf8.RuneSelf {
			m.folded += (int(asciiFolds[c]) + 0xff) >> 8
		} else {
			var folded []byte
			folded, size = appendRune(scratch[:0], t.src[m.src:])
			m.folded += len(folded)
		}
		if m.folded > offset {
			return span.Span{Start: m.src, End: m.src + size}
		}
		m.src += size
	}
}

// around returns a span of the folded form that holds at least all of s.
func (t *Text) around(s span.Span) span.Span {
	first := sort.Search(len(t.checkpoints), func(i int) bool { return t.checkpoints[i].src > s.Start })
	last := sort.Search(len(t.checkpoints), func(i int) bool { return t.checkpoints[i].src >= s.End })
	folded := span.Span{End: len(t.folded)}
	if first > 0 {
		folded.Start = t.checkpoints[first-1].folded
	}
	if last < len(t.checkpoints) {
		folded.End = t.checkpoints[last].folded
	}
	return folded
}

// widen grows s, where needle was found in text, over the whitespace and
// emphasis at needle's ends that folding dropped, as far as text has them too.
func widen(text string, s span.Span, needle string) span.Span {
	lead := needle[:len(needle)-len(strings.TrimLeftFunc(needle, dropped))]
	for lead != "" {
		_, size := utf8.DecodeLastRuneInString(lead)
		if !strings.HasSuffix(text[:s.Start], lead[len(lead)-size:]) {
			break
		}
		s.Start, lead = s.Start-size, lead[:len(lead)-size]
	}
	for _, r := range needle[len(strings.TrimRightFunc(needle, dropped)):] {
		if !strings.HasPrefix(text[s.End:], string(r)) {
			break
		}
		s.End += utf8.RuneLen(r)
	}
	return s
}
