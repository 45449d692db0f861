package semantic

import (
	"math"
	"unicode"
	"unicode/utf8"
)

// Lexical compares sentences by the words they share, rare words counting most.
//
// It has its own crude notion of a word rather than the retriever's, so that
// better retrieval never moves a chunk boundary.
func Lexical(sentences []string) Similarities {
	terms, weights := indexTerms(sentences)
	s := make(Similarities, len(sentences))
	lengths := make([]float32, len(sentences))
	// seen[t] has bit d set if term t is in the sentence d places before last[t].
	seen, last := make([]uint32, len(weights)), make([]int, len(weights))
	for i, ids := range terms {
		row := &s[i]
		var squares float32
		for _, id := range ids {
			squares += weights[id]
			earlier := seen[id] << (i - last[id])
			seen[id], last[id] = earlier|1, i
			for d := 0; d < MaxDistance && earlier>>(d+1) != 0; d++ {
				if earlier>>(d+1)&1 != 0 {
					row[d] += weights[id]
				}
			}
		}
		lengths[i] = sqrt(squares)
		for d := range min(i, MaxDistance) {
			if row[d] > 0 {
				// The root keeps one near-duplicate pair from outweighing many related ones.
				row[d] = sqrt(row[d] / (lengths[i] * lengths[i-d-1]))
			}
		}
	}
	return s
}

func sqrt(x float32) float32 { return float32(math.Sqrt(float64(x))) }

// indexTerms returns the distinct terms of each sentence, and each term's squared weight.
func indexTerms(sentences []string) (terms [][]int32, weights []float32) {
	type usage struct{ sentences, last int }
	var usages []usage
	var all []int32
	ids := map[uint64]int32{}
	ends := make([]int, len(sentences))
	for i, sentence := range sentences {
		eachTerm(sentence, func(hash uint64) {
			id, ok := ids[hash]
			if !ok {
				id = int32(len(usages))
				ids[hash], usages = id, append(usages, usage{last: -1})
			}
			if u := &usages[id]; u.last != i {
				u.sentences, u.last, all = u.sentences+1, i, append(all, id)
			}
		})
		ends[i] = len(all)
	}
	start := 0
	for _, end := range ends {
		terms, start = append(terms, all[start:end]), end
	}
	for _, u := range usages {
		rarity := float32(math.Log(float64(len(sentences)+1) / float64(u.sentences)))
		weights = append(weights, rarity*rarity)
	}
	return terms, weights
}

// stemLen letters stand for a word, which joins most inflections in most languages.
const stemLen = 5

// eachTerm yields a hash of each word's stem. In scripts without spaces it
// yields runs of two characters, or three where characters are letters.
func eachTerm(text string, yield func(uint64)) {
	var word []rune
	flush := func() {
		if n := len(word); n > 3 && word[n-1] == 's' {
			word = word[:n-1]
		}
		if len(word) > 2 || len(word) == 2 && word[0] > unicode.MaxLatin1 {
			if stem := word[:min(len(word), stemLen)]; !isStopWord(stem) {
				yield(hash(stem))
			}
		}
		word = word[:0]
	}
	gram := 0
	for _, r := range text {
		if n := gramLen(r); n != gram {
			if gram == 0 {
				flush()
			}
			word, gram = word[:0], n
		}
		switch {
		case gram > 0:
			if word = append(word, r); len(word) == gram {
				yield(hash(word))
				word = word[:copy(word, word[1:])]
			}
		case unicode.IsLetter(r) || unicode.IsDigit(r) || r >= utf8.RuneSelf && unicode.IsMark(r):
			word = append(word, unicode.ToLower(r))
		default:
			flush()
		}
	}
	if gram == 0 {
		flush()
	}
}

func gramLen(r rune) int {
	switch {
	case r < 0x0e00:
		return 0
	case unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || r == 'ー':
		return 2
	case unicode.In(r, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar):
		return 3
	}
	return 0
}

func hash(runes []rune) uint64 {
	h := uint64(14695981039346656037)
	for _, r := range runes {
		h = (h ^ uint64(r)) * 1099511628211
	}
	return h
}

// isStopWord reports whether stem is a common English word. Rarity discounts these
// in a long text, but a short one has too few sentences to tell.
func isStopWord(stem []rune) bool {
	var b [stemLen]byte
	for i, r := range stem {
		if r >= utf8.RuneSelf {
			return false
		}
		b[i] = byte(r)
	}
	switch string(b[:len(stem)]) {
	case "the", "and", "for", "are", "was", "were", "with", "that", "thi", "from", "has", "have", "had", "its", "their",
		"they", "but", "not", "can", "will", "into", "than", "then", "when", "which", "also", "been", "you", "your":
		return true
	}
	return false
}
