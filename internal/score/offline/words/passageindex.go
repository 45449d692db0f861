package words

import (
	"iter"
	"math"
	"slices"
	"strings"
)

// passageIndex finds the passages of source that may support a word of other. It
// only narrows the search: [Text.Supports] has the last word.
type passageIndex struct {
	source, other *Text
	last          map[uint64]int32 // by a clue's hash: its last posting
	postings      []posting        // the first is unused, so that 0 ends a chain
	partOf        map[int]string   // by word of other: the source's acronyms that stand for it, with spaces between
}

// posting is a passage that has a clue, and a link to the one before that has it too.
type posting struct{ passage, before int32 }

// A clue is a feature of a word that passages are listed under.
type clue uint64

const (
	clueKey       clue = iota
	clueBefore         // an ideograph with the word before it
	clueAfter          // and with the word after it
	clueAmount         // the key of a value
	clueUnit           // the family of a number's unit
	clueStemHead       // see stemHead
	clueStemPiece      // see stemPieces
	clueAcronym        // as it is written
	clueInitials       // words that an acronym of other stands for
)

// of hashes a clue with its value. A collision only adds a candidate.
func (c clue) of(value uint64) uint64 { return value*hashMultiplier + uint64(c) }

func newPassageIndex(source, other *Text) *passageIndex {
	x := &passageIndex{source: source, other: other, last: make(map[uint64]int32, len(source.Words)),
		postings: make([]posting, 1, 1+2*len(source.Words)), partOf: map[int]string{}}
	wanted := other.acronyms()
	for p, passage := range source.Passages {
		for at := passage.From; at < passage.To; at++ {
			x.addWord(int32(p), at)
			for short := range source.initialsFrom(at, wanted) {
				x.add(int32(p), clueInitials.of(hash(short)))
			}
		}
	}
	offered := source.acronyms()
	for from := range other.Words {
		for short, end := range other.initialsFrom(from, offered) {
			for i := from; i < min(end, from+len(short)+2); i++ { // as far as [Text.abbreviates] looks back
				if other.Words[i].Capital {
					x.partOf[i] += short + " "
				}
			}
		}
	}
	return x
}

func (x *passageIndex) add(passage int32, clue uint64) {
	if last := x.last[clue]; last == 0 || x.postings[last].passage != passage {
		x.last[clue] = int32(len(x.postings))
		x.postings = append(x.postings, posting{passage, last})
	}
}

func (x *passageIndex) addWord(passage int32, at int) {
	t, w := x.source, &x.source.Words[at]
	add := func(clue uint64) { x.add(passage, clue) }
	add(clueKey.of(w.Key))
	if w.Is(Ideograph) {
		t.pairClues(at, add)
	}
	if t.mayStateAmount(at) {
		amountClues(w, add)
	}
	if w.Unit != nil {
		add(clueUnit.of(w.Unit.Family))
	}
	if w.prefix != 0 {
		add(clueStemHead.of(stemHead(w.Stem)))
		t.stemPieces(w.Stem, func(piece uint64) { add(clueStemPiece.of(piece)) })
	}
	if short := t.acronym(at); short != "" {
		add(clueAcronym.of(hash(short)))
	}
}

// candidates calls try with each passage that may support the word at i of other, perhaps twice.
func (x *passageIndex) candidates(i int, try func(passage int)) {
	t, w := x.source, &x.other.Words[i]
	look := func(clue uint64) {
		for n := x.last[clue]; n != 0; n = x.postings[n].before {
			try(int(x.postings[n].passage))
		}
	}
	switch {
	case w.Kind == Number:
		a := x.other.amountAt(i)
		t.amountsIn(t.All()).findEach(&a, func(at int) {
			look(clueKey.of(t.Words[at].Key))
			amountClues(&t.Words[at], look)
		})
	case w.Is(Ideograph) && !x.other.standsAlone(i):
		x.other.pairClues(i, look)
	case w.Is(Month | Unit):
		look(clueKey.of(w.Key))
		look(clueUnit.of(w.Family))
		if w.Is(Month) {
			amountClues(w, look)
		}
	default:
		look(clueKey.of(w.Key))
		if len(w.Stem) >= 4 {
			look(clueStemPiece.of(stemHead(w.Stem)))
			t.stemPieces(w.Stem, func(piece uint64) { look(clueStemHead.of(piece)) })
		}
		if short := x.other.acronym(i); short != "" {
			look(clueInitials.of(hash(short)))
		}
		for short := range strings.FieldsSeq(x.partOf[i]) {
			look(clueAcronym.of(hash(short)))
		}
	}
}

func (t *Text) pairClues(i int, use func(clue uint64)) {
	own := t.Words[i].Key * hashMultiplier
	if i > 0 {
		use(clueBefore.of(own + t.Words[i-1].Key))
	}
	if i+1 < len(t.Words) {
		use(clueAfter.of(own + t.Words[i+1].Key))
	}
}

func amountClues(w *Word, use func(clue uint64)) {
	use(clueAmount.of(numberKey(math.Abs(w.Value)))) // 0 and -0 are one value with two keys
	if w.AltValue != 0 {
		use(clueAmount.of(numberKey(math.Abs(w.AltValue))))
	}
}

// stemHead hashes the start of a stem that any longer related stem has among its
// [Text.stemPieces]. See [Text.hasRelatedWord].
func stemHead(stem string) uint64 { return hash(stem[:min(max(len(stem)-1, 4), 6)]) }

// stemPieces hashes the first four, five and six bytes of a stem. In German, where
// it may be a compound, it does so from every byte on.
func (t *Text) stemPieces(stem string, use func(piece uint64)) {
	for ; len(stem) >= 4; stem = stem[1:] {
		for n := 4; n <= min(len(stem), 6); n++ {
			use(hash(stem[:n]))
		}
		if t.Language != German {
			return
		}
	}
}

// acronymsByLetter lists acronyms under their first byte.
type acronymsByLetter [256][]string

func (t *Text) acronyms() *acronymsByLetter {
	var all acronymsByLetter
	for i := range t.Words {
		if short := t.acronym(i); short != "" {
			all[short[0]] = append(all[short[0]], short)
		}
	}
	for letter, list := range all {
		slices.Sort(list)
		all[letter] = slices.Compact(list)
	}
	return &all
}

// initialsFrom yields each acronym that stands for the words from an index on, with their end.
func (t *Text) initialsFrom(from int, acronyms *acronymsByLetter) iter.Seq2[string, int] {
	return func(yield func(string, int) bool) {
		form := t.Words[from].form
		if form == "" {
			return
		}
		for _, short := range acronyms[form[0]] {
			if end := t.initialsEnd(from, short); end > 0 && !yield(short, end) {
				return
			}
		}
	}
}
