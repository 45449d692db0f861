// Package retriever plugs a retriever of your own into the reference pipeline.
// This one matches character trigrams, which forgives typing mistakes. Yours
// might load the chunks into a database in Index and query it in Search.
package retriever

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/strategies"
)

// Trigrams is a [rag.Retriever].
type Trigrams struct{}

// Index is called once for each pipeline, with all its chunks.
func (Trigrams) Index(_ context.Context, chunks []strategies.Chunk) (rag.Index, error) {
	x := index{chunks: chunks, holders: map[string][]int{}}
	for i, c := range chunks {
		for _, gram := range trigrams(c.Text) {
			x.holders[gram] = append(x.holders[gram], i)
		}
	}
	return x, nil
}

// index only reads once built, so concurrent searches are safe. One that holds
// a connection would add a Close method, which Pipeline.Close calls.
type index struct {
	chunks  []strategies.Chunk
	holders map[string][]int
}

// Search returns the chunks as it got them: their offsets make evidence metrics exact.
func (x index) Search(_ context.Context, q rag.Query, k int) ([]strategies.Chunk, error) {
	scores := make([]float64, len(x.chunks))
	var matches []int
	for _, gram := range trigrams(q.Text) {
		for _, i := range x.holders[gram] {
			if scores[i] == 0 {
				matches = append(matches, i)
			}
			scores[i] += 1 / float64(len(x.holders[gram]))
		}
	}
	// Ties need a rule, or the test's result would change from run to run.
	slices.SortFunc(matches, func(a, b int) int { return cmp.Or(cmp.Compare(scores[b], scores[a]), a-b) })

	var found []strategies.Chunk
	for _, i := range matches[:min(k, len(matches))] {
		found = append(found, x.chunks[i])
	}
	return found, nil
}

// trigrams returns the distinct runs of three characters in text, sorted.
func trigrams(text string) []string {
	runes := []rune(strings.ToLower(text))
	var grams []string
	for i := 3; i <= len(runes); i++ {
		grams = append(grams, string(runes[i-3:i]))
	}
	slices.Sort(grams)
	return slices.Compact(grams)
}
