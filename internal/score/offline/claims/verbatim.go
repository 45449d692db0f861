package claims

import (
	"iter"
	"slices"
	"sort"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/score/offline/words"
)

// IsCopied reports whether every sentence of text is a quotation from source.
func IsCopied(text, source *words.Text) bool {
	c, end := newChecker(text, source, nil), 0
	for _, sentence := range text.Sentences {
		if end = c.extendCopy(sentence, end); end == 0 {
			return false
		}
	}
	return end > 0
}

// extendCopy makes a sentence the claim at hand. Given the end of the bytes known to be
// copied, it returns the new end, or 0 if the sentence is not copied.
func (c *checker) extendCopy(sentence words.Range, end int) int {
	c.startClaim(sentence)
	last := c.text.Words[sentence.To-1].End
	if last > end {
		end = c.copiedUpTo(max(end, c.text.Words[sentence.From].Start))
	}
	if last > end {
		return 0
	}
	return end
}

// copiedUpTo returns how far the text, from a byte offset on, is copied from
// the source: as one stretch, or as whole sentences and lines one after another.
func (c *checker) copiedUpTo(from int) int {
	end := c.text.Words[c.claim.To-1].End
	if c.isVerbatim(from, end) {
		return end
	}
	for from < end {
		n := c.copiedSentencesLen(c.text.Raw[from:], from > c.text.Words[c.claim.From].Start)
		if n == 0 {
			break
		}
		from += n
		from = len(c.text.Raw) - len(strings.TrimLeftFunc(c.text.Raw[from:], func(r rune) bool { return !inWord(r) }))
	}
	return from
}

func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsDigit(r) || unicode.Is(unicode.Sc, r)
}

// isVerbatim reports whether the bytes stand in the source, cut neither out of
// a longer number nor, if they pose as a sentence, from behind a negation.
func (c *checker) isVerbatim(from, end int) bool {
	quote, raw := c.text.Raw[from:end], c.source.Raw
	first, last := &c.text.Words[c.claim.From], &c.text.Words[c.claim.To-1]
	after := c.text.Raw[end:]
	sentence := strings.HasPrefix(after, ".") || strings.HasPrefix(after, "。")
	for at := range c.placesOf(quote) {
		head, tail := wordAt(c.source, at), wordAt(c.source, at+len(quote)-1)
		cutsNumber := first.Kind == words.Number && head >= 0 && c.source.Words[head].Start < at ||
			last.Kind == words.Number && tail >= 0 && (c.source.Words[tail].Key != last.Key || !words.SameNumber(&c.source.Words[tail], last)) && c.source.Words[tail].End > at+len(quote) && numberContinues(raw[at+len(quote):], sentence)
		dropsNegation := sentence && head > 0 && (c.source.Words[head].Start < at && c.source.Words[head].Kind == words.Negation ||
			c.source.Words[head-1].Kind == words.Negation && c.source.Words[head-1].Clause == c.source.Words[head].Clause)
		if !cutsNumber && !dropsNegation {
			return true
		}
	}
	return false
}

// placesOf yields the first few offsets at which the source has a quote.
func (c *checker) placesOf(quote string) iter.Seq[int] {
	return func(yield func(int) bool) {
		if c.copies != nil {
			slices.Values(c.copies.placesOf(quote))(yield)
			return
		}
		for at, n := 0, 0; n < maxOccurrences; at, n = at+1, n+1 {
			i := strings.Index(c.source.Raw[at:], quote)
			if at += i; i < 0 || !yield(at) {
				return
			}
		}
	}
}

// numberContinues reports whether a number goes on in rest. A fragment may stop
// before "million"; a sentence may not.
func numberContinues(rest string, sentence bool) bool {
	return sentence || !strings.HasPrefix(rest, " ")
}

// wordAt returns the index of the last word that starts at or before a byte.
func wordAt(t *words.Text, offset int) int {
	return sort.Search(len(t.Words), func(i int) bool { return t.Words[i].Start > offset }) - 1
}

// copiedSentencesLen returns the length of the longest start of text that is, spaces
// aside, a run of the source's sentences. A later piece may stop with the text.
func (c *checker) copiedSentencesLen(text string, later bool) int {
	if c.copies != nil {
		return c.copies.sentencesLen(text, later)
	}
	longest := 0
	for _, s := range c.source.Sentences {
		start := c.source.Words[s.From].Start
		if c.source.Raw[start] != text[0] {
			continue
		}
		inText, inSource := commonPrefix(text, c.source.Raw[start:])
		// Step back to the last sentence end that the match reaches.
		reached := wordAt(c.source, start+inSource-1)
		sentence := c.source.SentenceOf(reached)
		switch {
		case inText == len(text) && !later:
		case c.source.Words[sentence.To-1].End <= start+inSource:
			inText, _ = commonPrefix(text, c.source.Raw[start:c.source.Words[sentence.To-1].End])
		case sentence.From > s.From:
			inText, _ = commonPrefix(text, c.source.Raw[start:c.source.Words[sentence.From-1].End])
		default:
			continue
		}
		if inText == len(text) && c.source.Words[reached].End > start+inSource || splitsNumber(text, inText) {
			continue
		}
		longest = max(longest, inText)
	}
	return longest
}

func splitsNumber(text string, at int) bool {
	rest := strings.TrimLeft(text[at:], ".,")
	r, _ := utf8.DecodeLastRuneInString(text[:at])
	return unicode.IsDigit(r) && rest != "" && rest[0] >= '0' && rest[0] <= '9'
}

// commonPrefix returns how far a and b agree, white space aside.
func commonPrefix(a, b string) (inA, inB int) {
	for i, j := 0, 0; ; {
		for i < len(a) && isSpace(a[i]) {
			i++
		}
		for j < len(b) && isSpace(b[j]) {
			j++
		}
		if i == len(a) || j == len(b) || a[i] != b[j] {
			return inA, inB
		}
		i, j = i+1, j+1
		inA, inB = i, j
	}
}

func isSpace(b byte) bool { return b == ' ' || b == '\n' || b == '\t' || b == '\r' }
