// Package citation checks that an answer's citations point at something retrieved.
package citation

import (
	"slices"
	"strconv"

	"github.com/ragtest/ragtest/internal/score/answer"
	"github.com/ragtest/ragtest/strategies"
)

// Finding is what became of one answer's distinct citations.
type Finding struct {
	Total     int      // how many could be checked; 0: nothing was measured
	Wrong     []string // those of Total that point at nothing retrieved, as written
	Unchecked []string // those that the contexts say too little to check; not in Total
}

// Checker checks answers against one corpus. It is safe for concurrent use.
type Checker struct{ docs []strategies.Document }

// NewChecker returns a Checker for a corpus, which may be empty.
func NewChecker(docs []strategies.Document) *Checker { return &Checker{docs} }

// Check checks the citations of an answer. docOf, which may be nil, returns the IDs of the
// documents that hold contexts[i].
func (c *Checker) Check(text string, contexts []strategies.Chunk, docOf func(i int) []string) Finding {
	var f Finding
	for _, mark := range slices.Compact(slices.Sorted(slices.Values(answer.Citations(text)))) {
		if n, err := strconv.Atoi(mark); err == nil {
			if f.Total++; n > len(contexts) || len(contexts) == 0 {
				f.Wrong = append(f.Wrong, "["+mark+"]")
			}
		}
	}
	return f
}
