package words

import "strings"

// maxScanned bounds the words that a search for a loose match reads.
const maxScanned = 4000

// longText is the most words that are searched without an index.
const longText = 256

// needsIndex reports whether reading the range once for each word of other would be slow.
func needsIndex(r Range, other *Text) bool { return min(r.To-r.From, len(other.Words)) > longText }

// Supports reports whether a range of t states the word at i of other: as the same
// word, another form, a synonym, an abbreviation or the same number. Any new way
// to do so needs a [clue], and what it reads of other a place in [usage].
func (t *Text) Supports(r Range, other *Text, i int) bool {
	w := &other.Words[i]
	if w.Kind == Number {
		return t.FindNumber(r, other, i) >= 0
	}
	if t.hasSameWord(r, other, i) {
		return true
	}
	if w.Is(Ideograph) {
		return false
	}
	r.To = min(r.To, r.From+maxScanned)
	if w.Is(Month) || w.Is(Unit) {
		for at := r.From; at < r.To; at++ {
			if n := &t.Words[at]; n.Kind == Number && (w.Is(Month) && n.Value == w.Value && t.InDate(at) || w.Is(Unit) && equalsOneUnit(n, w.Term)) {
				return true
			}
		}
		return false
	}
	return t.hasRelatedWord(r, w) || w.Capital && t.abbreviates(r, other, i)
}

// hasRelatedWord finds what stemming misses: "Italy" for "Italian", and the parts
// of German compounds.
func (t *Text) hasRelatedWord(r Range, w *Word) bool {
	stem := w.Stem
	if len(stem) < 4 || t.Language != German && !t.prefixes.mayHold(hashPrefix(stemPrefix(stem))) {
		return false
	}
	parts, own := 0, stemPrefix(stem)
	for at := r.From; at < r.To; at++ {
		c := &t.Words[at]
		if c.prefix == own && relatedStems(stem, c.Stem, w.Name || w.Capital && w.IsRare()) {
			return true
		}
		if t.Language == German && c.prefix != 0 && (len(stem) > 7 || len(c.Stem) > 7) {
			if strings.Contains(c.Stem, stem) {
				return true
			}
			if len(c.Stem) > parts && strings.Contains(stem, c.Stem) {
				parts = len(c.Stem)
			}
		}
	}
	return parts*5 >= len(stem)*2 // a part must be two fifths of the compound
}

// relatedStems reports whether two stems begin alike for most of their length.
func relatedStems(a, b string, name bool) bool {
	if len(a) > len(b) {
		a, b = b, a
	}
	n := 0
	for n < len(a) && a[n] == b[n] {
		n++
	}
	if name { // Austria is not Australia
		return n >= len(a)-1 && n >= 4 && (strings.HasSuffix(b, "an") || strings.HasSuffix(b, "es") || strings.HasSuffix(b, "ish") || strings.HasSuffix(a, "an") && n == len(a))
	}
	return n >= 6 || n >= 5 && n >= len(a)-1 || n == len(a) && len(b)-n <= 4
}

// abbreviates reports whether the word at i of other is the initials of words
// in the range, or one of the words whose initials are there.
func (t *Text) abbreviates(r Range, other *Text, i int) bool {
	if short := other.acronym(i); short != "" {
		for at := r.From; at < r.To; at++ {
			if t.initialsEnd(at, short) > 0 {
				return true
			}
		}
		return false
	}
	for at := r.From; at < r.To; at++ {
		if short := t.acronym(at); short != "" {
			for from := max(0, i-len(short)-1); from <= i; from++ {
				if other.initialsEnd(from, short) > i {
					return true
				}
			}
		}
	}
	return false
}

// acronym returns the word at i in lower case if it is all capitals.
func (t *Text) acronym(i int) string {
	w := &t.Words[i]
	if last := t.Raw[w.End-1]; !w.Capital || last < 'A' || last > 'Z' || len(w.form) < 2 || len(w.form) > 6 {
		return ""
	}
	return w.form
}

// initialsEnd returns the end of the words from an index on that have the initials, or 0.
func (t *Text) initialsEnd(from int, initials string) int {
	at := from
	for n := 0; n < len(initials); at++ {
		if at == len(t.Words) || at > from && t.Words[at].gap != gapSpace {
			return 0
		}
		w := &t.Words[at]
		if w.form != "" && w.form[0] == initials[n] && (w.Capital || w.Kind == Content && len(initials) > 2) {
			n++
		} else if at == from || w.Kind != Function {
			return 0
		}
	}
	return at
}

// Resembles reports whether t has a near spelling of the word at i of other:
// the same letters with other spaces, a short form, or a slip of a letter or two.
func (t *Text) Resembles(other *Text, i int) bool {
	w := &other.Words[i]
	if w.Kind != Content || w.Is(Ideograph) || w.Family != 0 {
		return w.Is(Ideograph) && t.Has(w.Key)
	}
	for at := range t.Words[:min(len(t.Words), maxScanned)] {
		c := &t.Words[at]
		short, long := w.form, c.form
		if len(short) > len(long) {
			short, long = long, short
		}
		switch {
		case c.Kind != Content || short == "" || len(long) > longestWord || other.Has(c.Key):
		case len(short) == 1 && c.Capital && w.Capital && short[0] == long[0],
			len(short) >= 3 && strings.HasPrefix(long, short),
			len(short) >= 4 && strings.Contains(long, short),
			len(short) >= 5 && oneTypoApart(short, long):
			return true
		}
	}
	return false
}

// oneTypoApart reports whether two words differ in one letter, or two that are swapped.
func oneTypoApart(short, long string) bool {
	for short != "" && short[0] == long[0] {
		short, long = short[1:], long[1:]
	}
	for short != "" && short[len(short)-1] == long[len(long)-1] {
		short, long = short[:len(short)-1], long[:len(long)-1]
	}
	return len(long) <= 1 || len(long) == 2 && short == long[1:]+long[:1]
}
