package locate

import (
	"bytes"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/ragtest/ragtest/internal/text/span"
)

// Shared is text that a quote and a passage have in common.
type Shared struct {
	Quote, Passage span.Span
	// Weak marks a word or two at the passage's very edge. Alone that may be
	// chance; it counts if other passages hold the rest of the quote.
	Weak bool
	Reworded
}

// Weights from which shared text is taken for a real overlap.
const (
	// MinOverlapWeight is enough where the two texts agree until one of them ends.
	MinOverlapWeight = 10
	// minRewordedWeight is enough although they go on differently, as two sentences of one pattern do.
	minRewordedWeight = 40
)

const seedLen = 5

// Overlap compares a quote with a passage directly, and returns what they share
// beyond chance: the whole quote, or the parts at which a passage starts or stops.
func Overlap(quote, passage *Text) []Shared {
	q, p := quote.folded, passage.folded
	if len(q) == 0 || len(p) == 0 {
		return nil
	}
	var shared []Shared
	scan(p, q, span.Span{End: len(p)}, func(at int) bool {
		in := passage.source(span.Span{Start: at, End: at + len(q)})
		if fitsWellEnough(quote.src, passage.src, in) {
			shared = append(shared, Shared{Quote: span.Span{End: len(quote.src)}, Passage: in})
		}
		return len(shared) < maxListed
	})
	if len(shared) > 0 {
		return shared
	}

	add := func(run span.Span, shift int) {
		inside := run.Start > 0 && run.End < len(q) && run.Start+shift > 0 && run.End+shift < len(p)
		if run.Len() == 0 || run.Len() == len(q) || inside && run.Len() < MinOverlapWeight {
			return
		}
		inPassage := passage.source(run.Shift(shift))
		weight := Weight(inPassage.Of(passage.src))
		s := Shared{Quote: quote.source(run), Passage: inPassage, Reworded: rewordedEnds(passage.src, inPassage)}
		starts, stops := run.Start == 0 || !s.AtStart, run.End == len(q) || !s.AtEnd
		atEdge := run.Start+shift == 0 || run.End+shift == len(p)
		switch {
		case starts && stops && weight >= MinOverlapWeight && hasSeveralWords(inPassage.Of(passage.src)):
		case weight >= minRewordedWeight:
			s.Quote = wholeWords(quote.src, s.Quote)
			s.AtStart = s.AtStart && !isLabel(p[:run.Start+shift], q[:run.Start])
		case starts && stops && atEdge:
			s.Weak = true
		default:
			return
		}
		s.Quote = widen(quote.src, s.Quote, passage.src[inPassage.Start-droppedSuffixLen(passage.src[:inPassage.Start]):inPassage.End])
		shared = append(shared, s)
	}
	reached := map[int]int{} // how far into the quote each alignment has been followed
	follow := func(seed, at int) {
		if end, ok := reached[at-seed]; !ok || end <= seed {
			run := extend(q, p, seed, at)
			reached[at-seed] = run.End
			add(run, at-seed)
		}
	}
	for seed := 0; seed+seedLen <= len(q); seed += seedLen {
		scan(p, q[seed:seed+seedLen], span.Span{End: len(p)}, func(at int) bool { follow(seed, at); return true })
	}
	// These are too short to be sure of holding a seed.
	for n := 1; n < 2*seedLen && n <= min(len(q), len(p)); n++ {
		if bytes.HasSuffix(p, q[:n]) {
			follow(0, len(p)-n)
		}
		if bytes.HasPrefix(p, q[len(q)-n:]) {
			follow(len(q)-n, 0)
		}
	}
	return shared
}

// droppedSuffixLen counts the bytes at the end of s that folding drops.
func droppedSuffixLen(s string) int { return len(s) - len(strings.TrimRightFunc(s, dropped)) }

// fitsWellEnough reports whether a match of the whole quote in a passage is close enough for its length.
func fitsWellEnough(quote, passage string, in span.Span) bool {
	fit := FitAt(passage, in, quote)
	if fit == Same || fit > Different && Weight(quote) >= 2*MinOverlapWeight {
		return true
	}
	// Some systems store their text in lower case.
	return fit == OtherCase && !strings.ContainsFunc(passage, unicode.IsUpper) &&
		FitAt(passage, in, strings.ToLower(quote)) == Same
}

// hasSeveralWords reports whether s holds more than one word.
func hasSeveralWords(s string) bool { return wordAfter(s, 0) <= wordBefore(s, len(s)) }

// mayStartAfter reports whether a passage may start after before: that is nothing, a line or a label.
func mayStartAfter(before string) bool {
	text := strings.TrimRightFunc(before, dropped)
	r, _ := utf8.DecodeLastRuneInString(text)
	return text == "" || strings.Contains(before[len(text):], "\n") ||
		strings.ContainsRune("]>:|…", r) || strings.HasSuffix(text, "...")
}

// mayStopBefore reports whether a passage may stop before after.
func mayStopBefore(after string) bool {
	text := strings.TrimLeftFunc(after, dropped)
	r, _ := utf8.DecodeRuneInString(text)
	return text == "" || strings.Contains(after[:len(after)-len(text)], "\n") ||
		strings.ContainsRune("[<|…", r) || strings.HasPrefix(text, "...")
}
