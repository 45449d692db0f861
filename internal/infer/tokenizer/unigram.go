package tokenizer

import (
	"errors"
	"fmt"
	"slices"
	"unicode/utf8"

	"github.com/tidwall/gjson"
)

// unknownPenalty puts an unknown character this far below the least likely piece.
const unknownPenalty = 10

// unigram is sentencepiece's model: it finds the likeliest split of a word, by Viterbi's algorithm.
type unigram struct {
	vocabulary
	scores       []float64 // log probabilities, by ID
	unknown      int32
	unknownScore float64
}

func parseUnigram(fields map[string]gjson.Result) (*unigram, error) {
	m := &unigram{}
	if fields["byte_fallback"].Bool() {
		return m, unsupported("Unigram option", "byte_fallback", "it to be false")
	}
	for _, entry := range fields["vocab"].ForEach {
		piece, score := entry.Get("0"), entry.Get("1")
		if piece.Type != gjson.String || score.Type != gjson.Number {
			return m, fmt.Errorf("entry %d of the vocabulary is %.80q; want a piece and its score", m.size, entry.Raw)
		}
		m.add(piece.Str, m.size)
		m.scores = append(m.scores, score.Num)
	}
	var ok bool
	if m.unknown, ok = parseID(fields["unk_id"]); !ok || m.unknown >= m.size {
		return m, errors.New("a Unigram model needs an unk_id that is in its vocab")
	}
	m.unknownScore = slices.Min(m.scores) - unknownPenalty
	return m, nil
}

// A split is the likeliest way to reach an offset in a word.
type split struct {
	score      float64
	id, length int32 // of its last piece; length is 0 until there is one
}

func (m *unigram) appendWord(ids []int32, word string, limit int) []int32 {
	first := len(ids)
	// best[i] is the split that ends i bytes into what is left of the word.
	best := make([]split, 1, 64)
	offer := func(start, length int, id int32, score float64) {
		for len(best) <= start+length {
			best = append(best, split{})
		}
		score += best[start].score
		if end := &best[start+length]; end.length == 0 || score > end.score {
			*end = split{score, id, int32(length)}
		}
	}
	for start := 0; word != "" && len(ids) < limit; {
		rest := word[start:]
		_, width := utf8.DecodeRuneInString(rest)
		for length := width; length <= min(len(rest), m.longest); length++ {
			if length < len(rest) && !utf8.RuneStart(rest[length]) {
				continue
			}
			if id, ok := m.ids[rest[:length]]; ok {
				offer(start, length, id, m.scores[id])
			} else if length == width {
				offer(start, length, m.unknown, m.unknownScore)
			}
		}
		if width > m.longest {
			offer(start, width, m.unknown, m.unknownScore)
		}
		// Where no piece reaches further, the split so far is final. So text without
		// spaces needs little memory, and can stop at the limit.
		if start += width; start == len(best)-1 {
			ids = m.appendSplit(ids, best, first)
			word, best = word[start:], append(best[:0], best[start])
			start = 0
		}
	}
	return ids
}

// appendSplit appends the pieces of the last split. A run of unknown characters in
// the word, whose tokens begin at ids[first], is one token.
func (m *unigram) appendSplit(ids []int32, best []split, first int) []int32 {
	from := len(ids)
	for end := len(best) - 1; end > 0; end -= int(best[end].length) {
		ids = append(ids, best[end].id)
	}
	slices.Reverse(ids[from:])
	from = max(from-1, first)
	fused := slices.CompactFunc(ids[from:], func(a, b int32) bool { return a == m.unknown && b == m.unknown })
	return ids[:from+len(fused)]
}
