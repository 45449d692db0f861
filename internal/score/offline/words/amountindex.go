package words

import (
	"cmp"
	"math"
	"slices"
	"sort"
)

// amountIndex finds what [Text.scanForAmount] would. It only narrows the
// search: [amount.isStatedBy] has the last word.
type amountIndex struct {
	words  []Word
	named  []int // the first of each month, and of each unit with no number before it
	groups map[numberKind]*numberGroup
}

// numberKind is all but the value that decides whether a number states an amount.
type numberKind struct {
	hasUnit, year bool
	version       bool
	decimals      uint8
	unit, family  uint64
	unitSize      float64
}

func kindOf(w *Word) numberKind {
	if w.Unit == nil {
		return numberKind{year: w.IsYear(), version: w.Is(Version), decimals: w.decimals}
	}
	return numberKind{hasUnit: true, year: w.IsYear(), decimals: w.decimals, unit: w.Unit.Key, family: w.Unit.Family, unitSize: w.Unit.Value}
}

// numberGroup holds the first place of each number of one kind.
type numberGroup struct {
	numberKind
	byKey      map[uint64]int
	byAltValue map[float64]int
	byValue    []placedValue // ascending
	earliest   []int         // of the stretch of byValue that a binary search halves here
}

type placedValue struct {
	value float64
	at    int
}

func (t *Text) amountsIn(r Range) *amountIndex {
	if t.amounts == nil {
		t.amounts = map[Range]*amountIndex{}
	}
	if t.amounts[r] == nil {
		t.amounts[r] = newAmountIndex(t, r)
	}
	return t.amounts[r]
}

func newAmountIndex(t *Text, r Range) *amountIndex {
	x := &amountIndex{words: t.Words, groups: map[numberKind]*numberGroup{}}
	for at := r.From; at < r.To; at++ {
		switch w := &t.Words[at]; {
		case w.Kind == Number:
			x.addNumber(at)
		case t.mayStateAmount(at) && !slices.ContainsFunc(x.named, func(i int) bool { return sameMeasure(&t.Words[i], w) }):
			x.named = append(x.named, at)
		}
	}
	for _, g := range x.groups {
		slices.SortFunc(g.byValue, func(a, b placedValue) int { return cmp.Or(cmp.Compare(a.value, b.value), a.at-b.at) })
		g.byValue = slices.CompactFunc(g.byValue, func(a, b placedValue) bool { return a.value == b.value })
		g.earliest = make([]int, len(g.byValue))
		g.markEarliest(0, len(g.byValue))
	}
	return x
}

func sameMeasure(a, b *Word) bool {
	return a.Value == b.Value && a.Family == b.Family && a.Is(Month) == b.Is(Month)
}

func (x *amountIndex) addNumber(at int) {
	w := &x.words[at]
	kind := kindOf(w)
	g := x.groups[kind]
	if g == nil {
		g = &numberGroup{numberKind: kind, byKey: map[uint64]int{}, byAltValue: map[float64]int{}}
		x.groups[kind] = g
	}
	if _, seen := g.byKey[w.Key]; !seen {
		g.byKey[w.Key] = at
	}
	if _, seen := g.byAltValue[w.AltValue]; !seen && w.AltValue != 0 {
		g.byAltValue[w.AltValue] = at
	}
	g.byValue = append(g.byValue, placedValue{w.Value, at})
}

func (g *numberGroup) markEarliest(from, to int) int {
	if from == to {
		return math.MaxInt
	}
	mid := (from + to) / 2
	g.earliest[mid] = min(g.byValue[mid].at, g.markEarliest(from, mid), g.markEarliest(mid+1, to))
	return g.earliest[mid]
}

// amountSearch keeps the first word so far that states an amount.
type amountSearch struct {
	*amount
	words []Word
	first int          // len(words): none
	each  func(at int) // if not nil, it is given every such word, and none is kept
}

func (s *amountSearch) try(at int) {
	switch {
	case at >= s.first || !s.isStatedBy(&s.words[at]):
	case s.each != nil:
		s.each(at)
	default:
		s.first = at
	}
}

func (x *amountIndex) find(a *amount) int {
	s := amountSearch{amount: a, words: x.words, first: len(x.words)}
	x.search(&s)
	if s.first == len(x.words) {
		return -1
	}
	return s.first
}

// findEach calls use with words that state the amount. Any other word that
// does has the key, the value or the other reading of one of them.
func (x *amountIndex) findEach(a *amount, use func(at int)) {
	x.search(&amountSearch{amount: a, words: x.words, first: len(x.words), each: use})
}

func (x *amountIndex) search(s *amountSearch) {
	for _, at := range x.named {
		s.try(at)
	}
	for _, g := range x.groups {
		g.find(s)
	}
}

func (g *numberGroup) find(s *amountSearch) {
	if g.year && s.decadeFrom < s.decadeTo {
		g.tryBetween(s, s.decadeFrom, s.decadeTo, 1)
	}
	if s.Unit != nil && g.hasUnit && s.Unit.Key != g.unit {
		if s.Unit.Family == g.family && s.Unit.Value != 0 {
			low, high := boundsOfShare(s.Value*s.Unit.Value, conversionError)
			g.tryBetween(s, low, high, g.unitSize)
		}
		return
	}
	if at, ok := g.byKey[s.Key]; ok {
		s.try(at)
	}
	if at, ok := g.byAltValue[s.Value]; ok {
		s.try(at)
	}
	if s.AltValue != 0 {
		g.tryBetween(s, s.AltValue, s.AltValue, 1)
	}
	if s.hedge != nil && !g.year && s.Value >= 1 {
		low, high := boundsOfShare(s.Value, roundingError)
		half := lastPlace(s.Value) / 2
		low, high = max(low, s.Value-half), min(high, s.Value+half)
		if !s.hedge.admits(s.Value, math.Inf(-1)) {
			low = s.Value
		}
		if !s.hedge.admits(s.Value, math.Inf(1)) {
			high = s.Value
		}
		g.tryBetween(s, low, high, 1)
	}
}

// boundsOfShare returns the least and greatest number that is [withinShare] of a value.
func boundsOfShare(value, share float64) (low, high float64) {
	a, b := value*(1-share), value/(1-share)
	return min(a, b), max(a, b)
}

// tryBetween tries the numbers that, times a scale, lie from low to high. It
// skips each stretch with no word earlier than the one found.
func (g *numberGroup) tryBetween(s *amountSearch, low, high, scale float64) {
	const slack = 1e-12 // for the rounding of the bounds
	low, high = low-slack*math.Abs(low), high+slack*math.Abs(high)
	start := sort.Search(len(g.byValue), func(i int) bool { return g.byValue[i].value*scale >= low })
	end := sort.Search(len(g.byValue), func(i int) bool { return g.byValue[i].value*scale > high })
	g.tryStretch(s, Range{start, end}, 0, len(g.byValue))
}

func (g *numberGroup) tryStretch(s *amountSearch, wanted Range, from, to int) {
	mid := (from + to) / 2
	if max(from, wanted.From) >= min(to, wanted.To) || g.earliest[mid] >= s.first {
		return
	}
	s.try(g.earliest[mid]) // if it fits, both halves are skipped
	s.try(g.byValue[mid].at)
	g.tryStretch(s, wanted, from, mid)
	g.tryStretch(s, wanted, mid+1, to)
}
