package words

import "slices"

// fewPassages is the most passages that are each read for every word of a long text.
const fewPassages = 8

// SupportByPassage sums, for each passage of t, the weights of the words of other
// that it [Text.Supports]. It also marks the words with weight that no passage supports.
func (t *Text) SupportByPassage(other *Text, weights []int) (sums []int, missing []bool) {
	if len(t.Passages) > fewPassages && len(other.Words) > longText {
		return newPassageIndex(t, other).support(weights)
	}
	return t.scanPassages(other, weights)
}

func (t *Text) scanPassages(other *Text, weights []int) (sums []int, missing []bool) {
	sums, missing = make([]int, len(t.Passages)), make([]bool, len(weights))
	for i, weight := range weights {
		missing[i] = weight > 0
		for p, passage := range t.Passages {
			if weight > 0 && t.Supports(passage, other, i) {
				sums[p] += weight
				missing[i] = false
			}
		}
	}
	return sums, missing
}

// support is [Text.scanPassages], with one search for all the words of a usage.
func (x *passageIndex) support(weights []int) (sums []int, missing []bool) {
	firstOf, totals := x.groupByUsage(weights)
	sums, missing = make([]int, len(x.source.Passages)), make([]bool, len(weights))
	triedFor := slices.Repeat([]int{-1}, len(sums))
	for i, total := range totals {
		if total == 0 {
			missing[i] = weights[i] > 0 && missing[firstOf[i]]
			continue
		}
		missing[i] = true
		x.candidates(i, func(p int) {
			if triedFor[p] != i && x.source.Supports(x.source.Passages[p], x.other, i) {
				sums[p] += total
				missing[i] = false
			}
			triedFor[p] = i
		})
	}
	return sums, missing
}

// groupByUsage returns, for each word with weight, the first one of its usage. That
// word's total is the weight of them all.
func (x *passageIndex) groupByUsage(weights []int) (firstOf, totals []int) {
	firstOf, totals = make([]int, len(weights)), make([]int, len(weights))
	seen := map[usage]int{}
	for i, weight := range weights {
		if weight == 0 {
			continue
		}
		u := x.usageAt(i)
		first, known := seen[u]
		if !known {
			first, seen[u] = i, i
		}
		firstOf[i] = first
		totals[first] += weight
	}
	return firstOf, totals
}

// usage is all that [Text.Supports] reads of a word and its neighbours.
type usage struct {
	key     uint64
	role    Role
	word    wordUsage
	number  numberUsage
	between [2]uint64 // the keys before and after an ideograph
}

type wordUsage struct {
	stem, acronym, partOf string
	family                uint64
	value                 float64
	capital, name, rare   bool
}

type numberUsage struct {
	numberKind
	value, altValue, decadeFrom, decadeTo float64
	hedge                                 Role
	hedgeNegated, inDate                  bool
}

func (x *passageIndex) usageAt(i int) usage {
	t, w := x.other, &x.other.Words[i]
	u := usage{key: w.Key, role: w.Role}
	switch {
	case w.Kind == Number:
		a := t.amountAt(i)
		u.number = numberUsage{numberKind: kindOf(w), value: w.Value, altValue: w.AltValue, decadeFrom: a.decadeFrom, decadeTo: a.decadeTo, inDate: a.inDate}
		if a.hedge != nil {
			u.number.hedge, u.number.hedgeNegated = a.hedge.Role, a.hedge.Negated
		}
	case !w.Is(Ideograph):
		u.word = wordUsage{w.Stem, t.acronym(i), x.partOf[i], w.Family, w.Value, w.Capital, w.Name, w.IsRare()}
	case !t.standsAlone(i):
		for side, at := range [...]int{i - 1, i + 1} {
			u.between[side] = noNeighbour
			if t.All().Holds(at) {
				u.between[side] = t.Words[at].Key
			}
		}
	}
	return u
}

// noNeighbour stands for the key before the first word and after the last.
const noNeighbour = 1
