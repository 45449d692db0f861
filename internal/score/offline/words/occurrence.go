package words

// hasSameWord reports whether the range has the word at i of other, in the same use.
func (t *Text) hasSameWord(r Range, other *Text, i int) bool {
	w := &other.Words[i]
	at := t.First(w.Key)
	switch {
	case at < 0 || at >= r.To:
		return false
	case at >= r.From && t.isSameUse(at, other, i):
		return true
	case needsIndex(r, other):
		return t.neighboursIn(r).has(other, i)
	case at < r.From:
		at = t.Find(r, w.Key)
	}
	for ; at >= 0 && at < r.To; at = t.Next(at) {
		if t.isSameUse(at, other, i) {
			return true
		}
	}
	return false
}

// isSameUse reports whether two words with one key count as the same.
func (t *Text) isSameUse(at int, other *Text, i int) bool {
	w := &other.Words[i]
	return (!w.Is(Ideograph) || t.sameCharacterPair(at, other, i)) && (w.Is(People) || !t.namesLanguage(at))
}

// namesLanguage recognises "in French", which says nothing of France.
func (t *Text) namesLanguage(i int) bool {
	return t.Words[i].Is(People) && i > 0 && t.Words[i-1].form == "in" && (!t.ClauseOf(i).Holds(i+1) || t.Words[i+1].Kind != Content)
}

// sameCharacterPair reports whether two equal characters also share a neighbour, or
// stand alone: most characters turn up somewhere in a long text by chance.
func (t *Text) sameCharacterPair(at int, other *Text, i int) bool {
	for _, step := range [...]int{-1, 1} {
		if other.All().Holds(i+step) && t.All().Holds(at+step) && t.Words[at+step].Key == other.Words[i+step].Key {
			return true
		}
	}
	return other.standsAlone(i)
}

// standsAlone reports whether no ideograph stands beside the word at i.
func (t *Text) standsAlone(i int) bool {
	return (i == 0 || !t.Words[i-1].Is(Ideograph)) && (i+1 == len(t.Words) || !t.Words[i+1].Is(Ideograph))
}

// neighbourIndex answers [Text.isSameUse] for a whole range at once. An entry
// is false if the word only ever names a language there.
type neighbourIndex map[neighbourKey]bool

// neighbourKey is a word with the one a step away. At step 0 that is the word itself.
type neighbourKey struct {
	word, neighbour uint64
	step            int
}

func (t *Text) neighbourKey(i, step int) neighbourKey {
	return neighbourKey{t.Words[i].Key, t.Words[i+step].Key, step}
}

func (t *Text) neighboursIn(r Range) neighbourIndex {
	if x := t.neighbours[r]; x != nil {
		return x
	}
	x := neighbourIndex{}
	for at := r.From; at < r.To; at++ {
		for step := -1; step <= 1; step++ {
			if t.All().Holds(at + step) {
				key := t.neighbourKey(at, step)
				x[key] = !t.namesLanguage(at) || x[key]
			}
		}
	}
	if t.neighbours == nil {
		t.neighbours = map[Range]neighbourIndex{}
	}
	t.neighbours[r] = x
	return x
}

func (x neighbourIndex) has(other *Text, i int) bool {
	w := &other.Words[i]
	beside := func(step int) bool {
		if !other.All().Holds(i + step) {
			return false
		}
		plain, found := x[other.neighbourKey(i, step)]
		return plain || found && w.Is(People)
	}
	if !w.Is(Ideograph) || other.standsAlone(i) {
		return beside(0)
	}
	return beside(-1) || beside(1)
}
