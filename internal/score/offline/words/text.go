// Package words reads text as the words, numbers and clauses that the offline
// judge compares. It knows English, German and Chinese; words of other
// languages are compared as they are spelled.
package words

import (
	"iter"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/ragtest/ragtest/internal/text/span"
)

// Word is one occurrence of a term. A phrase or a number is one word.
type Word struct {
	*Term
	span.Span
	Key      uint64 // the term's, kept here because searches read little else
	Unit     *Term  // of a number; nil: none
	Sentence int32  // index into Text.Sentences
	Clause   int32  // index into Text.Clauses
	prefix   uint32 // the first four bytes of a content word's stem; 0: none
	Capital  bool
	Name     bool // capitalised where only a name would be
	Negated  bool // in the scope of a negation
	weight   uint8
	gap      gap // what parts it from the word before
}

// Weight is how much of a fact the word carries, a plain word being [OneWord].
// Weights are integers so that sums are the same on every platform.
func (w *Word) Weight() int { return int(w.weight) }

// IsYear reports whether the word is a number that looks like a year.
func (w *Word) IsYear() bool {
	return w.Kind == Number && w.Len() == 4 && w.Value >= 1000 && w.Value < 2200
}

// Range is the words from index From up to, but not including, To.
type Range struct{ From, To int }

// Single is the range of the word at i alone.
func Single(i int) Range { return Range{i, i + 1} }

// Empty reports whether the range holds no word.
func (r Range) Empty() bool { return r.From >= r.To }

// Text is one or more passages, read as words. It is not safe for concurrent use.
type Text struct {
	Raw       string // the passages, joined
	Language  Language
	Words     []Word
	Sentences []Range
	Clauses   []Range
	Passages  []Range

	// An open-addressed table from key to first occurrence, and chains from
	// there on. Both hold an index plus one.
	first, next []int32
	prefixes    bloomFilter // of every word's prefix
	lower       []byte      // the scanner's buffer
	weight      int         // of all words

	// Each is built when a search first needs it.
	places     []int32 // the indexes of words, a key at a time
	placesOf   []Range // by the index of a key's first word: its part of places
	amounts    map[Range]*amountIndex
	neighbours map[Range]neighbourIndex
}

// Separator joins the passages in [Text.Raw].
const Separator = "\n\x00\n"

// Read reads passages. Texts that are compared must be read in one language.
func Read(language Language, passages ...string) *Text {
	t := textPool.Get().(*Text)
	t.Raw, t.Language, t.Passages = strings.Join(passages, Separator), language, t.Passages[:0]
	s := scanner{lexicon: language.lexicon(), raw: t.Raw, words: slices.Grow(t.Words[:0], len(t.Raw)/5+4), lower: t.lower}
	at := 0
	for _, p := range passages {
		from := len(s.words)
		s.scan(at, at+len(p))
		s.joinPhrases(from)
		t.Passages = append(t.Passages, Range{from, len(s.words)})
		at += len(p) + len(Separator)
	}
	t.Words, t.lower = s.words, s.lower
	t.splitClauses()
	for _, sentence := range t.Sentences {
		t.markNames(t.In(sentence))
	}
	for _, clause := range t.Clauses {
		t.markNegated(t.In(clause))
	}
	t.index()
	return t
}

var textPool = sync.Pool{New: func() any { return new(Text) }}

// Release lets [Read] reuse the memory of a text that is no longer needed.
func (t *Text) Release() {
	t.Raw, t.amounts, t.neighbours = "", nil, nil
	textPool.Put(t)
}

// In returns the words of a range.
func (t *Text) In(r Range) []Word { return t.Words[r.From:r.To] }

// All is the range of every word.
func (t *Text) All() Range { return Range{0, len(t.Words)} }

// Quote returns a range as it was written.
func (t *Text) Quote(r Range) string {
	if r.Empty() {
		return ""
	}
	return t.Raw[t.Words[r.From].Start:t.Words[r.To-1].End]
}

// Spelling returns the word at i as it was written.
func (t *Text) Spelling(i int) string { return t.Words[i].Of(t.Raw) }

// SentenceOf returns the sentence that holds the word at i.
func (t *Text) SentenceOf(i int) Range { return t.Sentences[t.Words[i].Sentence] }

// ClauseOf returns the clause that holds the word at i.
func (t *Text) ClauseOf(i int) Range { return t.Clauses[t.Words[i].Clause] }

// Holds reports whether i lies in the range.
func (r Range) Holds(i int) bool { return r.From <= i && i < r.To }

// Weight sums the weights of a range's words.
func (t *Text) Weight(r Range) int {
	if r == t.All() {
		return t.weight
	}
	sum := 0
	for i := r.From; i < r.To; i++ {
		sum += t.Words[i].Weight()
	}
	return sum
}

// First returns the index of the first word with the key, or -1.
func (t *Text) First(key uint64) int { return int(t.first[t.slot(key)]) - 1 }

// Next returns the index of the next word with the same key as that at i, or -1.
func (t *Text) Next(i int) int { return int(t.next[i]) - 1 }

// Occurrences yields the index of each word with the key, up to limit of them.
func (t *Text) Occurrences(key uint64, limit int) iter.Seq[int] {
	return func(yield func(int) bool) {
		for at, n := t.First(key), 0; at >= 0 && n < limit && yield(at); n++ {
			at = t.Next(at)
		}
	}
}

