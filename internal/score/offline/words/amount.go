package words

import "strings"

// FindNumber returns the index of the range's first word that states the same
// amount as the number at i of other, or -1.
func (t *Text) FindNumber(r Range, other *Text, i int) int {
	a := other.amountAt(i)
	if needsIndex(r, other) {
		return t.amountsIn(r).find(&a)
	}
	return t.scanForAmount(r, &a)
}

// amount is a number that is searched for, with what its neighbours say of it.
type amount struct {
	*Word
	hedge                *Word // nil: none
	inDate               bool
	decadeFrom, decadeTo float64 // equal unless it is a decade
}

func (t *Text) amountAt(i int) amount {
	a := amount{Word: &t.Words[i], hedge: t.hedgeOf(i), inDate: t.InDate(i)}
	if t.IsDecade(i) {
		a.decadeFrom, a.decadeTo = t.decadeYears(i)
	}
	return a
}

func (t *Text) scanForAmount(r Range, a *amount) int {
	for at := r.From; at < r.To; at++ {
		if t.mayStateAmount(at) && a.isStatedBy(&t.Words[at]) {
			return at
		}
	}
	return -1
}

// mayStateAmount reports whether the word at i is a number, a month, or a unit with no number before it.
func (t *Text) mayStateAmount(i int) bool {
	w := &t.Words[i]
	return w.Kind == Number || w.Is(Month) || w.Is(Unit) && (i == 0 || t.Words[i-1].Kind != Number)
}

// isStatedBy reports whether a number, month or unit states the amount. Any new
// way to do so needs a search in [numberGroup.find] as well.
func (a *amount) isStatedBy(w *Word) bool {
	switch {
	case w.Kind == Number:
		return SameNumber(a.Word, w) || a.hedge != nil && isRounded(a.Word, w) && a.hedge.admits(a.Value, w.Value) ||
			w.IsYear() && a.decadeFrom <= w.Value && w.Value < a.decadeTo
	case w.Is(Month):
		return w.Value == a.Value && a.inDate
	}
	return equalsOneUnit(a.Word, w.Term)
}

// IsDecade reports whether the word at i is one such as "1980s".
func (t *Text) IsDecade(i int) bool {
	w := &t.Words[i]
	return w.IsYear() && strings.HasPrefix(t.Raw[w.End-1:], "0s")
}

// decadeYears returns the bounds of the decade at i, or of its "early" or "late" half.
func (t *Text) decadeYears(i int) (from, to float64) {
	from, to = t.Words[i].Value, t.Words[i].Value+10
	switch {
	case i > 0 && t.Words[i-1].form == "early":
		to -= 5
	case i > 0 && t.Words[i-1].form == "late":
		from += 5
	}
	return from, to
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
