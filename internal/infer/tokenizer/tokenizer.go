// Package tokenizer turns text into the token IDs that a model reads. It follows a
// Hugging Face tokenizer.json, and gives the IDs that their library gives.
//
// The stages have the names that they have in that file:
//
//	added tokens → normalizer → pre-tokenizer → model → post-processor
//
// The model is WordPiece or Unigram. Added tokens, such as [SEP], are recognised
// in the text too. Invalid UTF-8 is read as U+FFFD.
package tokenizer

import (
	"math"
	"strings"
)

// A Tokenizer is safe for concurrent use.
type Tokenizer struct {
	rawTokens, normalizedTokens addedTokens // found before and after normalizing
	normalize                   normalizer
	words                       preTokenizer
	model                       wordModel
	single, pair                template
	separators                  string // see cutAfter
}

// A wordModel appends the tokens of a word to ids. It may stop once ids holds limit.
type wordModel interface {
	appendWord(ids []int32, word string, limit int) []int32
}

// Encode returns the first tokens of a text, framed by the special tokens:
// maxTokens in all. The special tokens stay even if they alone exceed maxTokens.
func (t *Tokenizer) Encode(text string, maxTokens int) Encoding {
	room := t.single.room(maxTokens)
	ids := t.firstTokens(text, room+1)
	e := t.single.fill(ids[:min(len(ids), room)], nil)
	e.Truncated = len(ids) > room
	return e
}

// EncodePair is Encode for two texts. The longer one loses its end first, and then
// both do: Hugging Face's longest_first.
func (t *Tokenizer) EncodePair(first, second string, maxTokens int) Encoding {
	room := t.pair.room(maxTokens)
	limit := room + 1
	a, b := t.firstTokens(first, limit), t.firstTokens(second, limit)
	// An odd token of room goes to the longer text, so read on until one of them ends.
	for room%2 == 1 && len(a) == limit && len(b) == limit {
		limit *= 4
		a, b = t.firstTokens(first, limit), t.firstTokens(second, limit)
	}
	truncated := len(a)+len(b) > room
	if truncated {
		shorter, longer := &a, &b
		if len(a) > len(b) {
			shorter, longer = &b, &a
		}
		*shorter = (*shorter)[:min(len(*shorter), room/2)]
		*longer = (*longer)[:room-len(*shorter)]
	}
	e := t.pair.fill(a, b)
	e.Truncated = truncated
	return e
}

// firstTokens returns up to limit tokens, reading little more of the text than they cover.
func (t *Tokenizer) firstTokens(text string, limit int) []int32 {
	const bytesPerToken = 6 // enough for most prose at the first try
	size := min(limit, math.MaxInt/bytesPerToken) * bytesPerToken
	for {
		end := t.cutAfter(text, size)
		ids := t.tokens(text[:end], limit)
		if len(ids) == limit || end == len(text) {
			return ids
		}
		size = 2 * end
	}
}

// tokens runs the stages up to the model, and returns up to limit tokens.
func (t *Tokenizer) tokens(text string, limit int) []int32 {
	text = strings.ToValidUTF8(text, "\ufffd")
	ids := make([]int32, 0, min(limit, len(text)/4+1))
	for raw := range t.rawTokens.split(text) {
		if len(ids) >= limit {
			break
		}
		if raw.text == "" {
			ids = append(ids, raw.id)
			continue
		}
		for part := range t.normalizedTokens.split(t.normalize(raw.text)) {
			if len(ids) >= limit {
				break
			}
			if part.text == "" {
				ids = append(ids, part.id)
				continue
			}
			t.words(part.text, func(word string) bool {
				ids = t.model.appendWord(ids, word, limit)
				return len(ids) < limit
			})
		}
	}
	return ids[:min(len(ids), limit)]
}
