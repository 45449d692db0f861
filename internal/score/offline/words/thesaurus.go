package words

import (
	"slices"

	"github.com/ragtest/ragtest/internal/score/offline/thesaurus"
)

// thesaurusEntry is what the thesaurus says of an English word.
type thesaurusEntry struct {
	class             thesaurus.Class
	frequency         int
	stem              uint64
	related, opposite []uint64    // stems
	relatedFilter     bloomFilter // of related
}

func (s *thesaurusEntry) relates(other *thesaurusEntry) bool {
	return s.relatedFilter.mayHold(other.stem) && slices.Contains(s.related, other.stem)
}

func lookUp(stem string) *thesaurusEntry {
	e := thesaurus.Lookup(stem)
	hashes := make([]uint64, 0, len(e.Related)+len(e.Opposite))
	for _, other := range slices.Concat(e.Related, e.Opposite) {
		hashes = append(hashes, hash(other))
	}
	s := &thesaurusEntry{class: e.Class, frequency: e.Frequency, stem: hash(stem), related: hashes[:len(e.Related)], opposite: hashes[len(e.Related):]}
	for _, h := range s.related {
		s.relatedFilter.add(h)
	}
	return s
}

// IsRare reports whether the word is English to all appearances, yet no common word.
func (t *Term) IsRare() bool {
	return t.thesaurus != nil && t.thesaurus.class == thesaurus.Unlisted && !t.Is(Listed)
}

// IsCommon reports whether the word is a frequent English one.
func (t *Term) IsCommon() bool { return t.thesaurus != nil && t.thesaurus.frequency >= 3 }

// IsVerb reports whether the word is English and most often a verb.
func (t *Term) IsVerb() bool { return t.thesaurus != nil && t.thesaurus.class == thesaurus.Verb }

// IsNoun reports whether the word is English and most often a noun.
func (t *Term) IsNoun() bool {
	return t.thesaurus != nil && (t.thesaurus.class == thesaurus.Thing || t.thesaurus.class == thesaurus.Notion)
}

// IsNounOrAdjective reports whether the word is English and most often a noun or adjective.
func (t *Term) IsNounOrAdjective() bool {
	return t.thesaurus != nil && t.thesaurus.class != thesaurus.Verb && t.thesaurus.class != thesaurus.Adverb
}

// Specificity is the weight of the word at i as a sign of a new fact. Rewording
// changes verbs and common words; it seldom brings in a rare noun.
func (t *Text) Specificity(i int) int {
	w := &t.Words[i]
	switch {
	case w.Kind != Content || w.Is(Ideograph):
		return w.Weight()
	case w.Name:
		return OneWord * 3 / 2
	case w.thesaurus == nil && w.Capital:
		return OneWord * 12 / 10
	case w.thesaurus == nil, w.IsRare() && t.Language == Unknown && !w.Capital: // may be another language's grammar
		return OneWord * 7 / 10
	}
	weight := OneWord*3/2 - w.thesaurus.frequency
	switch w.thesaurus.class {
	case thesaurus.Thing, thesaurus.Unlisted:
		return weight
	case thesaurus.Notion:
		return weight * 9 / 10
	case thesaurus.Adverb:
		return weight / 2
	}
	return weight * 7 / 10
}

// Rarity is the weight of a search term: the more common the word, the less finding it shows.
func (w *Word) Rarity() int {
	if w.thesaurus != nil && !w.Name {
		return OneWord - w.thesaurus.frequency*2/3
	}
	return w.Weight()
}

// Paraphrases reports whether a range of t has a word close in meaning to w.
func (t *Text) Paraphrases(r Range, w *Word) bool {
	if w.thesaurus == nil || w.thesaurus.class == thesaurus.Unlisted || w.Name || w.Family != 0 {
		return false
	}
	for at := r.From; at < min(r.To, r.From+maxScanned); at++ {
		if c := t.Words[at].thesaurus; c != nil && (w.thesaurus.relates(c) || c.relates(w.thesaurus)) {
			return true
		}
	}
	return false
}

// Opposes reports whether the thesaurus gives two words as opposites.
func (t *Term) Opposes(other *Term) bool {
	return t.thesaurus != nil && other.thesaurus != nil && slices.Contains(t.thesaurus.opposite, other.thesaurus.stem)
}
