package tuning

import (
	"context"
	"fmt"

	"github.com/ragtest/ragtest/evaltest/rag"
	"github.com/ragtest/ragtest/golden"
	"github.com/ragtest/ragtest/strategies"
)

// retrieval is what one chunker and retriever found for every pair. It stands
// in for the retriever when a candidate is run in full, so nothing is indexed twice.
type retrieval struct {
	chunker, retriever string
	depth              int
	chunks             []strategies.Chunk // all of them; nil for a built-in chunker, which is cheaper to run again than to keep
	passages           []strategies.Chunk // those that were retrieved, once each
	rankings           map[string][]int32 // indexes into passages, by question ID
}

func (r *retrieval) keep(pairs []golden.Pair, ranked [][]strategies.Chunk) {
	type key struct {
		doc, text  string
		start, end int
	}
	seen := map[key]int32{}
	r.rankings = make(map[string][]int32, len(pairs))
	for i, chunks := range ranked {
		ranking := make([]int32, len(chunks))
		for place, c := range chunks {
			k := key{c.Doc, c.Text, c.Start, c.End}
			at, ok := seen[k]
			if !ok {
				at = int32(len(r.passages))
				seen[k], r.passages = at, append(r.passages, c)
			}
			ranking[place] = at
		}
		r.rankings[pairs[i].ID] = ranking
	}
}

// Index implements [rag.Retriever].
func (r *retrieval) Index(context.Context, []strategies.Chunk) (rag.Index, error) { return r, nil }

// Search implements [rag.Index]. A diagnosis that looks deeper gets an error, and then gives no rank.
func (r *retrieval) Search(_ context.Context, q rag.Query, k int) ([]strategies.Chunk, error) {
	if k > r.depth {
		return nil, fmt.Errorf("only the top %d were retrieved", r.depth)
	}
	ranking := r.rankings[q.ID]
	found := make([]strategies.Chunk, min(k, len(ranking)))
	for i := range found {
		found[i] = r.passages[ranking[i]]
	}
	return found, nil
}

// precut is a chunker that hands over a corpus's chunks with its first document.
type precut struct {
	first  string
	chunks []strategies.Chunk
}

func (p precut) Chunk(_ context.Context, doc strategies.Document) ([]strategies.Chunk, error) {
	if doc.ID != p.first {
		return nil, nil
	}
	return p.chunks, nil
}

// replay returns a candidate's pipeline, with no more work for the user's chunker or retriever.
func (j *job) replay(c *Candidate, answerer rag.Answerer) *rag.Pipeline {
	p := &rag.Pipeline{Docs: j.plan.Docs, Chunker: c.Chunker, Retriever: c.retrieval, TopK: c.TopK, Answerer: answerer}
	if chunks := c.retrieval.chunks; chunks != nil {
		p.Chunker = precut{p.Docs[0].ID, chunks}
	}
	return p
}