// Places is [Text.Occurrences] as a list, which can be searched by halves.
func (t *Text) Places(key uint64, limit int) []int32 {
	first := t.First(key)
	if first < 0 {
		return nil
	}
	if len(t.placesOf) == 0 {
		t.placesOf = append(t.placesOf, make([]Range, len(t.Words))...)
	}
	r := &t.placesOf[first]
	if r.Empty() {
		r.From = len(t.places)
		for at := first; at >= 0; at = t.Next(at) {
			t.places = append(t.places, int32(at))
		}
		r.To = len(t.places)
	}
	return t.places[r.From:min(r.To, r.From+limit)]
}

// Has reports whether any word has the key.
func (t *Text) Has(key uint64) bool { return t.First(key) >= 0 }

// Find returns the index of the range's first word with the key, or -1.
func (t *Text) Find(r Range, key uint64) int {
	if r == t.All() {
		return t.First(key)
	}
	for i := r.From; i < r.To; i++ {
		if t.Words[i].Key == key {
			return i
		}
	}
	return -1
}

func (t *Text) slot(key uint64) int {
	mask := len(t.first) - 1
	at := int(key*hashMultiplier>>33) & mask
	for t.first[at] != 0 && t.Words[t.first[at]-1].Key != key {
		at = (at + 1) & mask
	}
	return at
}

func (t *Text) index() {
	size := 4 << bits.Len(uint(max(len(t.Words), 1)-1)) // a sparse table settles most searches at the first slot
	table := slices.Grow(t.first[:0], size+len(t.Words))[:size+len(t.Words)]
	clear(table)
	t.prefixes, t.weight, t.places, t.placesOf = bloomFilter{}, 0, t.places[:0], t.placesOf[:0]
	t.first, t.next = table[:size], table[size:]
	for i := len(t.Words) - 1; i >= 0; i-- {
		w := &t.Words[i]
		w.Key, w.weight = w.Term.Key, w.Term.weight()
		t.weight += w.Weight()
		if w.Kind == Content && len(w.Stem) >= 4 {
			w.prefix = stemPrefix(w.Stem)
			t.prefixes.add(hashPrefix(w.prefix))
		}
		at := t.slot(w.Key)
		t.next[i], t.first[at] = t.first[at], int32(i+1)
	}
}

// longestSentence bounds, in words, the work that one sentence can cause.
const longestSentence = 120

func (t *Text) splitClauses() {
	t.Sentences, t.Clauses = t.Sentences[:0], t.Clauses[:0]
	for i := range t.Words {
		w := &t.Words[i]
		sentence := w.gap == gapSentence || i-t.Sentences[len(t.Sentences)-1].From >= longestSentence
		if sentence {
			t.Sentences = append(t.Sentences, Range{From: i})
		}
		if sentence || w.gap == gapClause || w.Is(Joiner) {
			t.Clauses = append(t.Clauses, Range{From: i})
		}
		w.Sentence, w.Clause = int32(len(t.Sentences)-1), int32(len(t.Clauses)-1)
		t.Sentences[w.Sentence].To, t.Clauses[w.Clause].To = i+1, i+1
	}
}

func (t *Text) markNames(sentence []Word) {
	capitals, lower := 0, 0
	for i := range sentence {
		if w := &sentence[i]; w.Kind == Content && w.Capital {
			capitals++
		} else if w.Kind == Content {
			lower++
		}
	}
	for i := range sentence {
		w := &sentence[i]
		if !w.Capital || w.Kind != Content || w.Is(Source) {
			continue
		}
		pair := i+1 < len(sentence) && sentence[i+1].Capital && sentence[i+1].Kind == Content && sentence[i+1].gap == gapSpace
		switch {
		case t.Language == German:
			// Every noun has a capital, but few go without an article or an adjective.
			w.Name = !w.Is(Listed) && (pair || i > 0 && leavesNounBare(&sentence[i-1]) && !hasNounEnding(w.form))
		case i == 0 || t.followsOpeningMark(w):
			w.Name = pair && !w.Is(Listed) && (lower > 0 || capitals <= 3)
		default:
			w.Name = true
		}
	}
}

// followsOpeningMark reports whether w follows a mark after which any word may have a capital.
func (t *Text) followsOpeningMark(w *Word) bool {
	before := strings.TrimRight(t.Raw[max(0, w.Start-6):w.Start], " *_")
	return slices.ContainsFunc([]string{":", "|", "\n", " -", "•"}, func(mark string) bool { return strings.HasSuffix(before, mark) })
}

func leavesNounBare(before *Word) bool {
	return before.Name || before.Kind == Function && !before.Is(Article)
}

func hasNounEnding(form string) bool {
	endings := []string{"ung", "ungen", "heit", "keit", "schaft", "tion", "tionen", "nis", "tät"}
	return slices.ContainsFunc(endings, func(ending string) bool { return strings.HasSuffix(form, ending) })
}

func (t *Text) markNegated(clause []Word) {
	negated := false
	for i := range clause {
		if clause[i].Kind == Negation {
			negated = true
		} else if clause[i].Is(Condition) {
			negated = false
		}
		clause[i].Negated = negated
	}
}
