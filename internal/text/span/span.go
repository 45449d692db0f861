// Package span does arithmetic on half-open byte ranges.
package span

// Span is the bytes from Start up to, but not including, End.
type Span struct{ Start, End int }

// Len is the span's length in bytes.
func (s Span) Len() int { return s.End - s.Start }

// Of returns the part of text that the span covers.
func (s Span) Of(text string) string { return text[s.Start:s.End] }
