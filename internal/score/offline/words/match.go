package words

import "strings"

// maxScanned bounds the words that a search for a loose match reads.
const maxScanned = 4000

// Supports reports whether a range of t states the word at i of other: as the same
// word, another form, a synonym, an abbreviation or the same number.
func (t *Text) Supports(r Range, other *Text, i int) bool {
	w := &other.Words[i]
	if w.Kind == Number {
		return t.FindNumber(r, other, i) >= 0
	}
	at := t.First(w.Key)
	if !r.Empty() && t.Words[r.From].Key == w.Key {
		at = r.From
	}
	for ; at >= 0 && at < r.To; at = t.Next(at) {
		if at >= r.From && (!w.Is(Ideograph) || t.sameCharacterPair(at, other, i)) && (w.Is(People) || !t.namesLanguage(at)) {
			return true
		}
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

// namesLanguage recognises "in French", which says nothing of France.
func (t *Text) namesLanguage(i int) bool {
	return t.Words[i].Is(People) && i > 0 && t.Words[i-1].form == "in" && (!t.ClauseOf(i).Holds(i+1) || t.Words[i+1].Kind != Content)
}

// sameCharacterPair reports whether two equal characters also share a neighbour, or
// stand alone: most characters turn up somewhere in a long text by chance.
func (t *Text) sameCharacterPair(at int, other *Text, i int) bool {
	alone := true
	for _, step := range [...]int{-1, 1} {
		if i+step < 0 || i+step >= len(other.Words) {
			continue
		}
		next := &other.Words[i+step]
		alone = alone && !next.Is(Ideograph)
		if at+step >= 0 && at+step < len(t.Words) && t.Words[at+step].Key == next.Key {
			return true
		}
	}
	return alone
}

// FindNumber returns the index of a word in the range that states the same
// amount as the number at i of other, or -1.
func (t *Text) FindNumber(r Range, other *Text, i int) int {
	n := &other.Words[i]
	hedge := other.hedgeOf(i)
	decade := other.IsDecade(i)
	for at := r.From; at < r.To; at++ {
		switch w := &t.Words[at]; {
		case w.Kind == Number:
			if SameNumber(n, w) || hedge != nil && isRounded(n, w) && hedge.admits(n.Value, w.Value) ||
				decade && w.IsYear() && other.decadeContains(i, w.Value) {
				return at
			}
		case w.Is(Month):
			if w.Value == n.Value && other.InDate(i) {
				return at
			}
		case w.Is(Unit):
			if equalsOneUnit(n, w.Term) && (at == 0 || t.Words[at-1].Kind != Number) {
				return at
			}
		}
	}
	return -1
}

// IsDecade reports whether the word at i is one such as "1980s".
func (t *Text) IsDecade(i int) bool {
	w := &t.Words[i]
	return w.IsYear() && strings.HasPrefix(t.Raw[w.End-1:], "0s")
}

// decadeContains reports whether a year lies in the decade at i, and in its "early" or "late" half.
func (t *Text) decadeContains(i int, year float64) bool {
	from, to := t.Words[i].Value, t.Words[i].Value+10
	switch {
	case i > 0 && t.Words[i-1].form == "early":
		to -= 5
	case i > 0 && t.Words[i-1].form == "late":
		from += 5
	}
	return from <= year && year < to
}

// hedgeOf returns the "about" or "over" of the number at i, or nil.
func (t *Text) hedgeOf(i int) *Word {
	switch {
	case i > 0 && t.Words[i-1].Is(Hedge):
		return &t.Words[i-1]
	case i > 1 && t.Words[i-2].Is(Hedge) && t.Words[i-1].Term == t.Words[i].Unit:
		return &t.Words[i-2]
	}
	return nil
}

// admits reports whether an amount lies on the side of a bound that the hedge names.
func (w *Word) admits(bound, amount float64) bool {
	return w.Negated || (!w.Is(Above) || amount > bound) && (!w.Is(Below) || amount < bound)
}

// InDate reports whether the number at i is part of a date such as 2024-03-05.
func (t *Text) InDate(i int) bool {
	w := &t.Words[i]
	joins := func(at int) bool { return strings.IndexByte("-/.", t.Raw[at]) >= 0 }
	return i > 0 && t.Words[i-1].Kind == Number && t.Words[i-1].End == w.Start-1 && joins(w.Start-1) ||
		i+1 < len(t.Words) && t.Words[i+1].Kind == Number && t.Words[i+1].Start == w.End+1 && joins(w.End)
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
