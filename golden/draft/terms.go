package draft

import (
	"slices"

	"github.com/ragtest/ragtest/internal/text/terms"
)

// A termSet holds the stems that say what a text is about, sorted.
type termSet []string

func termsOf(text string) (set termSet) {
	for _, t := range terms.Question(text) {
		if !t.Minor {
			set = append(set, t.Term)
		}
	}
	slices.Sort(set)
	return set
}

func (s termSet) has(term string) bool {
	_, found := slices.BinarySearch(s, term)
	return found
}

func (s termSet) without(other termSet) termSet { return slices.DeleteFunc(slices.Clone(s), other.has) }

func (s termSet) countIn(other termSet) (n int) {
	for _, term := range s {
		if other.has(term) {
			n++
		}
	}
	return n
}

// shareIn is the share of s that other holds, and 0 if s is empty.
func (s termSet) shareIn(other termSet) float64 {
	return float64(s.countIn(other)) / float64(max(len(s), 1))
}

// touches reports whether the sets have a term in common, or two forms of one word.
func (s termSet) touches(other termSet) bool {
	return slices.ContainsFunc(s, func(a string) bool {
		return slices.ContainsFunc(other, func(b string) bool { return a == b || terms.Relatedness(a, b) > 0 })
	})
}

// overlap is the share of the terms of either that both hold.
func (s termSet) overlap(other termSet) float64 {
	both := s.countIn(other)
	return float64(both) / float64(max(len(s)+len(other)-both, 1))
}
