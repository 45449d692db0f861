// Package span does arithmetic on half-open byte ranges.
package span

import (
	"cmp"
	"slices"
)

// Span is the bytes from Start up to, but not including, End.
type Span struct{ Start, End int }

// Len is the span's length in bytes.
func (s Span) Len() int { return s.End - s.Start }

// Of returns the part of text that the span covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }

// Overlaps reports whether s and t share a byte.
func (s Span) Overlaps(t Span) bool { return max(s.Start, t.Start) < min(s.End, t.End) }

// Contains reports whether all of t lies in s.
func (s Span) Contains(t Span) bool { return s.Start <= t.Start && t.End <= s.End }

// Shift returns s moved by n bytes.
func (s Span) Shift(n int) Span { return Span{s.Start + n, s.End + n} }

// Union returns the bytes of spans as sorted spans that are not empty and do not touch.
func Union(spans []Span) []Span {
	sorted := slices.Clone(spans)
	slices.SortFunc(sorted, func(a, b Span) int { return cmp.Compare(a.Start, b.Start) })
	union := sorted[:0]
	for _, s := range sorted {
		switch last := len(union) - 1; {
		case s.Len() <= 0:
		case last >= 0 && s.Start <= union[last].End:
			union[last].End = max(union[last].End, s.End)
		default:
			union = append(union, s)
		}
	}
	return union
}

// Minus returns the parts of s that are outside union, a result of [Union].
func (s Span) Minus(union []Span) []Span {
	var rest []Span
	for _, u := range union {
		if !u.Overlaps(s) {
			continue
		}
		if s.Start < u.Start {
			rest = append(rest, Span{s.Start, u.Start})
		}
		s.Start = u.End
	}
	if s.Len() > 0 {
		rest = append(rest, s)
	}
	return rest
}
