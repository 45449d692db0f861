package rag

import (
	"context"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/ragtest/ragtest/internal/base/pool"
	"github.com/ragtest/ragtest/strategies"
)

// chunkAll takes one document at a time, and turns with the other pipelines of
// a run: a Chunker need not be safe for concurrent use. Even unequal chunkers
// take turns, since they may wrap one splitter or tokenizer.
func chunkAll(ctx context.Context, chunker strategies.Chunker, docs []strategies.Document) ([]strategies.Chunk, error) {
	if !callsUserCode(chunker) {
		return chunkEach(ctx, chunker, docs)
	}
	return pool.InTurn(ctx, func(ctx context.Context) ([]strategies.Chunk, error) { return chunkEach(ctx, chunker, docs) })
}

func callsUserCode(chunker strategies.Chunker) bool {
	switch c := chunker.(type) {
	case strategies.Fixed:
		return isUserTokenizer(c.Tokenizer)
	case strategies.Token:
		return isUserTokenizer(c.Tokenizer)
	case strategies.Recursive:
		return isUserTokenizer(c.Tokenizer)
	case strategies.Sentence:
		return isUserTokenizer(c.Tokenizer)
	case strategies.Markdown:
		return isUserTokenizer(c.Tokenizer)
	case strategies.Semantic:
		_, ours := c.Embedder.(Embedder)
		return isUserTokenizer(c.Tokenizer) || c.Embedder != nil && !ours
	}
	return true
}

// isUserTokenizer goes by package, since naming a built-in tokenizer would link its vocabulary in.
func isUserTokenizer(t strategies.Tokenizer) bool {
	return t != nil && reflect.TypeOf(t).PkgPath() != reflect.TypeFor[strategies.Tokenizer]().PkgPath()
}

func chunkEach(ctx context.Context, chunker strategies.Chunker, docs []strategies.Document) ([]strategies.Chunk, error) {
	byDoc := make([][]strategies.Chunk, len(docs))
	for i, doc := range docs {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		chunks, err := chunker.Chunk(ctx, doc)
		if err != nil {
			return nil, fmt.Errorf("rag: chunking %q: %w", doc.ID, err)
		}
		byDoc[i] = slices.Clone(chunks) // the chunker may use its slice again
		for j := range byDoc[i] {
			c := &byDoc[i][j]
			if c.Doc == "" {
				c.Doc = doc.ID
			}
			if c.Meta == nil {
				c.Meta = doc.Meta
			}
		}
	}
	all := slices.Concat(byDoc...)
	if !slices.ContainsFunc(all, hasText) {
		return nil, fmt.Errorf("rag: no chunks: %T found no text in %d document(s)", chunker, len(docs))
	}
	return all, nil
}

func hasText(c strategies.Chunk) bool { return strings.TrimSpace(c.Text) != "" }
