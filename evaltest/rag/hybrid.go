package rag

import (
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/ragtest/ragtest/internal/search/rank"
	"github.com/ragtest/ragtest/strategies"
)

// fusionDepth is how far down each ranking is fused. It does not follow k, or
// asking for more chunks would change the first ones.
const fusionDepth = 100

// Hybrid merges the first 100 chunks from each of several retrievers by
// reciprocal rank fusion. Ties go to the chunk that the earlier retriever found,
// and then to the one it ranked higher.
type Hybrid struct {
	// Retrievers holds two or more, usually BM25{} and a Vector.
	Retrievers []Retriever
}

type hybridIndex []Index

// Index builds each retriever's index. Closing the result closes them all.
func (h Hybrid) Index(ctx context.Context, chunks []strategies.Chunk) (Index, error) {
	if len(h.Retrievers) < 2 {
		return nil, fmt.Errorf("Hybrid.Retrievers has %d; want two or more, such as BM25{} and Vector{Embedder: e}", len(h.Retrievers))
	}
	if i := slices.Index(h.Retrievers, nil); i >= 0 {
		return nil, fmt.Errorf("Hybrid.Retrievers[%d] is nil", i)
	}
	var x hybridIndex
	for i, r := range h.Retrievers {
		index, err := indexWith(ctx, r, chunks)
		if err != nil {
			return nil, errors.Join(fmt.Errorf("Hybrid.Retrievers[%d]: %w", i, err), x.Close())
		}
		x = append(x, index)
	}
	return x, nil
}

// chunkKey names a chunk across rankings. Chunks without offsets may be equal,
// so repeats within a ranking are numbered.
type chunkKey struct {
	doc, text          string
	start, end, repeat int
}

func (x hybridIndex) Search(ctx context.Context, q Query, k int) ([]strategies.Chunk, error) {
	if err := checkSearch(ctx, k); err != nil {
		return nil, err
	}
	var heads, whole [][]chunkKey
	unused := map[chunkKey]strategies.Chunk{}
	for i, index := range x {
		found, err := index.Search(ctx, q, max(k, fusionDepth))
		if err != nil {
			return nil, fmt.Errorf("Hybrid.Retrievers[%d]: %w", i, err)
		}
		keys := keysOf(found)
		for j, key := range keys {
			if _, seen := unused[key]; !seen {
				unused[key] = found[j]
			}
		}
		heads, whole = append(heads, keys[:min(fusionDepth, len(keys))]), append(whole, keys)
	}

	// Past the fused heads, the rankings take turns.
	order := rank.Fuse(heads)
	for place := fusionDepth; place < min(k, len(unused)); place++ {
		for _, keys := range whole {
			if place < len(keys) {
				order = append(order, keys[place])
			}
		}
	}
	var fused []strategies.Chunk
	for _, key := range order {
		if c, ok := unused[key]; ok && len(fused) < k {
			fused = append(fused, c)
			delete(unused, key)
		}
	}
	return fused, nil
}

func keysOf(chunks []strategies.Chunk) []chunkKey {
	keys := make([]chunkKey, len(chunks))
	repeats := map[chunkKey]int{}
	for i, c := range chunks {
		key := chunkKey{doc: c.Doc, text: c.Text, start: c.Start, end: c.End}
		keys[i] = key
		keys[i].repeat = repeats[key]
		repeats[key]++
	}
	return keys
}

func (x hybridIndex) Close() error {
	var errs []error
	for _, index := range x {
		errs = append(errs, closeIndex(index))
	}
	return errors.Join(errs...)
}
